import json
import re
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest
from PIL import Image

from boards import request
from recordings import NASTY, official_lines, places_in, played
from snakeleague import Board, SnakeleagueError
from snakeleague.battlesnake.api import wire
from snakeleague.battlesnake.engine.settings import Settings
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.coach.analysis import Analysis
from snakeleague.coach.position import alive
from snakeleague.coach.story import Story
from snakeleague.players import Bot
from snakeleague.records.archive import read_games
from snakeleague.records.served import Recorder
from snakeleague.views.match import HumanMatch, KeyPress, NewGame
from snakeleague.views.stories import story_data

SERVED = Path(__file__).parents[1] / "data" / "served-1.jsonl"


def story_in(path):
    return Story.of(next(read_games(path)))


@pytest.mark.parametrize("mode", ["standard", "royale", "wrapped", "constrictor", "snail", "solo"])
def test_official_files_give_the_true_moves_and_deaths_or_say_that_they_guess(mode, tmp_path):
    for game in played(["heuristic", "random"], 6, mode, size=7, turn_limit=200):
        (tmp_path / "game.jsonl").write_bytes(game.official())
        true, inferred = Story.of(game), story_in(tmp_path / "game.jsonl")
        assert story_data(inferred)["frames"] == story_data(true)["frames"]
        assert [death[:2] for death in inferred.deaths] == [death[:2] for death in true.deaths]
        for mine, real in zip(inferred.deaths, true.deaths, strict=True):
            assert real.text in mine.text or mine.text.startswith("probably ")
            assert ("head" in mine.text) >= ("head" in real.text)
        for mine, real in zip(inferred.positions, true.positions, strict=True):
            assert mine.moves.keys() == real.moves.keys()
            assert {s for s in real.moves if mine.moves[s] != real.moves[s]} <= mine.guessed


def test_the_official_engines_own_files_open(shared):
    for path in sorted(shared.glob("wire/game_*.jsonl")):
        winner = json.loads(path.read_text("utf-8").splitlines()[-1])["winnerName"]
        assert story_in(path).outcome.startswith(winner or "Drawn")


def test_the_terminal_shows_hostile_text_as_text(command, nasty_game, tmp_path):
    shown = command("replay", nasty_game, "--terminal").out
    shown += command("analyse", nasty_game, "--simulations=20", "--out", tmp_path / "a.html").out
    assert "\x1b" not in shown
    assert shown.count(NASTY.replace("\x1b", "\\x1b")) > 10


def test_a_gif_has_a_frame_for_each_turn_and_replaces_only_its_like(command, nasty_game, tmp_path):
    out = tmp_path / "game.gif"
    for _ in range(2):
        command("replay", nasty_game, "--out", out, "--turns", 2, 6)
    with Image.open(out) as image:
        assert image.n_frames == 5
    out.write_text("mine")
    with pytest.raises(SnakeleagueError, match="--force"):
        command("replay", nasty_game, "--out", out)
    assert out.read_text() == "mine"


@pytest.mark.parametrize("verb", ["replay", "analyse"])
def test_cut_off_and_foreign_files_are_named_by_line(verb, command, nasty_game, tmp_path):
    lines, served = nasty_game.read_bytes().splitlines(True), SERVED.read_bytes().splitlines(True)
    for content, message in (
        (b"".join(lines[:4]), "line 4: the game is cut off"),
        (b"".join(lines[:4])[:-30], "line 4: .*truncated"),
        (b"".join(lines[:2] + lines[3:]), "line 3: expected turn 1"),
        (b"a,b\n1,2\n", "line 1: JSON is malformed"),
        (b'{"hello": 1}', "line 1: not the start of"),
        (b"\x89PNG\r\n", "line 1: not UTF-8"),
        (served[0] + served[1][:-30] + b"\n" + served[2], "line 2: "),
        (b'{\n  "game": {}\n}', "one whole JSON object on each line"),
        (served[0], "line 1: the game is cut off"),
        (served[0] + b"{}", "line 2: not a line from"),
        (served[0].replace(b"1", b"99"), "upgrade"),
    ):
        (tmp_path / "game.jsonl").write_bytes(content)
        with pytest.raises(SnakeleagueError, match=message):
            command(verb, tmp_path / "game.jsonl", "--out", tmp_path / "page.html")


def written(path, *bodies):
    """An official file of these positions."""
    lines = [bodies[0]["game"], *(body | {"turn": t, "you": None} for t, body in enumerate(bodies))]
    path.write_text("\n".join(map(json.dumps, [*lines, {"isDraw": False}])))
    return path


@pytest.mark.parametrize(
    ("food", "left", "told"),
    [
        ([], [], "starved"),
        ([(5, 4)], [(5, 4)], "starved"),
        ([(6, 5)], [], "starved or met 1 head-on"),
    ],
)
def test_a_snake_out_of_health_starved(food, left, told, tmp_path):
    rival = [(7, 5), (8, 5), (9, 5), (10, 5)]
    moved = [(6, 5), *rival[:-1]] + [(9, 5)] * (food != left)
    before = request([[(5, 5), (4, 5), (3, 5)], rival], health=[1, 90], food=food)
    story = story_in(written(tmp_path / "game.jsonl", before, request({1: moved}, food=left)))
    assert [death.text for death in story.deaths] == [told]


def test_food_that_is_still_there_was_not_fought_over(tmp_path):
    snakes = [[(5, 5), (4, 5), (3, 5)], [(7, 5), (8, 5), (9, 5)]]
    before = request(snakes, health=[1, 1], food=[(6, 5)])
    after = before | {"board": before["board"] | {"snakes": []}}
    story = story_in(written(tmp_path / "game.jsonl", before, after))
    assert [death.text for death in story.deaths] == ["starved", "starved"]


@pytest.mark.parametrize("exported", [False, True])
def test_a_timeout_is_no_blunder(exported, command, tmp_path):
    source = SERVED.with_name("timed-out")
    if exported:
        (tmp_path / "game.jsonl").write_bytes(next(read_games(source)).official())
        source = tmp_path / "game.jsonl"
    told = command("analyse", source, "--simulations=50", "--out", tmp_path / "a.html").out
    assert "slow timed out and, repeating its last move, hit a wall on turn 5." in told
    assert "slow timed out twice, first on turn 3." in told
    assert re.search(r"slow +timeout, final +4 +left 2.00", told)
    assert not re.search("slow +blunder(, final)? +[34]", told)


@pytest.mark.parametrize(("heard", "verdict"), [(False, "blunder or timeout"), (True, "blunder")])
def test_a_file_that_hides_the_last_answer_may_hide_a_timeout(heard, verdict, tmp_path):
    before = request([[(5, 10), (5, 9), (5, 8)], [(2, 2), (2, 1), (2, 0)]], turn=0)
    after = Board.from_request(before).step({"0": "up", "1": "up"})
    lines = [before["game"], before, after.to_request("0" if heard else "1"), {"isDraw": False}]
    (tmp_path / "game.jsonl").write_text("\n".join(map(json.dumps, lines)))
    (moment,) = Analysis.of(story_in(tmp_path / "game.jsonl"), 20).moments
    assert (moment.kind, moment.played, moment.guessed) == (verdict, "up", not heard)


def test_the_shared_timeout(command, shared, tmp_path):
    source = shutil.copytree(shared / "cases/arena-timed-out", tmp_path / "cup")
    told = command("analyse", source, "--simulations=50", "--out", tmp_path / "a.html").out
    assert "sn/hang.py timed out and, repeating its last move, hit a wall" in told
    assert "sn/hang.py timed out twice" in told
    assert not re.search("hang.py +blunder", told)


def test_a_move_from_another_tab_is_refused():
    game = Battlesnake(Settings(mode="duel"))
    match = HumanMatch(game.settings, Bot("random"), "random")
    first, second = (match.new_game(NewGame("random"))["game"] for _ in range(2))
    assert match.step(KeyPress(second, "up"))["frames"][-1]["turn"] == 1
    for stale in first, second:
        with pytest.raises(SnakeleagueError, match="another tab"):
            match.step(KeyPress(stale, "up"))


def test_one_move_has_one_score_and_a_guess_is_marked(command, nasty_game):
    found = json.loads(command("analyse", nasty_game, "--simulations=50", "--json").out)
    turns = found["turns"]
    assert found["moments"]
    for moment in found["moments"]:
        moves = turns[moment["turn"]]["moves"][moment["snake"]]
        assert moves[moment["played"]] == moment["after_played"] or moment["kind"] == "bad luck"
        assert moves[moment["better"]] == moment["after_better"]
    story = story_in(nasty_game)
    assert turns[-2]["guessed"] == [snake in story.positions[-2].guessed for snake in story.cast]


def test_a_page_replaces_only_that_of_the_same_game(command, nasty_game, tmp_path):
    out = "--out", tmp_path / "game.html"
    for _ in range(2):
        command("replay", SERVED, *out)
    for other in ("replay", nasty_game), ("analyse", SERVED):
        with pytest.raises(SnakeleagueError, match="shows something else; --force"):
            command(*other, *out)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--snake", "random"], "give --position"),
        (["--json", "--out", "a.html"], "no --out"),
        (["--out", "a.gif"], "FILE.html"),
        (["--position", 1, "--snake", "nobody"], "'random', 'random#2'"),
    ],
)
def test_no_option_of_analyse_is_ignored(options, message, command):
    with pytest.raises(SnakeleagueError, match=message):
        command("analyse", SERVED, *options)


def test_a_planted_blunder_comes_first(tmp_path):
    lines = official_lines(["champion", "heuristic"], turn_limit=20)[:-1]
    board = Board.from_request(lines[-1])
    first, second = alive(board)
    safe = [s for s in ("up", "down", "left", "right") if second in alive(board.step({second: s}))]
    fatal = next(
        m for m in ("up", "down", "left", "right") if first not in alive(board.step({first: m}))
    )
    lines += [board.step({first: fatal, second: safe[0]}).to_request(first), {"isDraw": False}]
    (tmp_path / "game.jsonl").write_text("\n".join(map(json.dumps, lines)))
    analysis = Analysis.of(story_in(tmp_path / "game.jsonl"), 100)
    assert analysis.moments[0][:4] == (20, first, "blunder", fatal)
    assert all(sum(each.chances.values()) == pytest.approx(1) for each in analysis.turns)


def test_the_server_records_games_that_replay(command, tmp_path):
    serve = [sys.executable, "-m", "snakeleague", "serve", "heuristic", "--port=0", "--record"]
    with subprocess.Popen([*serve, tmp_path / "kept"], stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[-1]
            command("arena", url, "random", "--games=1", "--out", tmp_path / "cup")
            urllib.request.urlopen(url).close()
        finally:
            server.terminate()
    (kept,) = (tmp_path / "kept").iterdir()
    ours, true = story_in(kept), story_in(tmp_path / "cup")
    assert story_data(ours)["frames"] == story_data(true)["frames"]
    assert ours.outcome == true.outcome


def test_a_record_may_start_late_have_gaps_and_list_the_dead(tmp_path):
    (game,) = played(["heuristic", "random"], mode="standard")
    true, recorder = Story.of(game), Recorder(tmp_path)
    me, first_death = min(game.names, key=places_in(game).get), true.deaths[0]
    wanted = [turn for turn in range(1, first_death.turn + 3) if turn != 3]
    for board, moves, *_ in (true.positions[turn] for turn in [*wanted, wanted[-1]]):
        body = board.to_request(me) | {"game": {"id": "../../escape"}}
        body["board"]["snakes"] = [board.to_request(snake)["you"] for snake in true.cast]
        recorder.note(wire.parse_request(body), moves[me])
    story = story_in(*tmp_path.iterdir())
    assert story_data(story)["frames"] == [story_data(true)["frames"][turn] for turn in wanted]
    assert story.deaths[0] == first_death
    assert len(Analysis.of(story, 20).turns) == len(wanted)


def test_a_stored_record_opens():
    story = story_in(SERVED)
    assert (len(story.positions), story.outcome) == (8, "Drawn on turn 7.")
