import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy as spiel_policy
from open_spiel.python.algorithms import expected_game_score, exploitability

from snakeleague import SnakeleagueError
from snakeleague.games import check_game, load_game, started
from snakeleague.games.classics import CLASSICS
from snakeleague.games.exact import SequenceForm
from snakeleague.games.small import InformationState, SmallGame
from snakeleague.model import Network, Shape
from snakeleague.players import Bot, Policy, play_out
from snakeleague.players.mixture import Mixture
from snakeleague.players.playout import noise_from
from snakeleague.training.league.exact import Exact

DOUBLE = np.array([[0, -1, 2], [1, 0, -1], [-2, 1, 0]])
THEIRS = {
    "rps": lambda: pyspiel.load_game("matrix_rps"),
    "rps-double": lambda: pyspiel.create_matrix_game(DOUBLE.tolist(), (-DOUBLE).tolist()),
    "blotto": lambda: pyspiel.load_game("blotto"),
    "goofspiel": lambda: pyspiel.load_game(
        "goofspiel(num_cards=4,imp_info=True,points_order=descending)"
    ),
    "kuhn": lambda: pyspiel.load_game("kuhn_poker"),
}


class Translated(spiel_policy.Policy):
    """Our table as OpenSpiel's policy. A position is found by playing its moves in our game."""

    def __init__(self, theirs, ours, table):
        super().__init__(theirs, [0, 1])
        self.ours, self.table, self.rows = ours, table, {}

    def action_probabilities(self, state, player_id=None):
        seat, moves, node = state.current_player(), state.history(), 0
        if (key := (seat, *moves)) not in self.rows:
            if self.ours.name == "kuhn":
                node, steps = self.ours.deals.index(tuple(moves[:2])), [(m, m) for m in moves[2:]]
            else:
                steps = zip(moves[::2], moves[1::2], strict=False)
            for step in steps:
                (node,) = self.ours.branches.children(np.array([node]), np.array([step]))
            row = self.ours.game_tree.states[node, seat]
            assert (
                np.flatnonzero(self.ours.game_tree.allowed[row]).tolist() == state.legal_actions()
            )
            self.rows[key] = {action: self.table[row, action] for action in state.legal_actions()}
        return self.rows[key]


@pytest.mark.parametrize("name", CLASSICS)
def test_exact_values_are_open_spiels(name):
    ours, theirs = load_game(name), THEIRS[name]()
    check_game(ours)
    theirs = theirs if name == "kuhn" else pyspiel.convert_to_turn_based(theirs)
    tables = (
        np.random.default_rng(0).random((2, *ours.game_tree.allowed.shape)) ** 4
        * ours.game_tree.allowed
    )
    tables /= tables.sum(2, keepdims=True)
    form, (a, b) = (
        SequenceForm(ours.game_tree),
        (Translated(theirs, ours, table) for table in tables),
    )
    plans = np.array([form.plan(table) for table in tables])
    expected = exploitability.nash_conv(theirs, a, use_cpp_br=True) / 2
    assert form.exploitability(plans[0]) == pytest.approx(expected)
    first, second = (
        expected_game_score.policy_value(theirs.new_initial_state(), pair)[0]
        for pair in ([a, b], [b, a])
    )
    assert form.gains(plans)[0, 1] == pytest.approx((first - second) / 2)


def opinionated(game, seed):
    rng = np.random.default_rng(seed)
    network = Network.untrained(Shape(hidden=(8,)), game.encoding(""), game.describe(), rng)
    weights = {**network.weights, "head.weight": 1000 * network.weights["head.weight"]}
    return Network(network.shape, network.encoding, network.game, weights)


def played(game, agents, games):
    rng = np.random.default_rng(0)
    seating = np.resize(np.array([[0, 1], [1, 0]], np.int32), (games, 2))
    batch = started(game, rng.integers(2**64, size=games, dtype=np.uint64))
    history = list(play_out(batch, dict(enumerate(agents)), seating, noise_from(rng, seating)))
    return batch.status.score[seating == 0], np.array(history)[:, seating == 0]


@pytest.mark.parametrize(("name", "greedy"), [("kuhn", False), ("goofspiel", True)])
def test_a_mixture_gains_in_play_what_is_worked_out(name, greedy):
    game = load_game(name)
    networks = tuple(opinionated(game, seed) for seed in range(3))
    agents = [Mixture((), networks, np.array([0.6, 0.3, 0.1]), greedy), Bot("random")]
    scores, _ = played(game, agents, 20_000)
    assert scores.mean() == pytest.approx(Exact(game.game_tree).gains(agents)[0, 1], abs=0.035)


def test_a_mixture_keeps_one_member_for_a_whole_game():
    game = load_game("goofspiel")
    networks, rival = (opinionated(game, 0), opinionated(game, 1)), Policy(opinionated(game, 5))
    lines = [tuple(played(game, [Policy(each), rival], 2)[1][:, 0]) for each in networks]
    assert np.count_nonzero(np.subtract(*lines)) > 1
    _, moves = played(game, [Mixture((), networks, np.array([0.75, 0.25])), rival], 2_000)
    seen = list(map(tuple, moves.T))
    assert set(seen) == set(lines)
    assert seen.count(lines[0]) / 2_000 == pytest.approx(0.75, abs=0.03)


class Forgetful(SmallGame):
    name, length = "forgetful", 2

    def rules(self, deal, history):
        return (InformationState((), (0, 1)), None) if len(history) < self.length else 1.0


class Endless(Forgetful):
    length = 10**9


def test_games_without_exact_values_are_refused():
    with pytest.raises(SnakeleagueError, match="forgets"):
        SequenceForm(Forgetful().game_tree)
    with pytest.raises(SnakeleagueError, match="up to 100,000 positions"):
        Endless()
    with pytest.raises(SnakeleagueError, match="goofspiel, kuhn"):
        load_game("khun")
