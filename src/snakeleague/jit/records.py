"""Named fields for compiled code: a class's annotations become a NumPy record type."""

from collections.abc import Callable
from typing import Annotated, Any, get_type_hints

import numba
import numpy as np
from numba import extending, types
from numba.core import cgutils
from numpy.typing import NDArray

from snakeleague.jit import inline

Array = NDArray[Any]
Int = Annotated[int, "i4"]
Flag = Annotated[bool, "?"]


def record_type(fields: type, **symbols: int | str) -> np.dtype[np.void]:
    """The record whose fields are those of a class, each `Annotated[..., element, *shape]`.

    An element type or a dimension may be a name, which is looked up in `symbols`.
    """
    layout: list[Any] = []
    for name, hint in get_type_hints(fields, include_extras=True).items():
        element, *shape = (symbols.get(part, part) for part in hint.__metadata__)
        layout.append((name, element, tuple(shape)))
    return np.dtype(layout, align=True)


def reader(kind_for: Callable[[np.dtype[np.void]], np.dtype[np.void]]) -> Callable[..., Any]:
    """Make a function for kernels, `read(data, like)`, that sees an array's bytes as one record.

    `kind_for` gives that record's type from the type of the record `like`. No length is checked.
    """

    @extending.intrinsic  # type: ignore[untyped-decorator]
    def read(_typing: Any, data: Any, like: Any) -> Any:
        kind = numba.from_dtype(kind_for(like.dtype))

        def emit(context: Any, builder: Any, _call: Any, args: Any) -> Any:
            start = context.make_array(data)(context, builder, args[0]).data
            return builder.bitcast(start, context.get_value_type(kind))

        return kind(data, like), emit

    return read  # type: ignore[no-any-return]


@extending.intrinsic  # type: ignore[untyped-decorator]
def _copy(_typing: Any, target: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, _call: Any, args: Any) -> None:
        cgutils.raw_memcpy(builder, *args, context.get_constant(types.intp, target.size), 1)

    return (types.none(target, source), emit) if target == source else None


@inline
def copy_record(target: Any, source: Any) -> None:
    """Numba's own assignment treats a record as thousands of separate bytes."""
    _copy(target, source)
