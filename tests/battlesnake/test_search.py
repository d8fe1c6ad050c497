import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from boards import DATA, request
from snakeleague import Board, Player, SnakeleagueError
from snakeleague.battlesnake.engine.settings import MODES, Rewards, Settings
from snakeleague.battlesnake.engine.state import MOVES
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.search import Search, new_tree
from snakeleague.model import Network, Shape, load_network, save_network
from snakeleague.players import Effort, Policy, play_matches
from snakeleague.search import jobs
from snakeleague.search.effort import Goal
from snakeleague.search.generic import GenericTree
from snakeleague.search.jobs import Job
from snakeleague.search.node import MASKED
from snakeleague.search.simulation import SAMPLE_EVERY


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    """A network that knows nothing, so that all good play comes from the search."""
    path = tmp_path_factory.mktemp("search") / "blank.safetensors"
    save_network(constant(Settings(mode="duel")), path)
    return path


def constant(settings, outcomes=(0, 0, 0, 0, 0), gamma=1.0, value=0):
    """It has this value, and its outcomes have these logits."""
    game, shape = Battlesnake(settings), Shape(hidden=(), outcomes=True)
    encoding = game.encoding("features-2")
    weights = {"head.weight": np.zeros((*encoding.shape, 9), np.float32)}
    weights["head.bias"] = np.float32([0, 0, 0, value, *outcomes])
    return Network(shape, encoding, game.describe(), weights, gamma)


def result_of(tree, seat=0):
    choice = tree.choice(seat)
    return np.append(choice.policy, choice.value)


def tree_of(board, network, room, earlier=None, searcher=-1, **goal):
    position = board.simulator().states
    return new_tree(network, board.rules, position, room, 0.5, earlier, Goal(**goal), searcher)


# Going left leads into a pocket of two cells.
POCKET = [(2, 0), (2, 1), (1, 1), (0, 1), (0, 2), (0, 3), (0, 4), (0, 5), (0, 6)]
FAR_AWAY = [(9, 9), (9, 8), (9, 7)]
# Both heads can only move to (2, 0).
MEETING = [[(1, 0), (0, 0), (0, 1), (1, 1), (1, 2), (1, 3)]]
MEETING.append([(4 - x, y) for x, y in MEETING[0]])
# The shorter snake can only go right, along the wall.
CORNERED = [[(4, 1), (3, 1), (2, 1), (1, 1), (0, 1)], [(3, 0), (2, 0), (1, 0)]]


def test_it_sees_a_dead_end_that_the_bare_policy_walks_into(blank, tmp_path):
    old, old_blank = load_network(DATA / "checkpoints-1/mlp.safetensors"), tmp_path / "old"
    zeros = {name: np.zeros_like(array) for name, array in old.weights.items()}
    save_network(Network(old.shape, old.encoding, old.game, zeros), old_blank)
    body = request([[(10 - x, y) for x, y in POCKET], [(10 - x, y) for x, y in FAR_AWAY]])
    blind = Player(old_blank).move(body)
    assert (blind, Player(old_blank, simulations=200).move(body)) == ("right", "left")
    assert Player(blank, simulations=200).move(body) == "left"


def test_it_takes_a_forced_win(blank):
    assert Player(blank, simulations=100).move(request(CORNERED)) == "down"
    tree = tree_of(Board.from_request(request(CORNERED)), load_network(blank), 100)
    tree.grow(100)
    assert (tree.winner, tree.best(0)[1]) == (0, 1)


def options(tree, seat):
    edges = tree.edges(seat).tolist()
    return [(move, visits + prior, mean) for prior, visits, mean, move in edges if prior != MASKED]


def values(body, network, simulations, seat=0, **goal):
    tree = tree_of(Board.from_request(body), network, simulations, **goal)
    tree.grow(simulations)
    return {MOVES[move]: value for move, _, value in options(tree, seat)}


def test_it_counts_the_food_and_survival_that_training_paid():
    body = request([[(5, 5), (5, 4), (5, 3)], FAR_AWAY], food=[(4, 5)])
    fed = values(body, constant(Settings(mode="duel", rewards=Rewards(food=0.3))), 20)
    assert fed["left"] == pytest.approx(0.3)
    patient = constant(Settings(mode="duel", rewards=Rewards(survival=0.1)), gamma=0.5)
    assert 0.1 < max(values(body, patient, 50).values()) < 0.1 / (1 - 0.5)


@pytest.mark.parametrize(
    ("goal", "worths"),
    [
        ({}, [-0.7, -0.7]),
        ({"objective": "win"}, [-1, -1]),
        ({"objective": "place"}, [0, 0]),
        ({"objective": "ladder"}, [0, 0]),
        ({"objective": "ladder", "draw": 0.25}, [0.25, 0.25]),
    ],
)
def test_the_objective_says_what_a_draw_is_worth(goal, worths):
    bodies, network = MEETING, constant(Settings(mode="duel"))
    found = [values(request(bodies), network, 10, seat, **goal) for seat in (0, 1)]
    assert found == [{"right": pytest.approx(worths[0])}, {"left": pytest.approx(worths[1])}]
    alone = [values(request(bodies), network, 10, seat, searcher=0, **goal) for seat in (0, 1)]
    assert alone == [found[0], {"left": 0}]


# It has no move left.
SHUT_IN = [(10, 0), (10, 1), (9, 1), (9, 0), (8, 0), (7, 0)]
FREE = [[(2, 8), (2, 7), (2, 6)], [(8, 8), (8, 7), (8, 6)]]


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize(
    ("others", "payoff", "trained"),
    [
        ([], 2 / 3, -0.5),
        ([SHUT_IN], 1 / 3, -0.7),
        (FREE[:1], 0, -0.75),
        (FREE, -2 / 3, -1),
        ([SHUT_IN, FREE[0]], -1 / 3, -1),
    ],
    ids=["1-2", "1-3", "2-3", "3-4", "2-4"],
)
def test_snakes_that_die_together_share_their_places(
    others, payoff, trained, compiled, monkeypatch
):
    if not compiled:
        monkeypatch.setattr("snakeleague.battlesnake.search.COMPILED", {})
    body, network = request(MEETING + others), constant(Settings())
    for objective, worth in ("ladder", payoff), ("place", payoff), ("trained", trained):
        for seat in 0, 1:
            (found,) = values(body, network, 1, seat, objective=objective).values()
            assert found == pytest.approx(worth, abs=1e-6)
    (rivals,) = values(body, network, 1, 1, searcher=0, objective="ladder").values()
    assert rivals == pytest.approx(payoff, abs=1e-6)


def test_the_plain_rewards_pay_a_tie_its_worst_place():
    simulator = Board.from_request(request(MEETING + FREE)).simulator()
    moves = np.array([[MOVES.index(move) for move in ("right", "left", "up", "up")]])
    assert simulator.step(moves).tolist() == [[-1, -1, 0, 0]]


@pytest.mark.parametrize("objective", ["ladder", "place"])
def test_a_network_without_outcomes_takes_a_draw_for_halfway(objective):
    network = load_network(DATA / "checkpoints-1/mlp.safetensors")
    rewards = Settings.of_checkpoint(network.game).rewards
    second = rewards.second if Settings.of_checkpoint(network.game).seats > 2 else rewards.loss
    assert not network.shape.outcomes
    assert values(request(MEETING), network, 5, objective=objective) == {
        "right": pytest.approx((rewards.win + second) / 2)
    }


@pytest.mark.parametrize("compiled", [True, False])
def test_the_payoff_leaves_out_what_training_paid_on_the_way(compiled, monkeypatch):
    if not compiled:
        monkeypatch.setattr("snakeleague.battlesnake.search.COMPILED", {})
    body = request([[(5, 5), (5, 4), (5, 3)], FAR_AWAY], food=[(4, 5)])
    shaped = Settings(mode="duel", rewards=Rewards(food=0.3, survival=0.1))
    network = constant(shaped, outcomes=(30, 0, 0, 0, 0), value=5)
    found = values(body, network, 20, objective="ladder")
    assert max(found.values()) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize(("width", "snakes", "choices"), [(11, 4, 3), (11, 5, 1), (12, 3, 1)])
def test_a_far_snake_has_no_choice_in_a_large_game(width, snakes, choices):
    heads = ((1, 3), (4, 4), (9, 9), (6, 9), (9, 3))[:snakes]
    bodies = [[(x, y), (x, y - 1), (x, y - 2)] for x, y in heads]
    board = Board.from_request(request(bodies, size=(width, 11)))
    tree = tree_of(board, constant(Settings()), 100, searcher=0)
    tree.grow(100)
    assert [len(options(tree, seat)) for seat in range(3)] == [3, 3, choices]


@pytest.mark.parametrize(("ruleset", "choices"), [("standard", 2), ("constrictor", 1)])
def test_in_constrictor_a_rival_behind_a_wall_has_no_choice(ruleset, choices):
    wall = [(4, 10), *((5, y) for y in range(10, -1, -1)), (5, 0)]
    bodies = [[(2, 2), (2, 1), (2, 1)], wall, [(10, 5), (10, 4), (10, 4)]]
    board = Board.from_request(request(bodies, ruleset=ruleset))
    tree = tree_of(board, constant(Settings()), 100, searcher=0)
    assert [len(options(tree, seat)) for seat in range(3)] == [3, 2, choices]


def test_nothing_is_proven_from_a_rivals_likeliest_move():
    # The rivals are walled in with two free cells between them. The searcher has far more room.
    mine = [(5, 2), (4, 2), (4, 1), (4, 0), (3, 0), (3, 1), (3, 2), (2, 2), (1, 2), (0, 2), (0, 2)]
    rivals = [(0, 0), (0, 1), (0, 1)], [(2, 1), (2, 0), (2, 0)]
    board = Board.from_request(request([mine, *rivals], size=(11, 3), ruleset="constrictor"))
    trees = [tree_of(board, constant(Settings()), 20_000, searcher=seat) for seat in (-1, 0)]
    for tree in trees:
        tree.grow(20_000)
    assert [tree.proven for tree in trees] == [True, False]


@pytest.mark.parametrize(("objective", "worth"), [("place", 1 / 3), ("win", -1)])
def test_a_leaf_is_valued_by_its_predicted_place(objective, worth):
    network = constant(Settings(rewards=Rewards(second=0)), outcomes=(0, 0, 30, 0, 0))
    body = Board.new("standard", seed=0).to_request("snake-0")
    assert max(values(body, network, 1, objective=objective).values()) == pytest.approx(
        worth, 0.003
    )


@pytest.mark.parametrize("mode", sorted(MODES))
def test_search_beats_its_own_bare_policy(blank, mode):
    game, network = Battlesnake(Settings(mode=mode, size=7, turn_limit=150)), load_network(blank)
    rng = np.random.default_rng(0)
    searcher = Policy(network, planner=Search(Effort(simulations=150)))
    (tally,) = play_matches(game, searcher, [(Policy(network, greedy=False), 30)], rng)
    assert tally.wins > 2 * tally.losses


def test_it_neither_changes_the_game_nor_reads_its_future(blank):
    network = load_network(blank)
    body = Board.new("royale", seed=0, shrink_every=1, hazard_damage=100).to_request("snake-0")
    choices = set()
    for seed in range(8):
        simulator = Board.from_request(body, seed=seed).simulator()
        before = simulator.states.copy()
        tree = new_tree(network, simulator.rules, simulator.states, 500, 0.5)
        tree.grow(500)
        choices.add(result_of(tree).tobytes())
        assert simulator.states == before
    assert len(choices) == 1


@pytest.mark.parametrize("noise", [0.1, 0.3, 0.5, 0.7, 0.9])
def test_it_weighs_every_side_from_which_a_royale_zone_can_shrink(blank, noise):
    # Its own body keeps it on the left edge, which becomes deadly next turn one time in four.
    body = [(0, 3), (0, 2), *((1, y) for y in range(2, 7)), *((x, 6) for x in range(2, 6))]
    settings = {"hazardDamagePerTurn": 100, "royale": {"shrinkEveryNTurns": 25}}
    bodies = [body, [(6, 3), (6, 2), (7, 2)]]
    board = Board.from_request(request(bodies, turn=24, map="royale", settings=settings))
    tree = new_tree(load_network(blank), board.rules, board.simulator().states, 400, noise)
    tree.grow(400)
    assert tree.choice(0).value == pytest.approx(-0.25, abs=0.03)


def test_a_line_longer_than_the_tree_may_be_deep_is_cut(blank):
    # A snake that fills the rim of a 3x3 board chases its tail for good, healed by hazards.
    ring = [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1)]
    settings = {"hazardDamagePerTurn": -5}
    body = request([ring[1:] + ring[:1]], size=(3, 3), hazards=ring, settings=settings)
    assert Player(blank, simulations=20_000).move(body) in ("left", "up")


@pytest.mark.parametrize("objective", ["trained", "ladder"])
def test_the_generic_tree_is_the_compiled_one(objective, monkeypatch):
    network = constant(Settings(mode="royale"), outcomes=(0, 0, 200, 0, 0))  # Exact in 8 bits.
    board = Board.new("royale", size=7, seed=3)
    compiled = tree_of(board, network, 300, objective=objective)
    monkeypatch.setattr("snakeleague.battlesnake.search.COMPILED", {})
    generic = tree_of(board, network, 300, objective=objective)
    assert isinstance(generic, GenericTree)
    compiled.grow(300)
    generic.grow(300)
    for seat in range(4):
        np.testing.assert_allclose(options(generic, seat), options(compiled, seat), atol=1e-4)


def test_a_cnn_on_planes_searches_too():
    pocket = request(
        [
            [(2, 0), (2, 1), (1, 1), (0, 1), (0, 2), (0, 3), (0, 4), (0, 5)],
            [(6, 6), (6, 5), (6, 4)],
        ],
        size=(7, 7),
    )
    assert Player(DATA / "checkpoints-1/cnn.safetensors", simulations=100).move(pocket) == "right"


def test_a_tree_is_reused_only_for_a_position_that_it_foresaw(blank):
    network, board = load_network(blank), Board.from_request(request([POCKET, FAR_AWAY]))
    first = tree_of(board, network, 500)
    first.grow(500)
    moves = {"0": "right", "1": "left"}
    assert 10 < tree_of(board.step(moves, spawn=False), network, 500, first).nodes < first.nodes
    assert tree_of(board.step(moves), network, 500, first).nodes == 1  # Food has appeared.
    assert tree_of(board, network, 500, first).nodes == 1


def test_threads_share_a_tree_and_stop_when_it_is_full(blank):
    bodies = [[(10 - x, y) for x, y in body] for body in (POCKET, FAR_AWAY)]
    tree = tree_of(Board.from_request(request(bodies)), load_network(blank), 20_000)
    Job(tree, Effort(think_ms=60_000, threads=4), time.perf_counter()).run()
    assert (tree.nodes, MOVES[tree.best(0)[0]]) == (20_001, "left")
    assert np.isfinite(result_of(tree)).all()


def test_threads_lose_no_visits(blank):
    tree = tree_of(Board.new("duel", seed=0), load_network(blank), 40_000)
    tree.share()
    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(tree.grow, [10_000] * 4))
    assert tree._nodes.nodes["count"][0] == 40_000
    for seat in 0, 1:  # Sampled visits count for no action.
        assert tree.edges(seat)["visits"].sum() == 40_000 - 40_000 // SAMPLE_EVERY


def test_one_thread_grows_a_shared_tree_as_any_other(blank):
    trees = [tree_of(Board.new("standard", seed=0), load_network(blank), 500) for _ in range(2)]
    trees[0].share()
    for tree in trees:
        tree.grow(500)
    assert trees[0].edges(3).tolist() == trees[1].edges(3).tolist()


@pytest.mark.parametrize(("bodies", "seat"), [(CORNERED, 0), (CORNERED, 1), (MEETING, 0)])
def test_a_search_by_time_ends_soon_after_a_proof(bodies, seat, blank, monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(jobs, "time", SimpleNamespace(perf_counter=lambda: next(ticks) / 1000))
    tree = tree_of(Board.from_request(request(bodies)), load_network(blank), 10**5, searcher=seat)
    Job(tree, Effort(think_ms=500), 0).run()
    assert tree.proven
    assert next(ticks) < 10


def test_with_no_time_it_plays_as_the_bare_policy():
    model, board = DATA / "checkpoints-1/mlp.safetensors", Board.new("standard", seed=2)
    bare, hurried = Player(model), Player(model, think_ms=1e-9)
    while not board.over and board.turn < 50:
        bodies = {s.id: board.to_request(s.id) for s in board.snakes if not s.cause}
        moves = {snake: bare.move(body) for snake, body in bodies.items()}
        assert moves == {snake: hurried.move(body) for snake, body in bodies.items()}
        board = board.step(moves)


@pytest.mark.parametrize(
    ("model", "options", "cause"),
    [
        ("heuristic", {"think_ms": 5}, "cannot search"),
        (DATA / "checkpoints-1/mlp.safetensors", {"objective": "win"}, "network.outcomes"),
        ("champion", {"objective": "fun"}, "none of trained, win, place, ladder"),
        ("heuristic", {"think_ms": float("nan")}, "think-ms"),
        ("heuristic", {"simulations": 10**9}, "simulations"),
    ],
)
def test_an_impossible_search_is_refused(model, options, cause):
    with pytest.raises(SnakeleagueError, match=cause):
        Player(model, **options)
