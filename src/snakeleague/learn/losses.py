"""The network in JAX, and the losses of REINFORCE, A2C, PPO and training on search."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp

from snakeleague.games import Encoding
from snakeleague.learn.replay import Verdicts
from snakeleague.learn.settings import Learning
from snakeleague.learn.targets import Samples
from snakeleague.model import Shape, conv

Parameters = Mapping[str, jax.Array]


class Dials(NamedTuple):
    """The settings that follow a schedule, at one moment."""

    learning_rate: float
    entropy_weight: float
    epsilon: float


Parts = tuple[jax.Array, dict[str, jax.Array]]
Loss = Callable[[jax.Array, Any, jax.Array, Learning, Dials], Parts]


def _convolve(x: jax.Array, weight: jax.Array) -> jax.Array:
    layout = ("NHWC", "HWIO", "NHWC")
    return jax.lax.conv_general_dilated(x, weight, (1, 1), "SAME", dimension_numbers=layout)


def forward(
    weights: Parameters, shape: Shape, encoding: Encoding, features: jax.Array
) -> jax.Array:
    """[N, actions + estimates]: `Network.forward`, in a form that has a gradient."""
    x = features.astype(jnp.float32) * encoding.scale
    if shape.kind == "cnn":
        planes = x.reshape(-1, *encoding.shape)
        x = conv.trunk(weights, shape.blocks, planes, _convolve, jax.nn.relu)
    for name in shape.dense_layers:
        x = x @ weights[f"{name}.weight"] + weights[f"{name}.bias"]
        x = x if name == "head" else jax.nn.relu(x)
    return x


def _policy(outputs: jax.Array, allowed: Any) -> tuple[jax.Array, jax.Array]:
    """Each action's log-probability, and their entropy."""
    log_policy = jax.nn.log_softmax(jnp.where(allowed, outputs[:, :-1], -1e9))
    return log_policy, -jnp.sum(jnp.exp(log_policy) * log_policy, 1)


def loss(
    outputs: jax.Array, samples: Samples, share: jax.Array, learning: Learning, dials: Dials
) -> Parts:
    """The loss and its parts. `share` is each sample's weight in a mean, and 0 for padding."""
    log_policy, entropy = _policy(outputs, samples.allowed)

    # The action came from the policy mixed with epsilon, so that mixture is what we
    # differentiate. It weights the usual gradient by the chance that the policy chose the action.
    played = jax.nn.one_hot(samples.action, log_policy.shape[1])
    log_chance = jnp.logaddexp(
        jnp.log1p(-dials.epsilon) + jnp.sum(played * log_policy, 1),
        jnp.log(dials.epsilon / jnp.sum(samples.allowed, 1)),
    )
    log_ratio = log_chance - samples.log_chance
    if learning.algorithm == "ppo":
        ratio = jnp.exp(log_ratio)
        clipped = jnp.clip(ratio, 1 - learning.clip, 1 + learning.clip)
        gain = jnp.minimum(ratio * samples.advantage, clipped * samples.advantage)
    else:
        gain = log_chance * samples.advantage

    parts = {
        "policy_loss": -share @ gain,
        "value_loss": share @ (outputs[:, -1] - samples.value) ** 2 * learning.has_critic,
        "entropy": share @ entropy,
        "kl": share @ (jnp.expm1(log_ratio) - log_ratio),
        "clip_fraction": share @ (abs(jnp.expm1(log_ratio)) > learning.clip),
    }
    total = parts["policy_loss"] + learning.value_weight * parts["value_loss"]
    return total - dials.entropy_weight * parts["entropy"], parts


def outcome_loss(logits: jax.Array, targets: jax.Array, share: jax.Array) -> jax.Array:
    """Cross-entropy of the predicted outcomes."""
    return -share @ jnp.sum(targets * jax.nn.log_softmax(logits), 1)


def search_loss(
    outputs: jax.Array, verdicts: Verdicts, share: jax.Array, learning: Learning, _: Dials
) -> Parts:
    """Cross-entropy to the search's policy, and squared error to its value."""
    log_policy, entropy = _policy(outputs, verdicts.allowed)
    target = verdicts.policy
    parts = {
        "policy_loss": -share @ jnp.sum(target * log_policy, 1),
        "value_loss": share @ (outputs[:, -1] - verdicts.value) ** 2,
        "entropy": share @ entropy,
        "kl": share @ jnp.sum(jax.scipy.special.xlogy(target, target) - target * log_policy, 1),
    }
    return parts["policy_loss"] + learning.value_weight * parts["value_loss"], parts
