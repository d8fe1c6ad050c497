"""Dense layers in compiled code, one position at a time.

Most features and half of all activations are zero, and skipping them beats a matrix product.
It also makes a batch of one as fast as a large one, so many different opponents cost no more
than a single one, and a result never depends on what else was in the batch.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from snakeleague.jit import inline, kernel
from snakeleague.jit.ahead import Call
from snakeleague.jit.records import Array
from snakeleague.jit.simd import FLOAT_LANES, load, lowest_bit, nonzero_lanes, splat, store

MAX_WIDTH = 2048
"""The most units that a hidden layer may have."""


def padded(width: int) -> int:
    return -(-width // FLOAT_LANES) * FLOAT_LANES


def aligned(*parts: Array) -> Array:
    """Join arrays in one that starts on a cache line. A load across two takes twice as long."""
    length = sum(map(len, parts))
    room = np.empty(length + 64, parts[0].dtype)
    return np.concatenate(parts, out=room[-room.ctypes.data % 64 // room.itemsize :][:length])


class DenseStack(NamedTuple):
    """Layers with ReLU between them, laid out in the order in which they are read."""

    values: NDArray[np.float32]
    """For each layer and each block of 64 outputs: the bias, then one row per input."""
    widths: NDArray[np.int64]
    """The sizes of the input and of each layer's output, rounded up to whole blocks."""

    @classmethod
    def pack(cls, layers: Sequence[tuple[Array, Array]], input_scale: float) -> Self:
        """Lay the stack out from each layer's [inputs, outputs] weight and its bias."""
        widths = [padded(len(layers[0][0])), *(padded(len(bias)) for _, bias in layers)]
        parts = []
        for index, (weight, bias) in enumerate(layers):
            table = np.zeros((1 + widths[index], widths[index + 1]), np.float32)
            table[0, : len(bias)] = bias
            table[1 : 1 + len(weight), : len(bias)] = weight * (1 if index else input_scale)
            parts.append(table.reshape(len(table), -1, FLOAT_LANES).swapaxes(0, 1).ravel())
        return cls(aligned(*parts), np.array(widths, np.int64))

    def forward(self, inputs: NDArray[Any], outputs: NDArray[np.float32]) -> None:
        """Fill [N, outputs] from [N, inputs]."""
        room = max(*self.widths.tolist(), outputs.shape[1])
        work, active = np.empty((2, room), np.float32), np.empty(room, np.uint32)
        _forward(self.values, self.widths, inputs, outputs, work, active)


@inline
def _list_nonzero(x: Array, width: int, active: Array) -> int:
    count = 0
    for block in range(0, width, FLOAT_LANES):
        lanes = nonzero_lanes(load(x, block))
        while lanes:
            active[np.uint64(count)] = block + lowest_bit(lanes)
            lanes &= lanes - 1
            count += 1
    return count


@inline
def _evaluate(values: Array, widths: Array, inputs: Array, work: Array, active: Array) -> None:
    """Leave one position's outputs in `work[1]`. The rest of it, and `active`, is scratch."""
    x, y = work[0], work[1]
    for index in range(len(inputs)):
        x[index] = inputs[index]
    x[len(inputs) : widths[0]] = 0
    start = 0
    for layer in range(len(widths) - 1):
        if layer:
            for index in range(widths[layer]):
                x[index] = max(y[index], np.float32(0))
        count = _list_nonzero(x, widths[layer], active)
        for block in range(0, widths[layer + 1], FLOAT_LANES):
            total = load(values, start)
            for position in range(count):
                source = active[position]
                row = load(values, start + FLOAT_LANES * (1 + int(np.int64(source))))
                total = total + row * splat(row, x[source])
            store(y, block, total)
            start += FLOAT_LANES * (1 + widths[layer])


@kernel
def _forward(
    values: Array, widths: Array, inputs: Array, outputs: Array, work: Array, active: Array
) -> None:
    for row in range(len(inputs)):
        _evaluate(values, widths, inputs[row], work, active)
        for index in range(outputs.shape[1]):
            outputs[row, index] = work[1, index]


def sample_call() -> Call:
    """Give a call of the kernel with int8 features, to compile it ahead."""
    floats, features = np.zeros((1, 1), np.float32), np.zeros((1, 1), np.int8)
    widths, active = np.zeros(1, np.int64), np.zeros(1, np.uint32)
    return _forward, (floats[0], widths, features, floats, floats, active)
