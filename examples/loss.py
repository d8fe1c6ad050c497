"""Your own loss: PPO with a KL penalty in place of its clip.

snakeleague train --set learn.loss=examples.loss:kl_penalty --out runs/penalty
"""

import jax.numpy as jnp

BETA = 1.0


def kl_penalty(prediction, samples, learning):
    """The policy's loss and the value's, for each sample."""
    log_ratio = prediction.log_probability(samples) - samples.log_probability
    kl = jnp.expm1(log_ratio) - log_ratio
    policy_loss = BETA * kl - jnp.exp(log_ratio) * samples.advantage
    return policy_loss, (prediction.value - samples.value) ** 2
