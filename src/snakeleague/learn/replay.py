"""The latest of a search's verdicts, kept so that each is learned from several times."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from snakeleague.games.protocol import Indices, Mirror

_SHARPNESS, _CORRECTION = 0.6, 0.5
"""A chance is priority ** sharpness. A weight of chance ** -1 would undo the bias wholly."""


class Verdicts(NamedTuple):
    """N positions with A actions, and what the search made of them."""

    features: NDArray[Any]
    """[N, features]"""
    allowed: NDArray[np.bool_]
    """[N, A]"""
    policy: NDArray[np.float32]
    """[N, A] the search's chances."""
    value: NDArray[np.float32]
    """[N] a blend of its later values and of how the game ended."""
    outcome: NDArray[np.float32]
    """[N, outcomes] as in `Samples`."""
    weight: NDArray[np.float32]
    """[N] in the loss."""

    def half_mirrored(self, mirror: Mirror, rng: np.random.Generator) -> Self:
        """A random half of them is replaced by its mirror image."""
        rows = np.flatnonzero(rng.random(len(self.value)) < 0.5)
        features, allowed, policy = self.features.copy(), self.allowed.copy(), self.policy.copy()
        features[rows] = features[rows].take(mirror.order, 1) * mirror.sign
        for per_action in allowed, policy:
            per_action[rows] = per_action[rows].take(mirror.actions, 1)
        return self._replace(features=features, allowed=allowed, policy=policy)


class Replay:
    """A ring of verdicts, in which each new one takes the place of the oldest."""

    def __init__(self, capacity: int) -> None:
        self._capacity, self._added = capacity, 0
        self._columns: dict[str, NDArray[Any]] = {}
        self.priority = np.ones(capacity, np.float32)
        """Of each row. With all alike, sampling is uniform."""

    def __len__(self) -> int:
        return min(self._added, self._capacity)

    def add(self, verdicts: Verdicts) -> Indices:
        """Store them, and return their rows."""
        count = len(verdicts.value)
        rows = (self._added + np.arange(count)[-self._capacity :]) % self._capacity
        for name, new in verdicts._asdict().items():
            if name not in self._columns:
                self._columns[name] = np.zeros((self._capacity, *new.shape[1:]), new.dtype)
            self._columns[name][rows] = new[-self._capacity :]
        self._added += count
        return rows

    def take(self, rows: Indices) -> Verdicts:
        return Verdicts(**{name: column.take(rows, 0) for name, column in self._columns.items()})

    def draw(self, count: int, rng: np.random.Generator) -> tuple[Indices, Verdicts]:
        """Rows by their priority, and their verdicts, weighted to offset part of that bias."""
        chances = self.priority[: len(self)].astype(np.float64) ** _SHARPNESS
        rows = rng.choice(len(self), count, p=chances / chances.sum())
        weight = chances[rows] ** -_CORRECTION
        return rows, self.take(rows)._replace(weight=(weight / weight.mean()).astype(np.float32))

    def arrays(self) -> dict[str, NDArray[Any]]:
        columns = self._columns | {"priority": self.priority}
        filled = {f"replay/{name}": column[: len(self)] for name, column in columns.items()}
        return filled | {"replay/added": np.array([self._added])}

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        # Version 1 of a run folder has no outcomes.
        arrays = {"replay/outcome": np.zeros((len(arrays["replay/value"]), 0), "f4"), **arrays}
        rows = self.add(Verdicts._make(arrays[f"replay/{name}"] for name in Verdicts._fields))
        self.priority[rows], self._added = arrays["replay/priority"], int(arrays["replay/added"][0])
