"""Named fields for compiled code: a class's annotations become a NumPy record type."""

from typing import Annotated, Any, get_type_hints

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


@extending.intrinsic  # type: ignore[untyped-decorator]
def _copy(_typing: Any, target: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, _call: Any, args: Any) -> None:
        cgutils.raw_memcpy(builder, *args, context.get_constant(types.intp, target.size), 1)

    return (types.none(target, source), emit) if target == source else None


@inline
def copy_record(target: Any, source: Any) -> None:
    """Numba's own assignment treats a record as thousands of separate bytes."""
    _copy(target, source)
