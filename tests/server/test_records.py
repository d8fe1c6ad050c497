"""Games as `serve --record` keeps them."""

import gzip
import json

import pytest

from boards import DATA, request
from ladder import ladder_request
from recordings import played
from snakeleague import Board, SnakeleagueError
from snakeleague.battlesnake.api import wire
from snakeleague.coach.position import alive
from snakeleague.coach.story import Story
from snakeleague.records.archive import read_games
from snakeleague.records.served import Recorder, read_served

REAL = json.loads(gzip.decompress((DATA / "official-cli.json.gz").read_bytes()))
"""Games under the official CLI: its own file, and the record of each snake's server."""
LOST = REAL["duel"]["served"]["Birch"]


@pytest.fixture
def read(tmp_path):
    def games_in(text):
        (tmp_path / "game.jsonl").write_text(text)
        return list(read_games(tmp_path / "game.jsonl"))

    return games_in


@pytest.mark.parametrize("name", REAL)
def test_each_snakes_record_ends_as_the_official_clis_own_file(name, read):
    *_, last, verdict = map(json.loads, REAL[name]["cli"].splitlines())
    winner, turn = verdict["winnerName"], last["turn"]
    outcome = f"{winner} won on turn {turn}." if winner else f"Drawn on turn {turn}."
    (official,) = read(REAL[name]["cli"])
    true = Story.of(official)
    for snake, text in REAL[name]["served"].items():
        (game,) = read(text)
        story, me = Story.of(game), next(k for k, v in game.names.items() if v == snake)
        assert story.outcome == (f"It lived for {turn} turns." if name == "solo" else outcome)
        assert (game.ended, game.places[me]) == (True, official.places[me])
        assert story.positions[-1].moves == {}
        ours = [death for death in story.deaths if death.snake == me]
        assert [death[:2] for death in ours] == [d[:2] for d in true.deaths if d.snake == me]
        assert not any("seen" in death.text or "probably" in death.text for death in ours)


def test_the_shared_records(command, shared, tmp_path):
    def told(name):
        return command("replay", shared / "cases" / name, "--out", tmp_path / f"{name}.html").out

    assert told("served-lost-under-official-cli.jsonl").startswith(
        "Birch won on turn 8.\nAlder met Birch head-on on turn 8."
    )
    assert "cut off after turn 2" in told("served-cut-by-full-disk.jsonl")


@pytest.mark.parametrize("kept", [1, 11, 300])
def test_a_record_cut_by_a_full_disk_opens_up_to_the_cut(kept, read):
    lines = LOST.splitlines(True)
    cut = "".join(lines[:4]) + lines[4][:kept]
    (game,) = read(cut)
    assert (len(list(game.turns())), game.ended) == (3, False)
    assert Story.of(game).outcome == "The rest of the record is cut off after turn 2."
    (freed,) = read(cut + "".join(lines[5:]))
    assert [turn.board.turn for turn in freed.turns()] == [0, 1, 2, 4, 5]
    assert Story.of(freed).outcome == "Alder won on turn 5."


def test_a_whole_last_line_that_is_damaged_is_not_called_cut(read):
    with pytest.raises(SnakeleagueError, match="trailing comma"):
        read(LOST.rstrip()[:-1] + ",}\n")


@pytest.mark.parametrize("text", [LOST.replace("\n", "\r"), LOST.partition("\n")[2]], ids=range(2))
def test_a_record_needs_its_header_on_a_line_of_its_own(text, tmp_path):
    (tmp_path / "game.jsonl").write_text(text, newline="")
    with pytest.raises(SnakeleagueError, match="line 1: "):
        list(read_served(tmp_path / "game.jsonl"))


def test_under_solo_rules_the_last_snake_left_has_not_won(tmp_path):
    snakes = [[(5, 8), (5, 7), (5, 6)], [(1, 10), (1, 9), (1, 8)]]
    board, recorder = (
        Board.from_request(request(snakes, ruleset="solo", turn=0)),
        Recorder(tmp_path),
    )
    for _ in range(3):
        recorder.note(wire.parse_request(board.to_request("0")), "up")
        board = board.step({"0": "up", "1": "up"})
    (path,) = tmp_path.iterdir()
    assert "stops on turn 2, before" in Story.of(next(read_games(path))).outcome
    recorder.note(wire.parse_request(board.to_request("0")), None)
    assert Story.of(next(read_games(path))).outcome == "Drawn on turn 3."


def test_a_folder_that_cannot_be_written_is_refused_before_any_game(tmp_path, monkeypatch):
    def refuse(**_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("tempfile.TemporaryFile", refuse)
    with pytest.raises(SnakeleagueError, match=r"cannot record games in .*: Permission denied"):
        Recorder(tmp_path)


@pytest.mark.parametrize("name", ["Alder", "Birch"])
def test_a_position_is_seen_by_the_recorded_snake(name, command, tmp_path):
    (path := tmp_path / "game-1.jsonl").write_text(REAL["duel"]["served"][name])
    assert json.loads(command("analyse", path, "--position", 1).out)["you"]["name"] == name


def test_games_in_one_file_are_kept_apart_and_late_lines_find_their_place(read):
    header, *lines = LOST.splitlines(True)
    games = read("".join([header, *lines[:3], *lines, header, lines[0], *lines[:0:-1]]))
    assert [Story.of(game).outcome for game in games] == [
        "The record stops on turn 2, before the game's end.",
        *["Alder won on turn 5."] * 2,
    ]


def test_an_answer_that_came_too_late_is_a_timeout_and_no_lesson(read):
    lines = [json.loads(line) for line in REAL["standard"]["served"]["Alder"].splitlines()]
    turn = next(t for t in range(1, 20) if lines[t]["move"] == lines[t + 1]["move"])
    real, me = lines[turn + 1]["move"], lines[1]["request"]["you"]["id"]
    lines[turn + 1]["move"] = "up" if real != "up" else "left"
    (game,) = read("\n".join(map(json.dumps, lines)))
    story = Story.of(game)
    assert me not in list(game.turns())[turn].moves
    assert story.positions[turn].moves[me] == real
    assert story.summary[-1] == f"Alder timed out on turn {turn}."


@pytest.mark.parametrize("engine", ["ladder", "arena"])
def test_other_engines_end_on_the_deciding_turn_and_corpses_win_nothing(engine, tmp_path):
    told = 0
    for number, game in enumerate(played(["heuristic", "random"], 4, "standard", size=7)):
        true = Story.of(game)
        for me in true.cast:
            recorder = Recorder(folder := tmp_path / f"{number}-{me}")
            for board, moves, *_ in true.positions:
                if me in moves or board is true.positions[-1].board:
                    body = ladder_request(true, board, me)
                    body = body if engine == "ladder" else board.to_request(me)
                    recorder.note(wire.parse_request(body), moves.get(me))
            story = Story.of(next(read_games(*folder.iterdir())))
            for position in story.positions:
                real = true.positions[position.board.turn].board
                assert alive(position.board).keys() == alive(real).keys()
            assert story.outcome == true.outcome or (
                engine == "ladder"
                and true.outcome.startswith("Drawn")
                and "who won" in story.outcome
            )
            told += story.outcome == true.outcome
    assert told > 8
