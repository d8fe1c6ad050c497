"""The search of one position, which can be grown at any time and read at any time."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

MAX_TREE_BYTES = 2**27
"""Of one tree. A search ends early when its tree is full."""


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

    def best(self, seat: int) -> tuple[int, float]:
        """Its most visited move, the prior breaking ties, and that move's mean value."""
        edges = self.edges(seat)
        edge = edges[np.argmax(edges["visits"] + edges["prior"])]
        return int(edge["move"]), float(edge["mean"])
