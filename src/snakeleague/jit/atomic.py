"""The one atomic operation that threads need to share a search tree."""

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


@inline
def fetch_add(counter: Array, amount: int) -> int:
    """Add to an array of one int64, and return what it held. No write is moved across this."""
    return int(_add(counter, amount))
