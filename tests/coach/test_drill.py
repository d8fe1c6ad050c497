import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from boards import request
from snakeleague import SnakeleagueError
from snakeleague.records.positions import read_problems
from snakeleague.testing import assert_drill

BODY = request([[(5, 5), (5, 4), (5, 3)], [(8, 8), (8, 7), (8, 6)]])
SNAKE = """
import time
started = False

def start(state):
    global started
    started = True

def move(state):
    assert started and state["turn"] != 1
    time.sleep(99 * (state["turn"] == 2))
    return {"move": "up"}
"""


def write(folder, name, acceptable, **changes):
    (folder / f"{name}.json").write_text(json.dumps(BODY | changes))
    (folder / f"{name}.answer.json").write_text(json.dumps({"acceptable": acceptable}))


def test_wrong_moves_errors_and_hangs_fail_only_their_own_position(cli, tmp_path):
    (tmp_path / "main.py").write_text(SNAKE)
    for turn, acceptable in enumerate([["left"], ["up"], ["up"], ["up", "left"]]):
        write(tmp_path, turn, acceptable, turn=turn)
    done = cli("drill", tmp_path / "main.py", tmp_path, "--json", ok=False)
    found = json.loads(done.stdout)
    assert (done.returncode, found["positions"], found["passed"]) == (1, 4, 1)
    wrong, broken, late = found["failures"]
    assert (wrong["file"], wrong["move"]) == (str(tmp_path / "0.json"), "up")
    assert "AssertionError" in broken["fault"]
    assert "no answer within 500 ms" in late["fault"]


def test_the_helper_names_each_failure(command, tmp_path):
    write(tmp_path, "a", ["up", "right", "left"])
    assert_drill(lambda body: "left", tmp_path)
    assert "Passed 1 of 1" in command("drill", "heuristic", tmp_path).out
    with pytest.raises(AssertionError, match=r"1 of 1 .*\n.*a.json: played down, not up or right"):
        assert_drill(lambda body: "down", str(tmp_path))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.answer.json", '{"acceptable": []}', "a.answer.json: .*length >= 1"),
        ("a.answer.json", '{"acceptable": ["north"]}', "'north' is not up"),
        ("a.answer.json", '{"version": 2}', "upgrade"),
        ("b.json", json.dumps(BODY), "b.answer.json is missing"),
        ("b.answer.json", "{}", "b.answer.json has no position"),
        ("a.json", json.dumps(BODY | {"you": None}), "a.json: .*`you` is missing"),
        ("a.json", json.dumps(BODY)[:-9], "a.json: .*truncated"),
    ],
)
def test_a_bad_file_is_named(name, text, cause, tmp_path):
    write(tmp_path, "a", ["up"])
    (tmp_path / name).write_text(text)
    with pytest.raises(SnakeleagueError, match=cause):
        assert_drill("random", tmp_path)


def test_an_empty_folder_does_not_pass(tmp_path):
    with pytest.raises(SnakeleagueError, match="holds no positions"):
        assert_drill("random", tmp_path)


@given(st.sampled_from(["a.json", "a.answer.json"]), st.integers(0, 500), st.binary(max_size=3))
def test_damage_is_refused_or_leaves_a_position(tmp_path_factory, name, at, noise):
    write(folder := tmp_path_factory.mktemp("damaged"), "a", ["up"])
    text = (folder / name).read_bytes()
    at %= len(text)
    (folder / name).write_bytes(text[:at] + noise + text[at + 1 :])
    with contextlib.suppress(SnakeleagueError):
        (problem,) = read_problems(folder)
        assert problem.answer.acceptable == ["up"]
        assert problem.request.you


def test_the_search_passes_the_shipped_set_and_a_bot_does_not(command):
    searched = json.loads(command("drill", "champion,simulations=500", "--json").out)
    assert searched["passed"] >= 0.95 * searched["positions"] > 100
    grades = json.loads(command("drill", "heuristic", "--json").out)["grades"]
    shares = {grade: each["passed"] / each["positions"] for grade, each in grades.items()}
    assert shares["hard"] < min(shares["easy"], shares["medium"]) < 1
