"""The atomic operations that threads need to share a search tree."""

from typing import Any

from numba import extending, types

from snakeleague.jit import inline
from snakeleague.jit.records import Array


@extending.intrinsic  # type: ignore[untyped-decorator]
def _add(_typing: Any, counter: Any, _amount: Any) -> Any:
    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        data = context.make_array(call.args[0])(context, builder, args[0]).data
        return builder.atomic_rmw("add", data, args[1], "seq_cst")

    return types.int64(counter, types.int64), emit


@extending.intrinsic  # type: ignore[untyped-decorator]
def _swap(_typing: Any, cell: Any, _expected: Any, _new: Any) -> Any:
    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        data = context.make_array(call.args[0])(context, builder, args[0]).data
        return builder.extract_value(builder.cmpxchg(data, args[1], args[2], "seq_cst"), 1)

    return types.boolean(cell, types.int32, types.int32), emit


@inline
def fetch_add(counter: Array, amount: int) -> int:
    """Add to an array of one int64, and return what it held. No write is moved across this."""
    return int(_add(counter, amount))


@inline
def compare_and_swap(cell: Array, expected: int, new: int) -> bool:
    """Write to an array of one int32 if it holds `expected`. No write is moved across this."""
    return bool(_swap(cell, expected, new))
