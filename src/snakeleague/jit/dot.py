"""Dot products of bytes, for quantised networks. Every processor gives the same results.

A vector here has 64 lanes, one for each output of a layer. Nothing can be called from plain Python.
"""

import functools
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core.registry import cpu_target

from snakeleague.jit.records import Array
from snakeleague.jit.simd import FLOAT_LANES, Vector, VectorType, call, indices, primitive

QUAD = 4
"""So many inputs are multiplied at once."""
_SUMS, _FLOATS = VectorType(types.int32), VectorType(types.float32)
_SUM_OF_BYTES = """
declare i32 @llvm.vector.reduce.add.v16i32(<16 x i32>)
define i32 @sum(<16 x i8> %bytes) {
    %words = sext <16 x i8> %bytes to <16 x i32>
    %sum = call i32 @llvm.vector.reduce.add.v16i32(<16 x i32> %words)
    ret i32 %sum
}
"""


def _vector(bits: int, lanes: int) -> Any:
    return ir.VectorType(ir.IntType(bits), lanes)


def _has(feature: str) -> bool:
    return f"+{feature}" in cpu_target.target_context.codegen().magic_tuple()[2].split(",")


@functools.cache
def _has_sdot() -> bool:
    """Ask LLVM whether it would use Arm's `sdot`. A CPU's listed features need not include it."""
    triple, cpu, features = cpu_target.target_context.codegen().magic_tuple()
    machine = binding.Target.from_triple(triple).create_target_machine(cpu, features)
    return "sdot" in machine.emit_assembly(binding.parse_assembly(_SUM_OF_BYTES))


def _add_dots_to(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    """Add the dot products of the bytes by fours.

    Inputs are under 128, so they cannot saturate AVX2's sums, and Arm may read them as signed.
    """
    if _has_sdot():
        return call(builder, "llvm.aarch64.neon.sdot.v4i32.v16i8", sums.type, sums, inputs, weights)
    if _has("avx512vnni") or _has("avxvnni"):
        name = f"llvm.x86.avx512.vpdpbusd.{32 * sums.type.count}"
        words = (builder.bitcast(each, sums.type) for each in (inputs, weights))
        return call(builder, name, sums.type, sums, *words)
    if _has("avx2"):
        pairs = call(builder, "llvm.x86.avx2.pmadd.ub.sw", _vector(16, 16), inputs, weights)
        dots = call(builder, "llvm.x86.avx2.pmadd.wd", sums.type, pairs, pairs.type([1] * 16))
        return builder.add(sums, dots)
    dots = builder.mul(*(builder.sext(each, _vector(16, 32)) for each in (inputs, weights)))
    for lanes in 16, 8:
        halves = (
            builder.shuffle_vector(dots, dots, indices(range(i, 2 * lanes, 2))) for i in (0, 1)
        )
        dots = builder.add(*(builder.sext(half, _vector(256 // lanes, lanes)) for half in halves))
    return builder.add(sums, dots)


def _emit_add_dots(builder: Any, sums: Any, data: Any, start: Any, quad: Any) -> Any:
    lanes = 16 if _has("avx512vnni") else 4 if _has_sdot() else 8  # of one register
    first = builder.insert_element(_vector(32, lanes)(None), quad, quad.type(0))
    inputs = builder.shuffle_vector(first, first, indices([0] * lanes))
    inputs = builder.bitcast(inputs, _vector(8, QUAD * lanes))
    rows, parts = builder.bitcast(builder.gep(data, [start]), inputs.type.as_pointer()), []
    for part in range(FLOAT_LANES // lanes):
        own = builder.shuffle_vector(sums, sums, indices(range(part * lanes, (part + 1) * lanes)))
        weights = builder.load(builder.gep(rows, [start.type(part)]), align=1)
        parts.append(_add_dots_to(builder, own, inputs, weights))
    while len(parts) > 1:
        both = indices(range(2 * parts[0].type.count))
        parts = [builder.shuffle_vector(*parts[i : i + 2], both) for i in range(0, len(parts), 2)]
    return parts[0]


def _emit_dequantised(builder: Any, sums: Any, scales: Any, biases: Any) -> Any:
    return builder.fadd(builder.fmul(builder.sitofp(sums, scales.type), scales), biases)


def _emit_greatest(builder: Any, vector: Any) -> Any:
    words = builder.bitcast(vector, _vector(32, FLOAT_LANES))  # Positive floats order as these do.
    top = call(builder, f"llvm.vector.reduce.smax.v{FLOAT_LANES}i32", ir.IntType(32), words)
    return builder.bitcast(
        call(builder, "llvm.smax.i32", top.type, top, top.type(0)), ir.FloatType()
    )


def _emit_store_bytes(builder: Any, data: Any, start: Any, vector: Any) -> None:
    positive = builder.select(
        builder.fcmp_ordered(">", vector, vector.type(None)), vector, vector.type(None)
    )
    rounded = builder.fadd(positive, vector.type([0.5] * FLOAT_LANES))
    values = builder.trunc(
        builder.fptosi(rounded, _vector(32, FLOAT_LANES)), _vector(8, FLOAT_LANES)
    )
    builder.store(
        values, builder.bitcast(builder.gep(data, [start]), values.type.as_pointer()), align=1
    )


@primitive(lambda: (_SUMS,), lambda _: _vector(32, FLOAT_LANES)(None))
def no_sums() -> Vector:
    """Zeros of 32 bits."""
    raise NotImplementedError


@primitive(lambda _, array, *__: (_SUMS, _SUMS, array, types.intp, types.uint32), _emit_add_dots)
def add_dots(sums: Vector, weights: Array, start: int, quad: int) -> Vector:
    """Add to lane i the four bytes of `quad` times the four int8 weights from `start + 4 * i`."""
    raise NotImplementedError


@primitive(lambda *_: (_FLOATS, _SUMS, _FLOATS, _FLOATS), _emit_dequantised)
def dequantised(sums: Vector, scales: Vector, biases: Vector) -> Vector:
    """sums * scales + biases, never fused, since not every processor could."""
    raise NotImplementedError


@primitive(lambda _: (types.float32, _FLOATS), _emit_greatest)
def greatest(vector: Vector) -> float:
    """Return the greatest of the floats and 0."""
    raise NotImplementedError


@primitive(lambda array, *_: (types.none, array, types.intp, _FLOATS), _emit_store_bytes)
def store_bytes(array: Array, start: int, vector: Vector) -> None:
    """Write floats of at most 127 as rounded bytes, and negative ones as 0."""
    raise NotImplementedError
