import itertools

import choix
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from snakeleague.errors import SnakeleagueError
from snakeleague.ratings import Results, expected_score, fit

ELO_PER_LOGIT = 400 / np.log(10)
seats = st.tuples(st.sampled_from("abcdef"), st.integers(1, 4))
histories = st.lists(st.lists(seats, min_size=2, max_size=5), min_size=1, max_size=12)


def pairs(*rows):
    results = Results()
    for row in rows:
        results.add_pair(*row)
    return results


def played(games):
    results = Results()
    for game in games:
        results.add_game(*zip(*game, strict=True))
    return results


def test_larger_games_agree_with_choix_on_all_their_pairs():
    rng = np.random.default_rng(0)
    orders = [rng.choice(7, 4, replace=False).tolist() for _ in range(150)]
    ratings = fit(played([[(str(p), i) for i, p in enumerate(o)] for o in orders]), prior=0)
    expected = ELO_PER_LOGIT * choix.ilsr_pairwise(
        7, [p for o in orders for p in itertools.combinations(o, 2)]
    )
    assert [ratings[str(i)].elo for i in range(7)] == pytest.approx(expected, abs=1e-3)


def test_a_draw_is_half_a_win_with_less_noise():
    drawn = fit(pairs(("a", "b", 500, 500, 0)), anchor="b", prior=0)["a"]
    decided = fit(pairs(("a", "b", 750, 0, 250)), anchor="b", prior=0)["a"]
    assert [drawn.elo, decided.elo] == pytest.approx([400 * np.log10(3)] * 2)
    assert (drawn.high - drawn.low) / (decided.high - decided.low) == pytest.approx(3**-0.5, 0.01)


def test_the_prior_is_one_draw_and_can_be_turned_off():
    results = pairs(("a", "b", 10))
    assert fit(results, anchor="b")["a"].elo == pytest.approx(400 * np.log10(21), abs=0.01)
    with pytest.raises(SnakeleagueError, match="'a' won every game"):
        fit(results, prior=0)


@given(histories, st.permutations("uvwxyz"))
def test_order_and_names_do_not_matter(games, others):
    alias = dict(zip("abcdef", others, strict=True))
    ours = fit(played(games))
    theirs = fit(played([[(alias[n], place) for n, place in g[::-1]] for g in games[::-1]]))
    assert len(ours.players) == len(theirs.players)
    for player in ours.players:
        twin = theirs[alias[player.name]]
        assert -1e4 < player.low < player.elo < player.high < 1e4
        assert (player.elo, player.low) == pytest.approx((twin.elo, twin.low), abs=0.01)
        assert player.games == twin.games


def test_tied_places_and_shared_seats():
    ratings = fit(played([[("a", 1), ("b", 2), ("c", 2), ("d", 4), ("d", 5)]] * 3))
    assert ratings["a"].elo > ratings["b"].elo > ratings["d"].elo
    assert ratings["b"].elo == pytest.approx(ratings["c"].elo)
    assert {player.games for player in ratings.players} == {3}


def test_groups_that_never_met_are_kept_apart():
    results = pairs(("a", "b", 2, 0, 1), ("b", "c", 1, 1), ("x", "y", 9), ("z", "z", 4))
    ratings = fit(results, anchor="y")
    assert [p.name + str(p.group) for p in ratings.players] == ["x1", "y1", "a2", "b2", "c2"]
    assert (ratings.groups, ratings.unrated) == (2, ("z",))
    assert (ratings["y"].low, ratings["y"].elo, ratings["y"].high) == (0, 0, 0)
    assert fit(results)["a"].group == 1
    assert fit(Results()).players == ()


def test_columns_add_what_rows_do():
    results = Results()
    results.add_pairs(["a", "b"], ["b", "c"], wins=[3, 1], losses=2)
    assert fit(results) == fit(pairs(("a", "b", 3, 0, 2), ("b", "c", 1, 0, 2)))


def test_the_prior_does_not_squash_a_long_chain():
    truth, results = np.linspace(0, 2500, 1000), Results()
    for a in range(1, 1000):
        for b in {0, *(max(0, a - back) for back in (1, 10, 40, 90))}:
            score = expected_score(truth[a], truth[b])
            wins = 20 if score > 0.9999 else 20 * score
            results.add_pair(str(a), str(b), wins, 0, 20 - wins)
    assert fit(results, anchor="0")["999"].elo == pytest.approx(2500, rel=0.02)


@pytest.mark.parametrize("kind", ["duels with draws", "four seats"])
def test_intervals_cover_the_truth(kind):
    rng, covered = np.random.default_rng(1), []
    for _ in range(120):
        truth, results = rng.normal(0, 150, 8), Results()
        if kind == "four seats":
            for _ in range(60):
                seated = rng.permutation(8)[:4]
                places = -truth[seated] / ELO_PER_LOGIT - rng.gumbel(size=4)
                results.add_game(list(map(str, seated)), places)
        else:
            for a, b in itertools.combinations(range(8), 2):
                p = expected_score(truth[a], truth[b])
                outcome = rng.multinomial(15, [p * p, 2 * p * (1 - p), (1 - p) ** 2])
                results.add_pair(str(a), str(b), *outcome)
        truth -= truth.mean()
        covered += [p.low < truth[int(p.name)] < p.high for p in fit(results).players]
    assert 0.92 < np.mean(covered) < 0.98


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fit(pairs(("Ada", "Bo", 1)), anchor="Adda"), "did you mean 'Ada'"),
        (lambda: fit(pairs(("a", "b", 1)), prior=-1), "prior"),
        (lambda: pairs(("a", "b", float("nan"))), "between 0"),
        (lambda: Results().add_pairs(["a"], ["b"], [-1]), "between 0"),
        (lambda: Results().add_pairs(["a"], ["b"], [1, 1]), "every row"),
        (lambda: Results().add_game(["a", "b"], [1]), "2 players but 1 place$"),
        (lambda: pairs(*((str(i), "x", 1) for i in range(5000))), "5,000 players"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(SnakeleagueError, match=message):
        call()
