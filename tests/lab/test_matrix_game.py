import json

import numpy as np
import pytest

from snakeleague import SnakeleagueError
from snakeleague.games.matrix import ROCK_PAPER_SCISSORS, MatrixGame

WIDE = MatrixGame([[3, -1, 0], [-2, 1, 5]], ["up", "down"], ["left", "middle", "right"])


def started(game, games):
    batch = game.batch(games)
    batch.reset(np.arange(games), np.zeros(games, np.uint64))
    return batch


def test_one_turn_decides_a_game_and_finished_games_stand_still():
    batch = started(ROCK_PAPER_SCISSORS, 3)
    assert batch.status.acting.all()
    rewards = batch.step(np.array([[1, 0], [1, 2], [2, 2]], np.int8))
    assert rewards.tolist() == batch.status.score.tolist() == [[1, -1], [-1, 1], [0, 0]]
    assert batch.status.over.all()
    assert not batch.status.live.any()

    batch.reset(np.array([2]), np.zeros(1, np.uint64))
    assert batch.step(np.array([[9, 9], [0, 1], [0, 2]], np.int8)).tolist() == [
        [0, 0],
        [0, 0],
        [1, -1],
    ]
    assert batch.status.score.tolist() == [[1, -1], [-1, 1], [1, -1]]
    assert batch.status.turn.tolist() == [1, 1, 1]


def test_seats_look_alike_only_in_a_symmetric_game():
    request = "seat-v1", np.zeros(2, np.intp), np.arange(2)
    assert started(ROCK_PAPER_SCISSORS, 1).observe(*request).features.tolist() == [[1, 0], [1, 0]]
    view = started(WIDE, 1).observe(*request)
    assert view.features.tolist() == [[1, 0], [0, 1]]
    assert view.moves.tolist() == [[0, 1, -1], [0, 1, 2]]


@pytest.mark.parametrize(
    ("bot", "seat", "counts"),
    [
        ("uniform", 0, [6, 6]),
        ("uniform", 1, [4, 4, 4]),
        ("biased", 1, [6, 3, 3]),
        ("first", 1, [12]),
    ],
)
def test_bots(bot, seat, counts):
    noise = (np.arange(12) + 0.5) / 12
    moves = started(WIDE, 12).bot_moves(bot, np.arange(12), np.full(12, seat), noise)
    assert np.bincount(moves).tolist() == counts


def test_a_description_makes_the_game_again():
    again = MatrixGame(**json.loads(json.dumps(WIDE.describe())))
    assert again.moves == WIDE.moves
    assert again.gains(1).tolist() == [[-3, 2], [1, -1], [0, -5]]


@pytest.mark.parametrize(
    ("payoffs", "rows", "cause"),
    [
        ([[0]], "a", "2 to 100 moves"),
        ([[0, 1], [1]], "ab", "one length"),
        ([[0, 1]], "ab", "do not fit"),
        ([[0, np.nan], [1, 0]], "ab", "within 1,000,000"),
        ([[0, 1], [1, 0]], "aa", "same name"),
    ],
)
def test_bad_tables(payoffs, rows, cause):
    with pytest.raises(SnakeleagueError, match=cause):
        MatrixGame(payoffs, rows)
