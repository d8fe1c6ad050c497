"""A short vector as a value in compiled code.

LLVM maps these to the processor's widest registers, whichever it has. Bitboards and the
network's inner loop are built on them. Nothing here can be called from plain Python.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol, Self, TypeVar, cast

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from snakeleague.jit.records import Array

Function = TypeVar("Function", bound=Callable[..., Any])

FLOAT_LANES = 64
_LANES = {types.int8: 16, types.uint16: 16, types.uint32: 32}
_LANES |= {types.int32: FLOAT_LANES, types.float32: FLOAT_LANES}
_INDEX = ir.IntType(32)
_WORD = ir.IntType(64)


class Vector(Protocol):
    """The operators of a vector. They work lane by lane."""

    def __and__(self, other: Self) -> Self: ...
    def __or__(self, other: Self) -> Self: ...
    def __invert__(self) -> Self: ...
    def __lshift__(self, other: Self) -> Self: ...
    def __rshift__(self, other: Self) -> Self: ...
    def __add__(self, other: Self) -> Self: ...
    def __mul__(self, other: Self) -> Self: ...


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(name=f"Vector({element})")


class _VectorModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: VectorType) -> None:
        element = manager.lookup(vector.element).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, _LANES[vector.element]))


extending.register_model(VectorType)(_VectorModel)


def _operator(function: Any, emit: Callable[..., Any], operands: int = 2) -> None:
    def binary(left: Any, right: Any) -> Any:
        return left if isinstance(left, VectorType) and left == right else None

    def unary(value: Any) -> Any:
        return binary(value, value)

    extending.type_callable(function)(lambda _: binary if operands == 2 else unary)
    extending.lower_builtin(function, *[VectorType] * operands)(
        lambda _context, builder, _signature, args: emit(builder, *args)
    )


for _function in (operator.and_, operator.iand):
    _operator(_function, ir.IRBuilder.and_)
for _function in (operator.or_, operator.ior):
    _operator(_function, ir.IRBuilder.or_)
_operator(operator.lshift, ir.IRBuilder.shl)
_operator(operator.rshift, ir.IRBuilder.lshr)
_operator(operator.invert, lambda b, v: b.xor(v, ir.Constant(v.type, [-1] * v.type.count)), 1)
_operator(operator.add, lambda builder, a, b: builder.fadd(a, b, flags=["contract"]))
_operator(operator.mul, lambda builder, a, b: builder.fmul(a, b, flags=["contract"]))


def primitive(
    signature: Callable[..., Any], emit: Callable[..., Any]
) -> Callable[[Function], Function]:
    """Give a declared function its machine code.

    `signature` maps the argument types to the result's type, followed by the types that the
    arguments are converted to. `emit` gets an IR builder and the arguments.
    """

    def register(declared: Function) -> Function:
        def lower(context: Any, builder: Any, typed: Any, args: Any) -> Any:
            values = [
                context.make_array(wanted)(context, builder, value).data
                if isinstance(wanted, types.Array)
                else context.cast(builder, value, given, wanted)
                for value, given, wanted in zip(
                    args, typed.args, signature(*typed.args)[1:], strict=True
                )
            ]
            result = emit(builder, *values)
            return context.get_dummy_value() if typed.return_type == types.none else result

        def typer(*args: Any) -> Any:
            return signature(*args)[0]

        typer.__wrapped__ = declared  # type: ignore[attr-defined]
        extending.type_callable(declared)(lambda _: typer)
        extending.lower_builtin(declared, types.VarArg(types.Any))(lower)
        return declared

    return cast(Callable[[Function], Function], register)


def call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


def indices(values: Any) -> Any:
    return ir.Constant(ir.VectorType(_INDEX, len(values)), list(values))


def _emit_load(builder: Any, data: Any, start: Any) -> Any:
    element = data.type.pointee
    vector = ir.VectorType(element, max(getattr(element, "width", FLOAT_LANES), 16))
    return builder.load(builder.bitcast(builder.gep(data, [start]), vector.as_pointer()), align=1)


def _emit_store(builder: Any, data: Any, start: Any, vector: Any) -> None:
    target = builder.bitcast(builder.gep(data, [start]), vector.type.as_pointer())
    builder.store(vector, target, align=1)


def _emit_splat(builder: Any, like: Any, value: Any) -> Any:
    first = builder.insert_element(ir.Constant(like.type, None), value, _INDEX(0))
    return builder.shuffle_vector(first, first, indices([0] * like.type.count))


def _emit_only(builder: Any, vector: Any, index: Any) -> Any:
    numbers = ir.Constant(vector.type, list(range(vector.type.count)))
    wanted = builder.icmp_unsigned("==", numbers, _emit_splat(builder, vector, index))
    return builder.select(wanted, vector, ir.Constant(vector.type, None))


def _emit_slide(builder: Any, vector: Any, by: int) -> Any:
    count = vector.type.count
    sources = [lane - by if 0 <= lane - by < count else count for lane in range(count)]
    return builder.shuffle_vector(vector, ir.Constant(vector.type, None), indices(sources))


def _emit_count(builder: Any, vector: Any) -> Any:
    count = vector.type.count * vector.type.element.width // 64
    words = builder.bitcast(vector, ir.VectorType(_WORD, count))
    counts = call(builder, f"llvm.ctpop.v{count}i64", words.type, words)
    return call(builder, f"llvm.vector.reduce.add.v{count}i64", _WORD, counts)


def _emit_any(builder: Any, vector: Any) -> Any:
    whole = ir.IntType(vector.type.count * vector.type.element.width)
    return builder.icmp_unsigned("!=", builder.bitcast(vector, whole), whole(0))


def _emit_nonzero(builder: Any, vector: Any) -> Any:
    whole = isinstance(vector.type.element, ir.IntType)
    lanes = (builder.icmp_unsigned if whole else builder.fcmp_unordered)(
        "!=", vector, vector.type(None)
    )
    return builder.zext(builder.bitcast(lanes, ir.IntType(vector.type.count)), _WORD)


@primitive(lambda array, _: (VectorType(array.dtype), array, types.intp), _emit_load)
def load(array: Array, start: int) -> Vector:
    """Read 16 int8 or uint16, 32 uint32 or 64 float32 from a contiguous array."""
    raise NotImplementedError


@primitive(lambda array, _, vector: (types.none, array, types.intp, vector), _emit_store)
def store(array: Array, start: int, vector: Vector) -> None:
    """Write a vector into a contiguous array."""
    raise NotImplementedError


@primitive(lambda like, _: (like, like, like.element), _emit_splat)
def splat(like: Vector, value: float) -> Vector:
    """A vector of the same type as `like` with `value` in every lane."""
    raise NotImplementedError


@primitive(lambda v, _: (v.element, v, types.intp), ir.IRBuilder.extract_element)
def lane(vector: Vector, index: int) -> int:
    """The value in one lane."""
    raise NotImplementedError


@primitive(lambda v, _: (v, v, v.element), _emit_only)
def only_lane(vector: Vector, index: int) -> Vector:
    """Zero every lane but one."""
    raise NotImplementedError


@primitive(lambda v: (v, v), lambda builder, vector: _emit_slide(builder, vector, 1))
def slide_up(vector: Vector) -> Vector:
    """Move each value to the next lane."""
    raise NotImplementedError


@primitive(lambda v: (v, v), lambda builder, vector: _emit_slide(builder, vector, -1))
def slide_down(vector: Vector) -> Vector:
    """Move each value to the previous lane."""
    raise NotImplementedError


@primitive(lambda v, _: (v, v, v), lambda b, x, y: b.select(b.icmp_signed("<", x, y), x, y))
def smaller(one: Vector, other: Vector) -> Vector:
    """The lesser of two signed integers in each lane."""
    raise NotImplementedError


@primitive(lambda v, _: (v, v, v), lambda b, x, y: b.select(b.icmp_signed(">", x, y), x, y))
def larger(one: Vector, other: Vector) -> Vector:
    """The greater of two signed integers in each lane."""
    raise NotImplementedError


@primitive(lambda v: (types.int64, v), _emit_count)
def count_bits(vector: Vector) -> int:
    """How many bits are set."""
    raise NotImplementedError


@primitive(lambda v: (types.boolean, v), _emit_any)
def any_bit(vector: Vector) -> bool:
    """Whether any bit is set."""
    raise NotImplementedError


@primitive(lambda v: (types.int64, v), _emit_nonzero)
def nonzero_lanes(vector: Vector) -> int:
    """A word with bit i set where lane i is not zero."""
    raise NotImplementedError


@primitive(lambda _: (types.int64, types.int64), lambda b, word: b.cttz(word, cgutils.true_bit))
def lowest_bit(word: int) -> int:
    """The position of the lowest set bit of a word that is not zero."""
    raise NotImplementedError
