"""The encoders that have one size on every board, for compiled code that works with any of them."""

from typing import Any

from numba.extending import overload
from numba.np.numpy_support import as_dtype

from snakeleague.battlesnake.encoders import COMPILED
from snakeleague.jit import OPTIONS
from snakeleague.jit.records import Array


def encode(states: Array, notes: Array, rows: Array, features: Array, moves: Array) -> None:
    """The `encode` of that encoder whose record type `features` has."""
    raise NotImplementedError


@overload(encode, jit_options=OPTIONS, strict=False)  # type: ignore[untyped-decorator]
def _encode(states: Any, notes: Any, rows: Any, features: Any, moves: Any) -> Any:
    size = as_dtype(features.dtype).itemsize
    (own,) = (each.kernel for each in COMPILED.values() if each.features.itemsize == size)
    return lambda states, notes, rows, features, moves: own(states, notes, rows, features, moves)
