"""A random stream for each of many games, drawn from all at once."""

import numpy as np
from numpy.typing import NDArray

from snakeleague.games.protocol import Indices

_STRIDE = 0x9E3779B97F4A7C15


class Streams:
    """SplitMix64, whose state is one number. So a game's chance follows from its own seed."""

    def __init__(self, count: int, rng: np.random.Generator) -> None:
        self._states = rng.integers(2**64, size=count, dtype=np.uint64)

    def seed(self, game: int, seed: int) -> None:
        self._states[game] = np.random.SeedSequence(seed).generate_state(1, np.uint64)[0]

    def bits(self, games: Indices, count: int) -> NDArray[np.uint64]:
        """[games, count]"""
        bits = self._states[games, None] + np.arange(1, count + 1, dtype=np.uint64) * _STRIDE
        self._states[games] = bits[:, -1]
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB
        return np.asarray(bits ^ bits >> 31, np.uint64)

    def uniform(self, games: Indices, count: int) -> NDArray[np.float64]:
        """[games, count] in [0, 1)."""
        return (self.bits(games, count) >> 11) * 2.0**-53
