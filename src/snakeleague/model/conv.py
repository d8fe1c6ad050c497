"""The residual convolutional trunk, written once for NumPy and JAX."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

SQUEEZED = 4
"""Channels left for the dense layers."""
_CHUNK = 128


def layers(planes: int, channels: int, blocks: int) -> dict[str, tuple[int, ...]]:
    """Each convolution's name and its weight's shape: (height, width, inputs, outputs)."""
    inner = {f"block{n}{half}": (3, 3, channels, channels) for n in range(blocks) for half in "ab"}
    return {"stem": (3, 3, planes, channels), **inner, "squeeze": (1, 1, channels, SQUEEZED)}


def trunk(
    weights: Mapping[str, Any],
    blocks: int,
    planes: Any,
    convolve: Callable[[Any, Any], Any],
    relu: Callable[[Any], Any],
) -> Any:
    """[N, planes, height, width] to [N, features]. `convolve` works with channels last."""

    def layer(name: str, x: Any) -> Any:
        return convolve(x, weights[f"{name}.weight"]) + weights[f"{name}.bias"]

    x = relu(layer("stem", planes.transpose(0, 2, 3, 1)))
    for n in range(blocks):
        x = relu(x + layer(f"block{n}b", relu(layer(f"block{n}a", x))))
    return relu(layer("squeeze", x)).reshape(len(x), -1)


def _convolve(x: NDArray[np.float32], weight: NDArray[np.float32]) -> NDArray[np.float32]:
    side = len(weight)
    margin = (side // 2, side // 2)
    padded = np.pad(x, ((0, 0), margin, margin, (0, 0)))
    patches = sliding_window_view(padded, (side, side), (1, 2))
    return np.tensordot(patches.transpose(0, 1, 2, 4, 5, 3), weight, 3)


def forward(weights: Mapping[str, Any], blocks: int, planes: NDArray[Any]) -> NDArray[np.float32]:
    """The trunk in NumPy, a few positions at a time to bound its memory."""
    chunks = np.array_split(planes, -(-len(planes) // _CHUNK))
    return np.concatenate(
        [trunk(weights, blocks, chunk, _convolve, lambda x: np.maximum(x, 0)) for chunk in chunks]
    )
