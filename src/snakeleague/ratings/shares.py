"""How often something happens in the turns of many games, with its error."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from snakeleague.ratings.elo import Z95, Floats

_FEWEST = 10
"""Cases, below which nothing is measured."""


class Share(NamedTuple):
    """A ratio of sums over games. Turns of one game are alike, so its error is judged by game."""

    value: float
    pulls: Floats
    """[games] how far each game moves the value."""

    @classmethod
    def of(cls, hits: NDArray[Any], cases: NDArray[Any], copies: NDArray[Any] | int = 1) -> Self:
        """A game that was played `copies` times over is one observation."""
        total = cases.sum() if (cases / copies).sum() >= _FEWEST else np.nan
        pulls = (hits - hits.sum() / total * cases) / total
        return cls(float(hits.sum() / total), pulls * np.sqrt(copies))

    def minus(self, other: Self) -> Self:
        return type(self)(self.value - other.value, self.pulls - other.pulls)

    @property
    def margin(self) -> float:
        return Z95 * float(np.linalg.norm(self.pulls))
