"""The atomic operations that threads need to share a search tree."""

from typing import Any

from numba import extending, types
from numba.core import cgutils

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


@extending.intrinsic  # type: ignore[untyped-decorator]
def _add_float(_typing: Any, cells: Any, _amount: Any) -> Any:
    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        data = context.make_array(call.args[0])(context, builder, args[0]).data
        return builder.atomic_rmw("fadd", data, args[1], "monotonic")

    return types.float32(cells, types.float32), emit


@extending.intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def increment(_typing: Any, record: Any, field: Any) -> Any:
    """Add 1 to the int32 field with this name, and return its new value."""

    def emit(context: Any, builder: Any, _call: Any, args: Any) -> Any:
        one, offset = context.get_constant(types.int32, 1), record.offset(field.literal_value)
        cell = cgutils.get_record_member(builder, args[0], offset, one.type)
        return builder.add(builder.atomic_rmw("add", cell, one, "monotonic"), one)

    return types.int32(record, field), emit


@inline
def add_float(cells: Array, index: int, amount: float) -> None:
    """Add to one item of a contiguous array of float32."""
    _add_float(cells[index:], amount)


@inline
def fetch_add(counter: Array, amount: int) -> int:
    """Add to an array of one int64, and return what it held. No write is moved across this."""
    return int(_add(counter, amount))


@inline
def compare_and_swap(cell: Array, expected: int, new: int) -> bool:
    """Write to an array of one int32 if it holds `expected`. No write is moved across this."""
    return bool(_swap(cell, expected, new))
