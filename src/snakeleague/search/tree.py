"""The search of one position, which can be grown at any time and read at any time."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from snakeleague.search.node import MASKED

MAX_TREE_BYTES = 2**27
"""Of one tree. A search ends early when its tree is full."""


class Option(NamedTuple):
    """What the search has found out about one move."""

    move: int
    visits: float
    """And its prior, which breaks ties."""
    value: float


class Tree(ABC):
    """Several threads may grow it at once."""

    largest_slice: int
    """Simulations that take a millisecond or two."""

    @abstractmethod
    def grow(self, simulations: int) -> bool:
        """Run so many simulations, and say whether there is room for more."""

    @abstractmethod
    def edges(self, seat: int) -> NDArray[np.void]:
        """[A] an acting seat's `Edge`s at the root."""

    def options(self, seat: int) -> list[Option]:
        """Its moves, but for those that are masked."""
        return [
            Option(move, visits + prior, mean)
            for prior, visits, mean, move in self.edges(seat).tolist()
            if prior != MASKED
        ]

    def best(self, seat: int) -> Option:
        return max(self.options(seat), key=lambda option: option.visits)
