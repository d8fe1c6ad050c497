"""A function or object of the user's as a player in games other than Battlesnake."""

import json
import re
from pathlib import Path

import numpy as np
import pyspiel
import pytest
from open_spiel.python.bots.uniform_random import UniformRandomBot
from open_spiel.python.policy import FirstActionPolicy

from runs import query
from snakeleague import SnakeleagueError, Strategy, tournament, train
from zoo import FACTORIES

ROOT = Path(__file__).parents[1]
KUHN, BASELINE = "openspiel:kuhn_poker", str(ROOT / "examples/kuhn_baseline.py")
SMALL = {"network.hidden": [8], "learn.games": 16, "league.snapshot_every": 2}
SMALL |= {"league.rating_games": 4, "league.gate_games": 4, "learn.horizon": 3}


class Guesser:
    def move(self, seen):
        return seen.actions[seen.observation[:3].argmax()]


def figures(*players, game=KUHN, games=200):
    first = tournament(*players, game=game, games=games)["players"][0]
    return first["wins"], first["mean_return"]


@pytest.mark.parametrize("player", [Guesser, Guesser(), Guesser().move])
def test_it_plays_by_what_its_seat_sees(player):
    first = tournament(player, "random", game=FACTORIES["guess"], games=40)["players"][0]
    assert first["score_low"] > 0.7  # Its random opening may cost it a game.


@pytest.mark.parametrize("game", ["kuhn", KUHN, "openspiel:kuhn_poker(players=3)"])
def test_it_is_shown_its_information_state_and_nothing_else(game):
    shown = {}

    def spy(seen):
        assert seen._fields == ("observation", "actions", "seat", "knows")
        assert seen.observation.base is None  # A view would lead to the other seats' rows.
        rest = seen.observation.tolist(), seen.actions, seen.seat
        assert shown.setdefault(seen.knows, rest) == rest
        return {0: 0.5, 1: 0.5}

    figures(spy, spy, game=game)
    assert len(shown) == 12 if game in ("kuhn", KUHN) else len(shown) > 12


def test_probabilities_are_drawn_by_the_games_seed():
    assert figures(lambda seen: {0: 0.5, 1: 0.5}, BASELINE) == figures("random", BASELINE)


def test_openspiels_bots_and_policies_play():
    game = pyspiel.load_game("kuhn_poker")
    bots = [pyspiel.make_uniform_random_bot(seat, 0) for seat in (0, 1)]
    for uniform in bots, pyspiel.UniformRandomPolicy(game):
        assert figures(uniform, BASELINE) == figures("random", BASELINE)
    for name in "kuhn_poker", "goofspiel(num_cards=3)":
        first, match = FirstActionPolicy(game := pyspiel.load_game(name)), {"game": game}
        assert figures(first, "random", **match) == figures(
            lambda s: s.actions[0], "random", **match
        )
    noughts = pyspiel.load_game("tic_tac_toe")
    search = pyspiel.MCTSBot(
        noughts, pyspiel.RandomRolloutEvaluator(1, 0), 2, 200, 9, True, 0, False
    )
    assert figures(search, "random", game=noughts, games=10)[0] >= 7


@pytest.mark.parametrize(
    ("player", "game", "cause"),
    [
        (lambda seen: 2, KUHN, r"answered 2 in seat \d.*\(0, 1\)"),
        (lambda seen: None, KUHN, "answered None"),
        (lambda seen: "bet", "kuhn", "answered 'bet'"),
        (lambda seen: 0.5, KUHN, "answered 0.5"),
        (lambda seen: {0: 0.5, 1: 0.6}, KUHN, "sum 1"),
        (lambda seen: {0: 2, 1: -1}, KUHN, "sum 1"),
        (lambda seen: {0: np.nan, 1: 1}, KUHN, "sum 1"),
        (lambda seen: seen.cards, KUHN, r"failed at test_own_players.py:\d+: AttributeError"),
        (3, KUHN, "is no player"),
        ([Guesser] * 3, KUHN, "3 players for 2 seats"),
        (pyspiel.make_uniform_random_bot(0, 0), KUHN, "not made for seat 1"),
        (UniformRandomBot(0, np.random.default_rng(0)), KUHN, "not made for seat 1"),
        (pyspiel.make_uniform_random_bot(0, 0), "kuhn", "needs openspiel:NAME"),
        (f"{BASELINE}:bluff", KUHN, "no function or object 'bluff'"),
        (f"{BASELINE},BET=0", KUHN, "only in Battlesnake"),
        ("missing.py", KUHN, "no such Python file"),
    ],
)
def test_a_bad_player_or_answer_is_named(player, game, cause):
    with pytest.raises(SnakeleagueError, match=cause):
        figures(player, "random", game=game, games=4)


def test_it_sits_in_the_pool_itself_and_a_resumed_run_needs_it_named(tmp_path):
    asked = [0, 0]

    def counting(index):
        def move(seen):
            asked[index] += 1
            return index

        return move

    settings = SMALL | {"league.members": [BASELINE, counting(0), counting(1)]}
    train(tmp_path, game=KUHN, iterations=2, settings=settings)
    with pytest.raises(SnakeleagueError, match="only if you name it"):
        train(tmp_path, iterations=8)
    asked[:] = 0, 0
    train(tmp_path, iterations=8, settings=settings)
    assert min(asked) > 0
    met = {name[:9] for (name,) in query(tmp_path, "SELECT name FROM opponents")}
    assert met >= {"outside-1", "outside-2", "outside-3"}


def test_a_file_that_is_named_as_a_start_is_not_run(tmp_path):
    (file := tmp_path / "theirs.py").write_text("raise SystemExit('it ran')")
    with pytest.raises(SnakeleagueError, match="no weights"):
        train(tmp_path / "run", game=KUHN, settings={"init": str(file)})


def test_it_is_exploited_and_imitated(command, tmp_path):
    small = "--game", KUHN, "--set=network.hidden=[32]", "--json"
    fast = "--iterations=30", "--set=learn.games=256", "--set=learn.learning_rate=0.03"
    found = json.loads(command("exploit", BASELINE, *small, *fast).out)
    assert found["after"]["return_low"] > 0
    command(
        "imitate", BASELINE, *small, "--epochs=60", "--out", clone := tmp_path / "c.safetensors"
    )
    table = Strategy(clone).table()
    assert [table[knows][1] for knows in "012"] == pytest.approx([0.25, 0, 1], abs=0.12)


def test_the_students_part_on_hidden_information_runs(command, tmp_path, monkeypatch):
    """Only the budgets are changed."""
    page = (ROOT / "docs/student.md").read_text("utf-8")
    part = re.search(r"^## \d. Play with hidden cards(.*?)^## ", page, re.M | re.S)[1]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    lines = re.findall(r"^(?:    |\$ )snakeleague (\w+)(.*)", part, re.M)
    for verb, line in lines:
        smaller = {"train": "--iterations=2 --set=learn.games=16", "arena": "--games=10"}[verb]
        assert command(verb, *re.sub(r"--minutes \S+", "", f"{line} {smaller}").split()).out
    exec(re.search(r"```python\n(.*?)```", part, re.S)[1], names := {})
    assert [verb for verb, _ in lines] == ["train", "arena", "train"]
    ours = names["strategy"].exploitability()
    assert names["exploitability"](names["policy"].game, names["policy"]) == pytest.approx(ours)
