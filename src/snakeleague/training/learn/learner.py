"""A network under training, and its optimiser."""

import dataclasses
import functools
from collections.abc import Callable, Mapping
from fnmatch import fnmatch
from typing import Any, NamedTuple

import jax
import numpy as np
import optax
from numpy.typing import NDArray

from snakeleague.errors import SnakeleagueError
from snakeleague.games import Encoding
from snakeleague.model import Network, Shape
from snakeleague.model.trunks import Trunk
from snakeleague.training.learn import device
from snakeleague.training.learn.columns import narrowed, taken
from snakeleague.training.learn.forward import Parameters, forward
from snakeleague.training.learn.losses import Loss, Prediction, diagnostics, outcome_loss
from snakeleague.training.learn.matrices import orthogonalised
from snakeleague.training.learn.settings import LearnSettings, Scheduled

_MUON_RATE = 10
"""Times Adam's. A step of Muon is an orthogonal matrix, whose entries are much smaller."""


class _Minibatch(NamedTuple):
    samples: Any
    rows: NDArray[np.intp] | None = None
    """Those that count, if not all."""
    inputs: NDArray[np.intp] | None = None
    """The features that are given, if not all."""


def _optimizer(learning: LearnSettings) -> Any:
    """AdamW, or Muon with it, up to the learning rate, which follows a schedule."""
    limit, decay = learning.max_gradient_norm, optax.add_decayed_weights(learning.weight_decay)
    clip = optax.clip_by_global_norm(limit) if limit else optax.identity()
    adam = optax.scale_by_adam(eps=learning.adam_epsilon)
    if learning.optimizer == "adam":
        return optax.chain(clip, adam, decay)
    axes = functools.partial(jax.tree.map, lambda _: optax.contrib.MuonDimensionNumbers())
    momentum = optax.contrib.scale_by_muon(ns_steps=0, beta=0.9, weight_dimension_numbers=axes)
    orthogonal = optax.stateless_with_tree_map(lambda update, _: orthogonalised(update))
    muon = optax.chain(momentum, orthogonal, decay, optax.scale(_MUON_RATE))

    def labels(weights: Parameters) -> dict[str, str]:
        return {name: "muon" if fnmatch(name, "dense*.weight") else "adam" for name in weights}

    return optax.chain(
        clip, optax.partition({"muon": muon, "adam": optax.chain(adam, decay)}, labels)
    )


@functools.lru_cache(8)
def _gradient_step(
    shape: Shape, encoding: Encoding, trunk: Trunk | None, learning: LearnSettings, loss: Loss
) -> Callable[..., Any]:
    first = f"{shape.dense_layers[0]}.weight"

    def step(state: Any, minibatch: _Minibatch, count: int, scheduled: Scheduled) -> Any:
        samples, rows, inputs = minibatch
        if rows is not None:
            samples = jax.tree.map(lambda column: column[rows], samples)

        def objective(weights: Parameters) -> Any:
            if inputs is not None:
                weights = {**weights, first: weights[first][inputs]}
            outputs = forward(weights, shape, encoding, trunk, samples.features)
            outputs, outcomes = jax.numpy.split(outputs, [encoding.actions + 1], 1)
            share = (jax.numpy.arange(len(outputs)) < count) * samples.weight
            share /= share.sum()
            prediction = Prediction.of(outputs, samples.allowed, scheduled.epsilon)
            policy_loss, value_loss = loss(prediction, samples, learning)
            parts = {"policy_loss": policy_loss, "value_loss": value_loss}
            parts |= {"entropy": prediction.entropy} | diagnostics(prediction, samples, learning)
            means = {name: share @ part for name, part in parts.items()}
            total = means["policy_loss"] + learning.value_weight * means["value_loss"]
            total -= scheduled.entropy_weight * means["entropy"]
            if hasattr(samples, "outcome") and samples.outcome.size:
                total += learning.outcome_weight * (share @ outcome_loss(outcomes, samples.outcome))
            return total, means

        weights, moments = state
        gradient, parts = jax.grad(objective, has_aux=True)(weights)
        direction, moments = _optimizer(learning).update(gradient, moments, weights)
        weights = jax.tree.map(lambda w, d: w - scheduled.learning_rate * d, weights, direction)
        return (weights, moments), parts

    return jax.jit(step, donate_argnums=0)


def _inputs_in_use(features: NDArray[Any]) -> NDArray[np.intp]:
    """The features that are not zero throughout, and others up to a multiple of 64.

    Leaving out the rest changes no gradient. In a duel it saves a third of the first layer.
    """
    unused = (features.max(0) == 0) & (features.min(0) == 0)
    count = -(-np.count_nonzero(~unused) // 64) * 64
    return np.sort(unused.argsort(kind="stable")[:count])


def _minibatches(samples: Any, dense: bool) -> Callable[[NDArray[np.intp]], _Minibatch]:
    """How to get some rows. A GPU is sent all samples at once, and picks the rows itself."""
    if device.accelerated():
        resident = jax.device_put(jax.tree.map(device.padded, samples))
        return functools.partial(_Minibatch, resident)
    inputs = _inputs_in_use(samples.features) if dense else None

    def take(rows: NDArray[np.intp]) -> _Minibatch:
        part = taken(samples, rows)
        if inputs is not None:
            part = part._replace(features=narrowed(part.features, inputs))
        return _Minibatch(part, inputs=inputs)

    return take


class Learner:
    """`network` is replaced after each update; the one before it stays as it was."""

    def __init__(self, network: Network, learning: LearnSettings, loss: Loss) -> None:
        self.network, self.learning = network, learning
        weights = {name: jax.numpy.array(array) for name, array in network.weights.items()}
        self._state = weights, _optimizer(learning).init(weights)
        terms: tuple[Any, ...] = network.shape, network.encoding, network.trunk, learning, loss
        self._step = _gradient_step(*terms)

    def update(
        self, samples: Any, scheduled: Scheduled, rng: np.random.Generator
    ) -> dict[str, float]:
        """Fit the samples in shuffled minibatches, and return the mean of each part of the loss.

        They are columns of the kind that the loss takes, with `features`, `allowed` and `weight`.
        """
        count = len(samples.weight)
        most = device.padded_size(count)
        size = min(self.learning.minibatch or most, most)
        take = _minibatches(samples, dense=not self.network.trunk)
        history: list[dict[str, Any]] = []
        epochs = (rng.permutation(count) for _ in range(self.learning.epochs))
        for rows in (part for each in epochs for part in np.array_split(each, -(-count // size))):
            minibatch = take(np.resize(rows, size))
            self._state, parts = self._step(self._state, minibatch, len(rows), scheduled)
            history.append(parts)
            if self.learning.max_kl and parts["kl"] > self.learning.max_kl:
                break
        history = jax.device_get(history)
        means = {name: float(np.mean([parts[name] for parts in history])) for name in history[0]}
        network = self._frozen()
        numbers = [np.array([*means.values()]), *network.weights.values()]
        if not all(np.isfinite(array).all() for array in numbers):
            raise SnakeleagueError(
                "the loss is no longer a number (NaN or infinite), so training has stopped and "
                "nothing of this update is saved; use a lower learning rate or smaller rewards"
            )
        self.network = network
        return means

    def _frozen(self) -> Network:
        weights = {name: np.array(array) for name, array in self._state[0].items()}
        return dataclasses.replace(self.network, weights=weights, gamma=self.learning.gamma)

    def _tree(self) -> tuple[dict[str, Any], Any]:
        leaves, structure = jax.tree.flatten_with_path(self._state)
        named = {jax.tree_util.keystr(p, simple=True, separator="/"): x for p, x in leaves}
        return named, structure

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Copy the weights and the optimiser's state."""
        return {name: np.array(leaf) for name, leaf in self._tree()[0].items()}

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        leaves, structure = self._tree()
        self._state = jax.tree.unflatten(structure, [jax.numpy.array(arrays[n]) for n in leaves])
        self.network = self._frozen()
