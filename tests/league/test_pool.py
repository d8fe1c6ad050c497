import numpy as np
import pytest

from snakeleague.battlesnake.engine.settings import Settings
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.ratings.scores import Tally
from snakeleague.records.run import Member
from snakeleague.training.league.advice import warnings
from snakeleague.training.league.matchmaking import PoolStats, probabilities
from snakeleague.training.league.pool import Pool
from snakeleague.training.league.settings import LeagueSettings
from snakeleague.training.learn.rollout import LEARNER, Episodes


def pool_of(snapshots, **settings):
    """The bots are members 0 and 1, and snapshot i is member i + 2."""
    pool = Pool(Battlesnake(Settings()), LeagueSettings(**settings))
    for index in range(snapshots):
        pool.add(f"s{index}", "snapshot", object(), index)
    return pool


def dealt(pool):
    size = len(pool.active)
    return pool.lineup(np.zeros((size, size))).deal(np.random.default_rng(0), 20_000)


def test_half_the_draws_are_the_newest_and_seats_are_shuffled():
    seating = dealt(pool_of(4, matchmaking="mixed", self_play=0))
    assert ((seating == LEARNER).sum(1) == 1).all()
    assert (seating == LEARNER).mean(0) == pytest.approx([0.25] * 4, abs=0.01)
    shares = np.bincount(seating[seating != LEARNER]) / 60_000
    assert shares == pytest.approx([0, 0, 0.125, 0.125, 0.125, 0.625], abs=0.01)


def test_shares_of_games_go_to_self_play_and_to_the_bots():
    seating = dealt(pool_of(2, self_play=0.3, bots=0.2))
    assert (seating == LEARNER).all(1).mean() == pytest.approx(0.3, abs=0.01)
    assert np.isin(seating, [0, 1]).any(1).mean() == pytest.approx(0.2, abs=0.01)


def test_the_anchor_takes_its_share_first_and_fills_all_other_seats():
    seating = dealt(pool_of(2, anchor=0.6, self_play=0.5))
    assert ((seating == 0).sum(1) == 3).mean() == pytest.approx(0.6, abs=0.01)
    assert (seating == LEARNER).all(1).mean() == pytest.approx(0.2, abs=0.01)


@pytest.mark.parametrize(("asked", "taken"), [(2, 2), (3, 3), (9, 3)])
def test_the_learner_can_take_several_seats_but_leaves_one(asked, taken):
    mine = dealt(pool_of(2, self_play=0, learner_seats=asked)) == LEARNER
    assert (mine.sum(1) == taken).all()
    assert mine.mean(0) == pytest.approx([taken / 4] * 4, abs=0.01)


def test_a_learner_in_several_seats_scores_their_mean():
    seating, score = np.array([[LEARNER, LEARNER, 2, 3]]), np.array([[9.0, 2, 5, 2]])
    met = pool_of(2).note(Episodes(seating, score, np.array([9])))
    assert [(member.name, *rest) for member, *rest in met] == [("s0", 1, 0.5), ("s1", 1, 0.75)]


def test_a_bot_can_be_a_member():
    pool = pool_of(1, matchmaking="uniform", self_play=0)
    pool.members[1].active = True
    seating = dealt(pool)
    assert np.mean(seating[seating != LEARNER] == 1) == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(
    ("scheme", "weights", "exploring"),
    [
        ("latest", [0, 0, 0, 1], False),
        ("uniform", [1, 1, 1, 1], False),
        ("recent", [1, 2, 4, 8], False),
        ("pfsp", [0, 0.01, 0.25, 0.64], True),
        ("pfsp-even", [0, 0.09, 0.25, 0.16], True),
        ("nash", [0, 1, 1, 1], True),
    ],
)
def test_matchmaking(scheme, weights, exploring):
    # The first member loses to all, and the others beat each other in a circle.
    payoffs = np.array([[0, -1, -1, -1], [1, 0, -1, 1], [1, 1, 0, -1], [1, -1, 1, 0]]) / 4
    pool = PoolStats(np.array([9.0, 6, 3, 0]), np.array([1, 0.9, 0.5, 0.2]), payoffs)
    expected = np.array(weights) / sum(weights)
    expected = 0.9 * expected + 0.1 / 4 if exploring else expected
    assert probabilities(scheme, pool) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("eviction", "kept"),
    [("diverse", ["s0", "s1", "s3", "s5"]), ("oldest", ["s1", "s3", "s4", "s5"])],
)
def test_eviction_spares_the_best_the_newest_and_the_unusual(eviction, kept):
    pool = pool_of(6, pool_size=4, eviction=eviction)
    strength = np.array([-3, 0, 0.1, 1, 1.9, 2])
    pool.evict(np.tanh(strength[:, None] - strength) / 2, keep={"s1"})
    assert [member.name for member in pool.active] == kept


def test_an_evicted_member_finishes_its_games_and_is_then_forgotten():
    pool = pool_of(4, pool_size=2, eviction="oldest")
    pool.evict(np.zeros((4, 4)), keep=())
    pool.release(seated={3})
    assert set(pool.networks) == {3, 4, 5}
    assert set(np.unique(dealt(pool))) == {LEARNER, 4, 5}
    pool.release(seated=set())
    assert set(pool.networks) == {4, 5}
    assert pool.add("new", "snapshot", object(), 4).number == 6


def test_the_learner_scores_by_place_against_each_seat():
    seating = np.int32([[2, LEARNER, 3, 2], [LEARNER] * 4])
    episodes = Episodes(seating, np.float32([[1, 5, 9, 5], [1, 2, 3, 4]]), np.int32([9, 9]))
    met = pool_of(2).note(episodes)
    assert [(member.name, *rest) for member, *rest in met] == [("s0", 2, 1.5), ("s1", 1, 0)]


def members(*scores):
    return [
        Member(i, f"s{i}", "snapshot", i, games=400, points=400 * score)
        for i, score in enumerate(scores)
    ]


@pytest.mark.parametrize(
    ("scores", "draws", "entropy", "kinds"),
    [
        ((0.99, 0.6, 0.4), 2, 0.5, []),
        ((0.05, 0.02, 0.01), 2, 0.5, ["too-strong"]),
        ((0.99, 0.97, 0.95), 2, 0.5, ["too-weak"]),
        ((0.99,), 2, 0.5, []),
        ((0.6,), 60, 0.5, ["draws"]),
        ((0.6,), 2, 0.01, ["entropy"]),
    ],
)
def test_warnings(scores, draws, entropy, kinds):
    assert list(warnings(members(*scores), Tally(20, draws, 20), entropy)) == kinds


def test_forgetting_is_told_from_noise():
    pool = members(0.8, 0.8, 0.45)
    assert not warnings(pool, Tally(), 0.5)
    for member, score in zip(pool, (0.3, 0.48, 0.3), strict=True):
        member.points = score * member.games
    assert "loses to s0, which" in warnings(pool, Tally(), 0.5)["forgetting"]
