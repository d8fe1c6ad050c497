"""Many turns in one call, which a game may offer so that training needs no Python between them.

Shapes are written with T turns, G games, S seats and A actions. N is G times S.
"""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from snakeleague.games import Batch, Indices


class Chance(NamedTuple):
    """All the random numbers of T turns, drawn ahead."""

    deals: NDArray[np.int32]
    """[T, G, S] the players of a game that starts in this turn."""
    seeds: NDArray[np.uint64]
    """[T, G] its seed."""
    noise: NDArray[np.float64]
    """[T, G, S] uniform in [0, 1), which picks each seat's action."""
    openings: Indices
    """[G] a game begins with so many turns of random actions, which are nobody's decisions."""


class Decisions(NamedTuple):
    """What the watched player saw and did. In turn t, only the first `counts[t]` rows are used."""

    counts: Indices
    """[T]"""
    slots: Indices
    """[T, N] game * S + seat, ascending."""
    features: NDArray[np.int8]
    """[T, N, features]"""
    moves: NDArray[np.int8]
    """[T, N, A] as in `View`."""
    action: NDArray[np.int16]
    """[T, N]"""
    log_probability: NDArray[np.float32]
    """[T, N] with which that action was played."""
    outputs: NDArray[np.float32]
    """[T, N, A + estimates] the network's, with probabilities in place of the actions' logits."""


class History(NamedTuple):
    """How each game stood after each turn."""

    seating: NDArray[np.int32]
    """[T, G, S]"""
    acted: NDArray[np.bool_]
    """[T, G, S] the seat moved in this turn."""
    rewards: NDArray[np.float32]
    live: NDArray[np.bool_]
    score: NDArray[np.float32]
    """Each is [T, G, S], and the last two are as in `Status`."""
    turn: NDArray[np.int32]
    """[T, G]"""


class Unroller(Protocol):
    """Plays for some numbered players, of whom one is watched."""

    def can_play(self, batch: Batch, players: NDArray[np.int32], turns: int) -> bool:
        """Say whether it can move for these players, and no game will meet a turn limit."""

    def play(
        self,
        batch: Batch,
        seating: NDArray[np.int32],
        playing: NDArray[np.bool_],
        chance: Chance,
        threads: int,
    ) -> tuple[Decisions, History]:
        """Play on, and keep the [G, S] `seating` and the [G] `playing` up to date.

        A game is `playing` until the watched player is out. Then the next turn starts a new one.
        The number of threads changes no result.
        """
