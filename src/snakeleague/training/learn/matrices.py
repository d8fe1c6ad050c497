"""The two pieces of a gradient step that take most of its time, in forms that a CPU does faster."""

import functools
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp

_NEWTON_SCHULZ, _STEPS = (3.4445, -4.7750, 2.0315), 4
_apart: Callable[[jax.Array], jax.Array] = jax.lax.optimization_barrier


def _transposed(matrix: jax.Array) -> jax.Array:
    """Make a transposed copy. XLA would fold `.T` into a product, which is then half as fast."""
    return _apart(_apart(matrix).T)


@jax.custom_vjp
def product(x: jax.Array, weight: jax.Array) -> jax.Array:
    """Return `x @ weight`, with the usual gradient."""
    return x @ weight


def _product_backwards(factors: Any, gradient: jax.Array) -> tuple[jax.Array, jax.Array]:
    x, weight = factors
    return gradient @ weight.T, _transposed(_transposed(gradient) @ x)


product.defvjp(lambda x, weight: (x @ weight, (x, weight)), _product_backwards)


def orthogonalised(matrix: jax.Array) -> jax.Array:
    """Bring the singular values of a matrix with norm 1 near to 1, by Muon's Newton-Schulz steps.

    Each step multiplies the matrix by a polynomial of its Gram matrix. That is the smaller of the
    two, so the steps are taken on it, and the matrix itself is multiplied only once.
    """
    rows, columns = matrix.shape
    if rows < columns:
        return orthogonalised(matrix.T).T
    with jax.default_matmul_precision("highest"):  # A GPU would round more than this can bear.
        (a, b, c), gram, factors = _NEWTON_SCHULZ, _transposed(matrix) @ matrix, []
        for _ in range(_STEPS):
            factors.append(factor := a * jnp.eye(columns) + b * gram + c * (gram @ gram))
            gram = factor @ gram @ factor
        return matrix @ functools.reduce(jnp.matmul, factors)
