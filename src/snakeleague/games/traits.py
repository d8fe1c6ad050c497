"""What a search has to know of a game, as random trial games show it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from snakeleague.errors import SnakeleagueError, located
from snakeleague.games.copies import position_of, set_up
from snakeleague.games.protocol import Batch, Game, pick_unmasked, started

_TRIALS, _STEPS = 24, 200


class Traits(NamedTuple):
    perfect_information: bool
    """A copy of a position tells a seat nothing of chance, or of moves that it has not seen."""
    zero_sum: bool
    """Among two seats."""
    scale: float
    """Half the range of a seat's total reward."""


class _Trace(NamedTuple):
    """T steps of G games with S seats, as [T, G, S] each."""

    sights: NDArray[Any]
    """A hash of what the seat saw, or 0 if it did not act."""
    moves: NDArray[Any]
    rewards: NDArray[Any]


def _play(game: Game, batch: Batch, noise: NDArray[np.float64]) -> _Trace:
    trace = _Trace(*(np.zeros(noise.shape, kind) for kind in ("i8", "i2", "f4")))
    for draws, sights, moves, rewards in zip(noise, *trace, strict=True):
        if not (acting := batch.status.acting).any():
            break
        view = batch.observe(game.encoders[0], *acting.nonzero())
        sights[acting] = [hash((f.tobytes(), m.tobytes())) for f, m in zip(*view, strict=True)]
        moves[acting] = pick_unmasked(view, draws[acting])
        rewards[:] = batch.step(moves)
    return trace


def _differ(one: _Trace, other: _Trace) -> NDArray[np.bool_]:
    return np.asarray((one.sights != other.sights) | (one.rewards != other.rewards))


def _hides_a_move(one: _Trace, other: _Trace, game: int, step: int, seat: int) -> bool:
    """The two games part at this seat's move. Can the next rival to act not tell that they did?"""
    sights, twins = (trace.sights[step + 1 :, game] for trace in (one, other))
    rivals = (sights != 0) & (np.arange(sights.shape[1]) != seat)
    first = rivals & (rivals.cumsum(0) == 1)
    return bool((first & (sights == twins)).any() and _differ(one, other)[step + 1 :, game].any())


def _is_open(game: Game, seeds: Any, noise: NDArray[np.float64], trace: _Trace) -> bool:
    if _differ(trace, _play(game, started(game, np.roll(seeds, 1)), noise)).any():
        return False
    rng, noise = np.random.default_rng(0), noise.copy()
    forks = [(g, *rng.choice(np.argwhere(trace.sights[:, g]))) for g in range(_TRIALS)]
    for number, step, seat in forks:
        noise[step, number, seat] = (noise[step, number, seat] + 0.5) % 1
    twin = _play(game, started(game, seeds), noise)
    return not any(_hides_a_move(trace, twin, *fork) for fork in forks)


def traits_of(game: Game) -> Traits:
    """A game that states its `perfect_information` is believed."""
    rng = np.random.default_rng(0)
    seeds = rng.integers(2**64, size=_TRIALS, dtype=np.uint64)
    noise = rng.random((_STEPS, _TRIALS, game.seats))
    batch, copy = started(game, seeds), game.batch(1)
    opening = _play(game, batch, noise[:1])
    with located("a search cannot copy one of its games", TypeError, ValueError):
        set_up(copy, position_of(batch, _TRIALS - 1))
        copied, rest = _play(game, copy, noise[1:, -1:]), _play(game, batch, noise[1:])
        if _differ(copied, _Trace._make(each[:, -1:] for each in rest)).any():
            raise SnakeleagueError("the copy and the original went different ways")
    trace = _Trace._make(map(np.vstack, zip(opening, rest, strict=True)))
    stated, totals = getattr(game, "perfect_information", None), trace.rewards.sum(0)
    return Traits(
        _is_open(game, seeds, noise, trace) if stated is None else bool(stated),
        game.seats == 2 and np.allclose(totals.sum(1), 0, atol=1e-5),
        float(np.ptp(totals)) / 2 or 1.0,
    )
