"""What the training loop relies on in any `Game`."""

import numpy as np
import pytest

from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.settings import MODES, Settings
from snakeleague.games.matrix import ROCK_PAPER_SCISSORS

GAMES = {mode: Battlesnake(Settings(mode=mode, size=7, turn_limit=60)) for mode in MODES}
GAMES["eight"] = Battlesnake(Settings(snakes=8, turn_limit=60))
GAMES["matrix"] = ROCK_PAPER_SCISSORS
pytestmark = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


def started(game, seeds):
    batch = game.batch(len(seeds))
    batch.reset(np.arange(len(seeds)), np.array(seeds, np.uint64))
    return batch


def step(game, batch):
    acting, moves = np.nonzero(batch.status.acting), np.zeros(batch.status.live.shape, np.int8)
    moves[acting] = batch.bot_moves(game.bots[0], *acting, 0.1 * acting[1])
    return batch.step(moves)


def finish(game, batch):
    total = 0
    while not batch.status.over.all():
        total = total + step(game, batch)
    return total, batch.status.score, batch.status.turn


def test_views_fit_their_encodings_and_only_live_seats_are_paid(game):
    batch = started(game, range(20))
    while not batch.status.over.all():
        acting, could_gain = np.nonzero(batch.status.acting), batch.status.acting.copy()
        assert batch.status.live[acting].all()
        for encoder in game.encoders:
            encoding, view = game.encoding(encoder), batch.observe(encoder, *acting)
            assert view.features.shape == (len(acting[0]), np.prod(encoding.shape))
            assert view.moves.shape == (len(acting[0]), encoding.actions)
            assert (view.moves >= 0).any(1).all()
        assert not step(game, batch)[~could_gain].any()
    assert not batch.status.acting.any()


def test_a_game_depends_on_its_seed_and_not_on_its_neighbours_or_forerunners(game):
    together = finish(game, batch := started(game, [5, 6, 7]))
    together = [np.copy(column[2]) for column in together]
    batch.reset(np.array([0]), np.array([7], np.uint64))
    for again in finish(game, batch), finish(game, started(game, [7])):
        np.testing.assert_equal([column[0] for column in again], together)


def test_the_arrays_hold_the_whole_state(game):
    original, copy = started(game, range(4)), game.batch(4)
    for name, array in original.arrays().items():
        copy.arrays()[name][...] = array
    for target, source in zip(copy.status, original.status, strict=True):
        target[...] = source
    np.testing.assert_equal(finish(game, copy), finish(game, original))
