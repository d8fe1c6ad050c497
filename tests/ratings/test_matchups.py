import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from snakeleague.errors import SnakeleagueError
from snakeleague.ratings import Results, expected_score, head_to_head, nash_mixture

RPS = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])


@pytest.mark.parametrize(
    ("table", "mixture"),
    [
        (RPS[np.ix_([0, 0, 1, 2], [0, 0, 1, 2])], [1 / 6, 1 / 6, 1 / 3, 1 / 3]),
        (np.zeros((64, 64)), [1 / 64] * 64),
        (np.triu(np.ones((64, 64))), [1] + [0] * 63),
        ([[0]], [1]),
        # The first two draw, and the third holds the first one's weight down to a quarter.
        ([[0, 0, -3], [0, 0, 1], [3, -1, 0]], [0.25, 0.75, 0]),
    ],
)
def test_known_mixtures(table, mixture):
    assert nash_mixture(table) == pytest.approx(mixture, abs=1e-6)


@given(
    arrays(float, (6, 6), elements=st.integers(-2, 2), fill=st.nothing()),
    st.lists(st.integers(0, 5), min_size=1, max_size=20),
)
def test_nobody_gains_against_the_mixture_and_copies_share_equally(base, players):
    table = (base - base.T)[np.ix_(players, players)]
    mixture = nash_mixture(table)
    assert mixture.min() >= 0
    assert mixture.sum() == pytest.approx(1)
    assert (table @ mixture).max() < 1e-6
    assert mixture == pytest.approx([mixture[players.index(p)] for p in players], abs=1e-6)


@pytest.mark.parametrize("table", [[[0, 1]], [[0, np.nan], [0, 0]], np.zeros((501, 501))])
def test_unusable_tables_are_refused(table):
    with pytest.raises(SnakeleagueError):
        nash_mixture(table)


def circle(wins, losses):
    results = Results()
    for a, b in ("ab", "bc", "ca"):
        results.add_pair(a, b, wins, 0, losses)
    return head_to_head(results)


def test_a_clear_cycle_is_found():
    table = circle(90, 10)
    assert table.cyclic_share == pytest.approx(1)
    assert [(c.players, c.scores) for c in table.cycles] == [(("a", "b", "c"), (0.9, 0.9, 0.9))]
    assert table.nash == pytest.approx([1 / 3] * 3)
    assert table.nash_average == pytest.approx([0.5] * 3)


def test_a_cycle_within_noise_is_not_reported():
    assert (circle(6, 4).cyclic_share, circle(6, 4).cycles) == (0, ())
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(50):
        elo, results = rng.normal(0, 100, 8), Results()
        for a, b in itertools.combinations(range(8), 2):
            wins = rng.binomial(10, expected_score(elo[a], elo[b]))
            results.add_pair(str(a), str(b), wins, 0, 10 - wins)
        alarms += head_to_head(results).cyclic_share > 0
    assert alarms <= 2


def test_larger_games_and_pairs_who_never_met():
    results = Results()
    results.add_game(["a", "b", "c"], [1, 2, 2])
    results.add_pair("c", "d", 3, 0, 1)
    table = head_to_head(results)
    a, b, c, d = map(table.names.index, "abcd")
    assert table.scores[[a, b, d], [b, c, c]].tolist() == [1, 0.5, 0.25]
    assert np.isnan(table.scores[a, d])
    assert table.games[c, d] == 4


def test_a_large_field_of_equals_shows_no_cycle():
    rng, results = np.random.default_rng(0), Results()
    for a, b in itertools.combinations(range(60), 2):
        wins = rng.binomial(30, 0.5)
        results.add_pair(str(a), str(b), wins, 0, 30 - wins)
    assert head_to_head(results).cycles == ()
    for a, b in ("01", "12", "20"):
        results.add_pair(a, b, 60)
    assert [set(cycle.players) for cycle in head_to_head(results).cycles] == [set("012")]


def test_a_player_who_comes_first_or_last_makes_no_cycle():
    results = Results()
    for order in itertools.permutations("abc"):
        for _ in range(100):
            results.add_game(["gambler", *order], range(4))
            results.add_game([*order, "gambler"], range(4))
    assert head_to_head(results).cyclic_share == 0
