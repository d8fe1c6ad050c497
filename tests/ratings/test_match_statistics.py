import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from snakeleague.errors import SnakeleagueError
from snakeleague.ratings import (
    Elo,
    Sprt,
    elo_difference,
    expected_score,
    performance,
    score_interval,
)

counts = st.tuples(*[st.integers(0, 12) | st.integers(0, 10**6)] * 3).filter(any)


@pytest.mark.parametrize(
    ("a", "b", "expects", "win", "loss"),
    [(1000, 1200, 0.2403, 24.31, -7.69), (1400, 1000, 0.9091, 2.91, -29.09)],
)
def test_elo_formulas(a, b, expects, win, loss):
    assert expected_score(a, b) == pytest.approx(expects, abs=1e-4)
    assert Elo(32).update(a, b, 1) == pytest.approx((a + win, b - win), abs=0.01)
    assert Elo(32).update(a, b, 0) == pytest.approx((a + loss, b - loss), abs=0.01)


def test_elo_updates_arrays_as_it_does_numbers():
    a, b, score = np.array([0.0, 100, 1e6]), np.array([50.0, -20, 0]), np.array([1, 0.5, 0])
    one_by_one = [Elo().update(*row) for row in zip(a, b, score, strict=True)]
    np.testing.assert_allclose(np.transpose(Elo().update(a, b, score)), one_by_one)


@given(st.lists(st.tuples(*[st.sampled_from("abcd")] * 2, st.sampled_from([0, 0.5, 1]))))
def test_a_shared_k_conserves_points(games):
    elo = Elo()
    for game in games:
        elo.play(*game)
    assert sum(elo.ratings.values()) == pytest.approx(1000 * len(elo.ratings))


def test_k_falls_for_each_player_separately():
    assert Elo(40, halving=10).update(0, 0, 1, games_a=10, games_b=0) == (10, -20)


def test_performance():
    elo, margin = performance([100], [75], [100])
    assert elo == pytest.approx(100 + 400 * np.log10(3))
    assert margin == pytest.approx(78.6, abs=0.1)
    assert performance([0], [10], [10])[0] == pytest.approx(400 * np.log10(21))
    assert performance([0], [0], [10])[0] == pytest.approx(-400 * np.log10(21))
    assert performance([-300, 300], [9, 1], [10, 10])[0] == pytest.approx(0, abs=1e-6)


def test_values_that_fastchess_gives():
    match = elo_difference(136, 111, 96)
    assert (match.elo, match.margin) == pytest.approx((40.70, 30.43), abs=0.005)
    assert match.los == pytest.approx(0.9960, abs=5e-5)
    assert Sprt(0.5, 2.5).llr(21404, 40708, 21184) == pytest.approx(-1.57, abs=0.005)
    assert Sprt(0, 2).llr(57433, 106593, 57030) == pytest.approx(-2.59, abs=0.005)


@given(counts)
def test_intervals_are_finite_and_mirror_each_other(wdl):
    ours, theirs = elo_difference(*wdl), elo_difference(*wdl[::-1])
    assert -1e4 < ours.low < ours.elo < ours.high < 1e4
    assert (ours.low, ours.los) == pytest.approx((-theirs.high, 1 - theirs.los), abs=1e-5)
    low, high = score_interval(*wdl)
    assert 0 <= low <= (wdl[0] + wdl[1] / 2) / sum(wdl) <= high <= 1
    assert low < high


@pytest.mark.parametrize("bounds", [(0, 10), (-10, 10), (-20, 0), (0, 400)])
def test_sprt_ends_on_one_sided_matches(bounds):
    def verdict(outcome):
        verdicts = (Sprt(*bounds).decide(*(n * x for x in outcome)) for n in range(1000))
        return next(v for v in verdicts if v is not None)

    assert Sprt(*bounds).decide(0, 0, 0) is None
    assert verdict((1, 0, 0)) is True
    assert verdict((0, 0, 1)) is False
    assert verdict((0, 1, 0)) is (bounds[1] == 0)


def test_sprt_ends_midway_between_its_hypotheses():
    assert Sprt(-50, 50).decide(50, 0, 50) is None
    assert Sprt(-50, 50).decide(500, 0, 500) is False


@pytest.mark.parametrize(("elo", "right"), [(0, False), (200, True)])
def test_sprt_keeps_its_error_rates(elo, right):
    rng, test, wrong = np.random.default_rng(0), Sprt(0, 200), 0
    score = expected_score(elo, 0)
    for _ in range(300):
        games = np.zeros(3, int)
        while (verdict := test.decide(*games.tolist())) is None:
            games += rng.multinomial(1, [score - 0.1, 0.2, 0.9 - score])
        wrong += verdict != right
    assert 0 < wrong / 300 < 0.075


@pytest.mark.parametrize(
    "call",
    [
        lambda: Sprt(5, 5),
        lambda: Sprt(0, 5, alpha=0),
        lambda: Elo(k=0),
        lambda: Elo().play("a", "b", 2),
        lambda: elo_difference(0, 0, 0),
        lambda: score_interval(-1, 0, 3),
        lambda: performance([0], [3], [2]),
        lambda: performance([], [], []),
    ],
)
def test_bad_arguments_are_refused(call):
    with pytest.raises(SnakeleagueError):
        call()
