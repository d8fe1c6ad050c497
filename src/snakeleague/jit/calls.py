"""Calling one kernel from another by its address, so that its code is compiled only once."""

from typing import Any

import numba
from numba import extending, types

from snakeleague.jit import inline


def address_of(kernel: Any, args: tuple[Any, ...]) -> int:
    """Return where the kernel's machine code for such arguments lies, once it is compiled."""
    kernel.compile(signature := tuple(map(numba.typeof, args)))
    compiled = kernel.overloads[signature]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


@extending.intrinsic  # type: ignore[untyped-decorator]
def _call(_typing: Any, _address: Any, args: Any) -> Any:
    def emit(context: Any, builder: Any, _call: Any, values: Any) -> Any:
        convention, kinds = context.call_conv, tuple(args)
        pointer = convention.get_function_type(types.none, kinds).as_pointer()
        given = [builder.extract_value(values[1], index) for index in range(len(kinds))]
        callee = builder.inttoptr(values[0], pointer)
        status, _ = convention.call_function(builder, callee, types.none, kinds, given)
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return context.get_dummy_value()

    return types.none(types.intp, args), emit


@inline
def call_at(address: int, args: tuple[Any, ...]) -> None:
    """Call a kernel that returns nothing. `args` must have the types that `address_of` saw."""
    _call(address, args)
