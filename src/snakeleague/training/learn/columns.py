"""Named tuples of arrays, whose rows belong together."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from snakeleague.games import Indices
from snakeleague.jit import kernel
from snakeleague.jit.records import Array

Columns = TypeVar("Columns", bound=tuple[Any, ...])


def joined(parts: Sequence[Columns]) -> Columns:
    return type(parts[0])(*map(np.concatenate, zip(*parts, strict=True)))


def taken(columns: Columns, rows: Indices | slice) -> Columns:
    if isinstance(rows, slice):
        return type(columns)(*(column[rows] for column in columns))
    return type(columns)(*(column.take(rows, 0) for column in columns))


@kernel
def _narrow(table: Array, kept: Array, out: Array) -> None:
    for row in range(len(table)):
        for index in range(len(kept)):
            out[row, index] = table[row, kept[index]]


def narrowed(table: Array, kept: Indices) -> Array:
    """Return `table[:, kept]`, which takes NumPy three times as long."""
    _narrow(table, kept.astype(np.uint32), out := np.empty((len(table), len(kept)), table.dtype))
    return out
