import json
import shutil

import pytest

from boards import DATA
from snakeleague import Board, SnakeleagueError
from snakeleague.coach import lesson
from snakeleague.records.positions import read_problems
from snakeleague.records.reviews import read_review

QUICK = "--simulations=40", "--json"


def test_a_player_is_played_reviewed_and_resumed(command, tmp_path, monkeypatch):
    arguments = "coach", "me=random", "--games=6", "--mode=duel", "--out", tmp_path, *QUICK
    found = json.loads(command(*arguments).out)
    assert (found["snake"], found["games"], found["lost"]) == ("me", 6, 6)
    gains = [kind["gain"]["value"] for kind in found["kinds"] if kind["kind"] != "other"]
    assert gains == sorted(gains, reverse=True)
    charged = [toll["games"] for toll in (*found["kinds"], found["luck"])]
    assert sum(charged) + found["unexplained"] == sum(found["deaths"].values()) == 6
    problems = read_problems(tmp_path / "positions")
    assert len(problems) == found["positions"] > 2
    for _, request, answer in problems:
        board, you = Board.from_request(request), request.you.id
        assert request.you.name == "me"
        assert not all(
            board.step({you: m}).snakes[board.seat(you)].cause for m in answer.acceptable
        )

    corrected = problems[0].path.with_suffix(".answer.json")
    corrected.write_text('{"acceptable": ["up"]}')
    monkeypatch.setattr(lesson, "review", None)
    assert json.loads(command(*arguments).out) == found
    assert corrected.read_text() == '{"acceptable": ["up"]}'
    twice = "coach", tmp_path / "games", tmp_path / "games", "--snake=me", "--out", tmp_path
    assert json.loads(command(*twice, *QUICK).out) == found


def test_a_timeout_is_named_and_makes_no_test(command, tmp_path):
    arguments = "coach", DATA / "timed-out", "--snake=slow", "--out", tmp_path, *QUICK
    found = json.loads(command(*arguments).out)
    assert {kind["kind"]: kind["games"] for kind in found["kinds"] if kind["games"]} == {
        "timeout": 1
    }
    assert not list(tmp_path.glob("positions/timeout*"))


def test_a_servers_record_needs_no_name_and_a_ladder_game_does(command, tmp_path):
    found = json.loads(command("coach", DATA / "served-1.jsonl", "--out", tmp_path, *QUICK).out)
    assert (found["snake"], found["drawn"], found["lost"]) == ("random", 1, 0)
    with pytest.raises(SnakeleagueError, match="say whose games these are: --snake takes one of"):
        command("coach", DATA / "ladder-1.json", "--out", tmp_path)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["GAMES", "--snake=nobody"], "no snake is named 'nobody'.*'slow'"),
        (["GAMES", "random"], "random holds no games"),
        (["GAMES", "--against=random"], "for a player"),
        (["random", "--snake=me"], "recorded games"),
        (["nothing-here"], "not a player"),
    ],
)
def test_bad_input_leaves_no_folder(words, cause, command, tmp_path):
    words = [DATA / "timed-out" if word == "GAMES" else word for word in words]
    with pytest.raises(SnakeleagueError, match=cause):
        command("coach", *words, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_folder_of_other_files_is_left_alone(command, tmp_path):
    (tmp_path / "coach.html").write_text("mine")
    with pytest.raises(SnakeleagueError, match="holds other files"):
        command("coach", "random", "--out", tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["coach.html"]


def test_two_snakes_never_share_a_folder_of_tests(command, tmp_path):
    command("arena", "a=random", "b=level-2", "--games=3", "--out", tmp_path / "cup")
    arguments = "coach", tmp_path / "cup", *QUICK, "--out"
    command(*arguments, out := tmp_path / "out", "--snake=a")
    before = {path: path.read_bytes() for path in out.rglob("*.*")}
    with pytest.raises(SnakeleagueError, match="tests of 'a'; give this snake another --out"):
        command(*arguments, out, "--snake=b")
    assert {path: path.read_bytes() for path in out.rglob("*.*")} == before
    with pytest.raises(SnakeleagueError, match="another --out"):
        command(*arguments, shutil.copytree(DATA / "coach-1", tmp_path / "old"), "--snake=b")


def test_a_stored_review_with_tallies_opens():
    (path,) = (DATA / "coach-3").glob("reviews/*")
    found = read_review(DATA / "coach-3", path.stem)
    assert found.snake == "slow"
    assert found.tallies["timeout"]["always"].broken == 2


def test_a_stored_review_of_a_bad_answer_opens():
    (path,) = (DATA / "coach-2").glob("reviews/*")
    assert read_review(DATA / "coach-2", path.stem).mistakes[0].kind == "bad-answer"


def test_a_stored_review_opens_and_a_later_one_is_refused(tmp_path):
    folder = shutil.copytree(DATA / "coach-1", tmp_path / "coach")
    (path,) = folder.glob("reviews/*")
    assert read_review(folder, path.stem).mistakes[0].decisive
    assert read_problems(folder / "positions")[0].answer.acceptable
    path.write_text('{"version": 4}')
    with pytest.raises(SnakeleagueError, match="upgrade"):
        read_review(folder, path.stem)
