"""A network in JAX, where it has a gradient. `Network.forward` computes the same without."""

from collections.abc import Mapping

import jax
import jax.numpy as jnp

from snakeleague.games import Encoding
from snakeleague.model import Shape
from snakeleague.model.trunks import Ops, Trunk
from snakeleague.training.learn.matrices import product

Parameters = Mapping[str, jax.Array]


def _convolve(x: jax.Array, weight: jax.Array) -> jax.Array:
    layout = ("NHWC", "HWIO", "NHWC")
    return jax.lax.conv_general_dilated(x, weight, (1, 1), "SAME", dimension_numbers=layout)


def forward(
    weights: Parameters, shape: Shape, encoding: Encoding, trunk: Trunk | None, features: jax.Array
) -> jax.Array:
    """Return [N, actions + estimates]: the actions' logits, the value and any outcomes."""
    ops = Ops(jnp, jax.nn.relu, _convolve, weights)
    x: jax.Array = features.astype(jnp.float32) * encoding.scale
    if trunk:
        x = trunk.forward(ops, x.reshape(-1, *encoding.shape))
    for name in shape.dense_layers:
        x = product(x, weights[f"{name}.weight"]) + weights[f"{name}.bias"]
        x = x if name == "head" else ops.relu(x)
    return x
