"""Whom the learner meets. Every scheme is one function from the pool to weights."""

import functools
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from snakeleague.ratings import nash_mixture

Floats = NDArray[np.float64]
Scheme = Literal["mixed", "latest", "uniform", "recent", "pfsp", "pfsp-even", "nash"]

RECENT_HALF_LIFE = 3
"""In snapshots."""
EXPLORE = 0.1
"""The share of draws that adaptive schemes spread evenly, so that every estimate stays fresh."""


class Standing(NamedTuple):
    """What is known of the M members of a pool."""

    age: Floats
    """[M] snapshots taken since the member's own; 0 for the newest, NaN for other players."""
    learner_score: Floats
    """[M] the learner's recent share of points against each."""
    payoffs: Floats
    """[M, M] row's share of points against column, less one half."""


def _latest(pool: Standing) -> Floats:
    """The newest snapshot. Bots, outside models and exploiters have no age and count as new."""
    return np.asarray(np.nan_to_num(pool.age) == 0, np.float64)


def _uniform(pool: Standing) -> Floats:
    return np.ones(len(pool.age))


def _mixed(pool: Standing) -> Floats:
    """Half the newest snapshot, half uniform."""
    return np.asarray((pool.age == 0) + 1 / len(pool.age))


def _recent(pool: Standing) -> Floats:
    return 0.5 ** (np.nan_to_num(pool.age) / RECENT_HALF_LIFE)


def _exploring(weights: Floats) -> Floats:
    weights = weights + 1e-12
    return np.asarray((1 - EXPLORE) * weights / weights.sum() + EXPLORE / len(weights))


def _pfsp(pool: Standing) -> Floats:
    """Prioritised fictitious self-play, hard weighting: those who still beat the learner."""
    return _exploring((1 - pool.learner_score) ** 2)


def _pfsp_even(pool: Standing) -> Floats:
    """Prioritised fictitious self-play, even weighting: those on the learner's level."""
    return _exploring(pool.learner_score * (1 - pool.learner_score))


@functools.lru_cache(1)
def _equilibrium(payoffs: bytes, members: int) -> Floats:
    """Remembered, as the payoffs change only when somebody joins."""
    return nash_mixture(np.frombuffer(payoffs).reshape(members, members))


def _nash(pool: Standing) -> Floats:
    """The mixture of members that no member beats."""
    return _exploring(_equilibrium(pool.payoffs.tobytes(), len(pool.payoffs)))


SCHEMES: dict[str, Callable[[Standing], Floats]] = {
    "mixed": _mixed,
    "latest": _latest,
    "uniform": _uniform,
    "recent": _recent,
    "pfsp": _pfsp,
    "pfsp-even": _pfsp_even,
    "nash": _nash,
}


def chances(scheme: str, pool: Standing) -> Floats:
    """[M] the chance that one draw picks each member."""
    weights = SCHEMES[scheme](pool)
    return np.asarray(weights / weights.sum())
