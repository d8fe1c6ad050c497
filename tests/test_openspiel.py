"""OpenSpiel's games, judged by OpenSpiel where it can be the judge."""

import dataclasses
import json
import pickle
import sys

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms.exploitability import nash_conv

import snakeleague
from runs import outcome
from snakeleague import SnakeleagueError, Strategy
from snakeleague.games import game_name, load_game, started
from snakeleague.games.spiel.states import StateBatch
from snakeleague.games.trials import play_at_random
from snakeleague.model import Network, Shape, save_network
from snakeleague.model.mixture import save_mixture
from snakeleague.players import Effort, Policy, choose_moves, resolve_player
from snakeleague.search.planner import planner_for
from snakeleague.training.league.exact import Exact
from snakeleague.training.recipes.config import resolve

KUHN, LEDUC = "openspiel:kuhn_poker", "openspiel:leduc_poker"
KUHN_FOR_THREE = "openspiel:kuhn_poker(players=3)"
BIDS = "openspiel:goofspiel(num_cards=3,imp_info=True)"
SMALL = {"network.hidden": [8], "learn.games": 16, "league.snapshot_every": 2}
SMALL |= {"league.rating_games": 4, "league.gate_games": 4}


def opinionated(game, seed=0):
    encoding, rng = game.encoding(game.encoders[0]), np.random.default_rng(seed)
    network = Network.untrained(Shape(hidden=(8,)), encoding, game.describe(), rng)
    weights = {**network.weights, "head.weight": 300 * network.weights["head.weight"]}
    return dataclasses.replace(network, weights=weights)


def mixture_in(folder, game, sample=True):
    weights = {"a.safetensors": 0.6, "b.safetensors": 0.3, "c.safetensors": 0.1}
    for seed, name in enumerate(weights):
        save_network(opinionated(game, seed), folder / name)
    save_mixture(folder / "pool.mixture", weights, sample)
    return folder / "pool.mixture"


@pytest.mark.parametrize(
    ("name", "written_out", "stake", "mixes", "perfect"),
    [
        (LEDUC, True, 13, True, False),
        (BIDS, True, None, True, False),
        (KUHN_FOR_THREE, False, 4, True, False),
        ("openspiel:matrix_pd", False, None, True, True),
        ("openspiel:tic_tac_toe", False, None, False, True),
        ("openspiel:pig(winscore=10)", False, None, False, False),
    ],
)
def test_a_game_has_the_traits_of_its_type(name, written_out, stake, mixes, perfect):
    game = pickle.loads(pickle.dumps(load_game(name)))
    traits = bool(game.game_tree), game.stake, game.needs_mixing, game.perfect_information
    assert traits == (written_out, stake, mixes, perfect)


def test_a_game_has_one_name_and_shares_it_with_no_other(tmp_path):
    same = LEDUC, f"{LEDUC}(players=2)", game_name(pyspiel.load_game("leduc_poker"))
    assert {load_game(name).describe()["name"] for name in same} == {LEDUC}
    save_network(opinionated(load_game(LEDUC)), file := tmp_path / "model.safetensors")
    other = load_game(f"{LEDUC}(starting_player=1)")
    with pytest.raises(SnakeleagueError, match=r"leduc_poker, not \S+\(starting_player=1\)"):
        resolve_player(file, other).agent_for(other)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("leduc", "no game 'leduc'"),
        ("leduc_pokr", "did you mean leduc_poker"),
        ("kuhn_poker(seats=2)", "Unknown parameter 'seats'"),
        ("mfg_crowd_modelling", "mean-field"),
        ("negotiation", "its own chance"),
        ("coordinated_mp", "no information state or observation tensor"),
    ],
)
def test_an_unsuitable_game_is_refused(name, cause):
    with pytest.raises(SnakeleagueError, match=cause):
        load_game(f"openspiel:{name}")


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(SnakeleagueError, match=r"\[openspiel\]"):
        load_game("openspiel:hex")


@pytest.mark.parametrize("name", [LEDUC, BIDS])
def test_the_table_plays_the_games_that_openspiels_states_do(name):
    game, rng = load_game(name), np.random.default_rng(0)
    seeds, noise = rng.integers(2**64, size=200, dtype=np.uint64), rng.random((9, 200, 2))
    table, states = started(game, seeds), StateBatch(game.rules, 200, game.stake or 1)
    states.reset(np.arange(200), seeds)
    ours, theirs = (play_at_random(game, batch, noise) for batch in (table, states))
    assert not ours.differs(theirs).any()
    for number in range(200):
        assert table.spiel_state(number).history() == states.spiel_state(number).history()
        assert table.spiel_state(number).returns() == table.status.score[number].tolist()


def test_chance_falls_by_its_probabilities():
    """With suits ignored, the second card pairs the first one time in five."""
    batch = started(load_game(f"{LEDUC}(suit_isomorphism=True)"), np.arange(3000, dtype=np.uint64))
    pairs = [len(set(batch.spiel_state(number).history())) == 1 for number in range(3000)]
    assert np.mean(pairs) == pytest.approx(0.2, abs=0.02)


@pytest.mark.parametrize(
    ("name", "file", "sample"),
    [(LEDUC, "a.safetensors", True), (KUHN, "pool.mixture", False), (KUHN, "pool.mixture", True)],
)
def test_openspiel_finds_the_exploitability_that_we_do(name, file, sample, tmp_path):
    mixture_in(tmp_path, game := load_game(name), sample)
    strategy = Strategy(tmp_path / file)
    theirs = nash_conv(game.rules.game, strategy.to_openspiel(), use_cpp_br=True) / 2
    played = resolve_player(tmp_path / file, game).agent_for(game)
    assert Exact(game.game_tree).exploitability(played) == pytest.approx(theirs)
    assert strategy.exploitability() == pytest.approx(theirs)


def test_a_mixtures_table_is_its_policy_in_a_game_of_simultaneous_moves(tmp_path):
    strategy = Strategy(mixture_in(tmp_path, game := load_game(BIDS)))
    policy, table, batch = strategy.to_openspiel(), strategy.table(), game.batch(20)
    batch.reset(np.arange(20), np.arange(20, dtype=np.uint64))
    batch.step(np.random.default_rng(0).integers(3, size=(20, 2)))
    for number, seat in np.argwhere(batch.status.acting).tolist():
        expected = table[batch.knowledge(number, seat)]
        assert policy.action_probabilities(batch.spiel_state(number), seat) == pytest.approx(
            expected
        )


def test_a_strategy_gives_the_probabilities_of_any_game_and_checks_its_input(tmp_path):
    game = load_game("examples.territory:Territory")
    save_network(network := opinionated(game), file := tmp_path / "model.safetensors")
    batch, strategy = started(game, np.zeros(1, np.uint64)), Strategy(file)
    seating = np.zeros((1, game.seats), np.int32)
    _, played = choose_moves(batch, {0: Policy(network, False)}, seating, seating + 0.5, watch=0)
    seen, legal = played.view.features[0], np.flatnonzero(played.view.moves[0] >= 0)
    found = strategy.probabilities(seen * network.encoding.scale, legal)
    assert [*found.values()] == pytest.approx(played.probabilities[0, legal], abs=1e-6)
    for ask, cause in (
        (lambda: strategy.probabilities([1, 2], legal), "finite numbers"),
        (lambda: strategy.probabilities(seen, [99]), "must be some of 0 to"),
        (lambda: strategy.probabilities(seen, legal, [(seen, legal, 99)]), "earlier action"),
        (strategy.table, "give it as `game`"),
        (Strategy(file, "examples.territory:Territory").table, "not written out whole"),
        (strategy.to_openspiel, "--game openspiel:NAME"),
    ):
        with pytest.raises(SnakeleagueError, match=cause):
            ask()


@pytest.mark.parametrize("name", [LEDUC, BIDS, KUHN_FOR_THREE, "openspiel:pig(winscore=10)"])
def test_what_a_seat_has_not_seen_changes_neither_its_observation_nor_its_search(name):
    """Games that look the same to a seat differ in hidden cards, hidden bids and coming chance."""
    game, rng = load_game(name), np.random.default_rng(0)
    batch = started(game, rng.integers(2**64, size=150, dtype=np.uint64))
    network, planner, compared = opinionated(game), planner_for(game, Effort(simulations=24)), 0
    while not batch.status.over.all() and compared < 12:
        alike = {}
        for number, seat in np.argwhere(batch.status.acting).tolist():
            state = batch.spiel_state(number)
            knows = batch.knowledge(number, seat) if game.needs_mixing else state.history_str()
            alike.setdefault((seat, knows), {})[str(state) if game.needs_mixing else number] = (
                number
            )
        for (seat, _), twins in [each for each in alike.items() if len(each[1]) > 1][:4]:
            games, seats = np.array([*twins.values()][:2]), np.full(2, seat)
            view = batch.observe(game.encoders[0], games, seats)
            found = planner.search(network, batch, games, seats, np.full(2, rng.random()))
            for one, other in *view, *found:
                np.testing.assert_array_equal(one, other)
            compared += 1
        play_at_random(game, batch, rng.random((1, 150, game.seats)))
    assert compared >= 4


def test_a_search_that_would_have_to_peek_is_refused():
    with pytest.raises(SnakeleagueError, match=r"no search for openspiel:phantom_ttt.*not peek"):
        planner_for(load_game("openspiel:phantom_ttt"), Effort(simulations=1))


def test_poker_is_played_sampled_unless_it_is_told_otherwise(tmp_path):
    def play(name, options=""):
        save_network(opinionated(game := load_game(name)), file := tmp_path / "m.safetensors")
        return resolve_player(f"{file}{options}", game).identity.play

    assert [play(name) for name in (KUHN, "kuhn", KUHN_FOR_THREE)] == ["sampled"] * 3
    assert play(KUHN, ",greedy") == play("openspiel:tic_tac_toe") == "greedy"
    assert play(KUHN, ",simulations=2") == "searched"
    with pytest.raises(SnakeleagueError, match="not both"):
        play(KUHN, ",greedy,sample")


def test_poker_is_pure_self_play_unless_the_pool_is_asked_for():
    def share(**league):
        return resolve({"game": KUHN, "league": league}).league.self_play

    assert (share(), share(members=["random"]), share(reset=1.0)) == (1, 0.5, 0.4)


@pytest.mark.parametrize("name", [KUHN, KUHN_FOR_THREE])
def test_a_run_resumes_exactly_and_imports_nothing(name, command, tmp_path, monkeypatch):
    (tmp_path / "openspiel.py").write_text("raise SystemExit('imported')")
    monkeypatch.syspath_prepend(tmp_path)
    options = {"game": name, "iterations": 4, "settings": SMALL | {"learn.horizon": 3}}

    def stop(progress):
        if progress.iteration == 3:
            raise KeyboardInterrupt

    snakeleague.train(whole := tmp_path / "whole", **options)
    with pytest.raises(KeyboardInterrupt):
        snakeleague.train(broken := tmp_path / "broken", **options, progress=stop)
    assert ("Exploitability" in command("train", "--out", broken).out) == (name == KUHN)
    assert outcome(broken) == outcome(whole)
    match = "arena", whole, "random", "--game", name, "--games=6", "--out", tmp_path / "cup"
    assert json.loads(command(*match, "--json").out)["players"][0]["play"] == "sampled"
    assert "Wrote" in command("report", tmp_path / "cup").out
    assert "openspiel" not in sys.modules
