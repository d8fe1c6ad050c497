import json
import shutil
import signal
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path

import filelock
import pytest

from recordings import places_in
from snakeleague import SnakeleagueError
from snakeleague.arena.tournament import play_games
from snakeleague.battlesnake.engine.settings import Settings
from snakeleague.records.archive import read_games
from snakeleague.views.report.tournament import describe_tournament
from strange import IN_FULL_SIGHT

FORMAT_1 = Path(__file__).parents[1] / "data" / "arena-1"
DUEL = "random", "random"


@pytest.fixture
def stored(tmp_path):
    return Path(shutil.copytree(FORMAT_1 / "royale", tmp_path / "stored"))


@pytest.fixture
def exported(command, tmp_path):
    file = tmp_path / "game.jsonl"
    file.write_text(command("export", FORMAT_1 / "royale", "--game", 1).out)
    return file


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))


@pytest.mark.parametrize("name", ["royale", "snail"])
def test_format_1_replays_for_good(name):
    """A stored game is its seed and moves, so this also pins the simulator's random numbers."""
    boards = [list(game.turns())[-1].board for game in read_games(FORMAT_1 / name)]
    ends = [[b.turn, b.food, len(b.hazards), [s.body[0] for s in b.snakes]] for b in boards]
    assert json.loads(json.dumps(ends)) == json.loads((FORMAT_1 / "ends.json").read_text())[name]


def test_format_1_resumes_with_the_schedule_it_began_with(arena, tmp_path):
    folder = Path(shutil.copytree(FORMAT_1 / "snail", tmp_path / "snail"))
    games = folder / "games.jsonl"
    whole = games.read_text()
    games.write_text(whole.splitlines()[0])
    options = "--mode=snail", "--size=6", "--height=9", "--snakes=3", "--seed=7", "--games=4"
    arena(*DUEL, *options, "--out", folder)
    assert games.read_text() == whole


def test_games_with_a_server_down_count_nowhere(command, stored, tmp_path):
    gone = '"faults":{"/move: the connection was refused":1},"moves":'
    edit(stored / "games.jsonl", '"moves":', gone)
    assert "down: 1" in command("export", stored, "--out", tmp_path / "games").out
    assert len(list((tmp_path / "games").iterdir())) == 3
    result, rated = describe_tournament(stored), json.loads(command("rate", stored, "--json").out)
    assert (result["games"], result["down"]) == (3, 1)
    elos = [{p["name"]: p["elo"] for p in each["players"]} for each in (result, rated)]
    assert elos[0] == pytest.approx(elos[1])


@pytest.mark.parametrize("kept", [0, 1000, 1001, -1])
def test_a_cut_tournament_resumes_to_the_same_end(arena, tmp_path, kept):
    whole = arena(*DUEL, "--out", tmp_path)
    games = tmp_path / "games.jsonl"
    text = games.read_bytes()
    games.write_bytes(text[:kept])
    assert arena(*DUEL, "--out", tmp_path, "--jobs", 1) == whole
    assert games.read_bytes() == text


def test_more_games_extend_a_tournament_and_fewer_lose_none(arena, tmp_path):
    arena(*DUEL, "--games", 3, "--out", tmp_path)
    assert arena(*DUEL, "--games", 9, "--out", tmp_path) == arena(*DUEL, "--games", 9)
    assert arena(*DUEL, "--games", 2, "--out", tmp_path)["games"] == 9


def test_ctrl_c_reports_and_keeps_the_games_so_far(arena, tmp_path):
    command = [sys.executable, "-m", "snakeleague", "arena", *DUEL, "--games=1000000", "--json"]
    games = tmp_path / "games.jsonl"
    with subprocess.Popen(
        [*command, "--out", tmp_path],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        while process.poll() is None and not (games.exists() and games.stat().st_size > 1000):
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in err, "--resume" in err) == (130, False, True)
    more = json.loads(out)["games"] + 10
    assert arena(*DUEL, "--games", more, "--out", tmp_path) == arena(*DUEL, "--games", more)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("--seed=1", "seed: 0"),
        ("--size=7", "size: 11"),
        ("--sample", "greedy"),
        ("c=random", "players"),
    ],
)
def test_another_tournament_is_not_mixed_in(arena, checkpoint, tmp_path, change, message):
    same = f"a={checkpoint()}", "random", "--mode=duel", "--games=2", "--out", tmp_path / "out"
    arena(*same)
    before = {file: file.read_bytes() for file in (tmp_path / "out").iterdir()}
    with pytest.raises(SnakeleagueError, match=f"another tournament.*{message}"):
        arena(*same, change)
    assert {file: file.read_bytes() for file in before} == before


def test_a_checkpoint_may_move_but_not_change(arena, checkpoint, tmp_path):
    rest = "random", "--out", tmp_path / "out"
    arena(f"a={checkpoint()}", *rest, "--games=2")
    assert arena(f"a={checkpoint('moved')}", *rest, "--games=4")["games"] == 4
    with pytest.raises(SnakeleagueError, match="checksum"):
        arena(f"a={checkpoint(seed=1)}", *rest)


def test_a_folder_in_use_or_with_other_files_is_refused(arena, tmp_path):
    with filelock.FileLock(tmp_path / ".lock"), pytest.raises(SnakeleagueError, match="playing"):
        arena(*DUEL, "--out", tmp_path)
    (tmp_path / "games.jsonl").write_text("mine")
    with pytest.raises(SnakeleagueError, match="holds other files"):
        arena(*DUEL, "--out", tmp_path)


@pytest.mark.parametrize("mode", ["duel", "standard", "solo"])
def test_rate_agrees_with_the_arena(arena, command, tmp_path, mode):
    options = "--mode", mode, "--games", 12, "--size", 7, "--turn-limit", 100, "--out", tmp_path
    played = arena("heuristic", *DUEL, *options)["players"]
    rated = json.loads(command("rate", tmp_path, "--json").out)["players"]
    for key in ("elo", "low", "games"):
        expected = {p["name"]: p[key] for p in played}
        assert {p["name"]: p[key] for p in rated} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("arena.json", '"version": 1', '"version": 99', "upgrade snakeleague"),
        ("arena.json", "snakeleague-arena", "chess", "does not describe"),
        ("arena.json", "[", "", "arena.json is damaged"),
        ("games.jsonl", '{"number":2', '{"number":3', "line 2: expected game 2"),
        ("games.jsonl", '{"number":2', "{", "line 2: JSON is malformed"),
        ("games.jsonl", '"player":0', '"player":9', "line 1: .*player"),
    ],
)
def test_damage_is_named_by_every_reader(command, stored, file, old, new, message):
    edit(stored / file, old, new)
    for read in (lambda: command("rate", stored), lambda: list(read_games(stored))):
        with pytest.raises(SnakeleagueError, match=message):
            read()


def test_a_cut_off_game_is_never_dropped_in_silence(command, stored):
    games = stored / "games.jsonl"
    games.write_bytes(games.read_bytes()[:-9])
    assert "line 4: the game is cut off" in command("rate", stored).err
    with pytest.raises(SnakeleagueError, match="line 4: the game is cut off"):
        list(read_games(stored))


def test_games_joined_into_one_line_are_not_cut_away(arena, tmp_path):
    arena(*DUEL, "--games=3", "--out", tmp_path)
    games = tmp_path / "games.jsonl"
    games.write_bytes(joined := games.read_bytes().replace(b"\n", b"\r"))
    with pytest.raises(SnakeleagueError, match="line 1: JSON is malformed"):
        arena(*DUEL, "--games=3", "--out", tmp_path)
    assert games.read_bytes() == joined


@pytest.mark.parametrize("moves", ["ud", "x"])
def test_altered_moves_are_noticed(command, stored, moves):
    edit(stored / "games.jsonl", '"moves":"', f'"moves":"{moves}')
    with pytest.raises(SnakeleagueError, match="game 1 is damaged"):
        command("export", stored, "--game", 1)


def test_export_writes_each_game_and_overwrites_nothing(command, tmp_path):
    export = "export", FORMAT_1 / "royale", "--out", tmp_path
    command(*export)
    files = sorted(tmp_path.iterdir())
    assert [file.name for file in files] == [f"game-00000{n}.jsonl" for n in (1, 2, 3, 4)]
    from_files = json.loads(command("rate", *files, "--anchor=heuristic", "--json").out)
    assert from_files == json.loads(command("rate", FORMAT_1 / "royale", "--json").out)
    files[2].write_text("mine")
    with pytest.raises(SnakeleagueError, match="holds something else"):
        command(*export)
    with pytest.raises(SnakeleagueError, match="no game 5; it holds 4"):
        command(*export, "--game", 5)


@pytest.mark.parametrize("mode", IN_FULL_SIGHT)
def test_an_exported_game_reads_back(tmp_path, mode):
    games = list(play_games(["random"], Settings(mode=mode, size=7, shrink_every=3), 2))
    (tmp_path / "two.jsonl").write_bytes(b"".join(game.official() for game in games))
    for ours, read in zip(games, read_games(tmp_path / "two.jsonl"), strict=True):
        assert (read.rules, read.names, read.places) == (ours.rules, ours.names, places_in(ours))
        turns = list(ours.turns())
        for (board, moves), seen in zip(turns, read.turns(), strict=True):
            living = [snake for snake in board.snakes if not snake.cause]
            assert (seen.board.snakes, seen.board.food) == (living, board.food)
            assert seen.moves.items() <= moves.items()
            after = board.step(moves).snakes if moves else []
            assert {snake.id for snake in after if not snake.cause} <= seen.moves.keys()
            assert not after or after == turns[board.turn + 1].board.snakes


@pytest.mark.parametrize("name", ["game_duel", "game_royale"])
def test_moves_inferred_from_an_official_file_lead_to_its_next_turn(shared, name):
    (game,) = read_games(shared / "wire" / f"{name}.jsonl")
    turns = list(game.turns())
    assert sorted(game.places.values())[:2] == [1, 2]
    for (board, moves), (after, _) in pairwise(turns):
        stepped = {snake.id: snake.body for snake in board.step(moves).snakes}
        assert all(snake.body == stepped[snake.id] for snake in after.snakes)
        assert {snake.id for snake in after.snakes} <= moves.keys()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda lines: [], "the file is empty"),
        (lambda lines: lines[:3], "line 3: the game is cut off"),
        (lambda lines: [*lines[:3], lines[3][:50]], "line 4: .*truncated"),
        (lambda lines: lines[:2] + lines[3:], "line 3: expected turn 1, not turn 2"),
        (lambda lines: lines[:2] + lines, "line 3: a new game starts"),
        (lambda lines: lines[1:], "line 1: not the start"),
        (lambda lines: [lines[0], lines[-1]], "line 2: the game ends before"),
        (
            lambda lines: [*lines[:2], lines[1].replace('"turn":0', '"turn":1'), '{"isDraw":true}'],
            "line 3: .*one cell",
        ),
        (lambda lines: [lines[0], '{"turn":0}'], "line 2: .*`board`"),
        (lambda lines: ["a,b,result"], "line 1: .*one whole JSON object on each line"),
    ],
)
def test_a_cut_off_or_foreign_file_is_named_by_line_and_cause(exported, spoil, message):
    exported.write_text("\n".join(spoil(exported.read_text().splitlines())))
    with pytest.raises(SnakeleagueError, match=f"game.jsonl: {message}"):
        list(read_games(exported))


def test_a_file_saved_on_windows_reads_the_same(exported):
    def moves():
        return [turn.moves for game in read_games(exported) for turn in game.turns()]

    before = moves()
    exported.write_text(exported.read_text() + "\n", "utf-8-sig", newline="\r\n")
    assert moves() == before
