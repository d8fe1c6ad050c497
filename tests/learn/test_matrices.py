import jax
import numpy as np
import optax
import pytest

from snakeleague.training.learn.matrices import orthogonalised, product


def test_the_product_has_the_usual_gradient():
    x, weight = np.random.default_rng(0).normal(size=(2, 5, 5)).astype(np.float32)

    def gradient(multiply):
        return jax.jit(jax.grad(lambda x, w: (multiply(x, w) ** 3).sum(), (0, 1)))(x, weight)

    np.testing.assert_allclose(gradient(product), gradient(jax.numpy.matmul), 1e-4, 1e-4)


@pytest.mark.parametrize(("rows", "rank", "columns"), [(60, 16, 16), (6, 1, 16)])
def test_the_steps_on_the_gram_matrix_are_those_of_optax(rows, rank, columns):
    rng = np.random.default_rng(0)
    matrix = np.float32(rng.normal(size=(rows, rank)) @ rng.normal(size=(rank, columns)))
    axes = optax.contrib.MuonDimensionNumbers()
    muon = optax.contrib.scale_by_muon(ns_steps=4, weight_dimension_numbers=axes)
    theirs, _ = jax.jit(muon.update)(matrix, muon.init(matrix))
    ours = jax.jit(orthogonalised)(matrix / np.linalg.norm(matrix))
    np.testing.assert_allclose(ours, theirs, atol=1e-3)
