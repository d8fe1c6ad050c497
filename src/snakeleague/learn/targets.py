"""From what happened to what should be learned."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from snakeleague.games.protocol import Moves
from snakeleague.learn.rollout import Endings, Lineup, Shard, Step
from snakeleague.learn.settings import Learning
from snakeleague.play import Policy


class Samples(NamedTuple):
    """N decisions of the learner, among A actions."""

    features: NDArray[Any]
    """[N, features]"""
    allowed: NDArray[np.bool_]
    """[N, A]"""
    action: Moves
    """[N] the one really played."""
    log_chance: NDArray[np.float32]
    """[N] with which it was played."""
    advantage: NDArray[np.float32]
    """[N] how much better than expected it turned out."""
    value: NDArray[np.float32]
    """[N] what the critic should have said."""

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @np.errstate(all="ignore")
    def normalized(self) -> Self:
        spread = self.advantage.std() + np.float32(1e-8)
        return self._replace(advantage=(self.advantage - self.advantage.mean()) / spread)


class Harvest(NamedTuple):
    """What some games have yielded."""

    samples: list[Samples]
    chances: list[NDArray[np.float32]]
    """[N, A] for each part of the samples, if the learner searched."""
    endings: Endings
    decisions: int


@np.errstate(all="ignore")  # The learner reports numbers that have overflowed.
def samples_of(steps: Sequence[Step], learning: Learning) -> list[Samples]:
    """Each step's samples, with generalised advantage estimates, worked out backwards in time.

    Without a critic every value is 0 and lambda is 1, which leaves the plain discounted return.
    """
    critic = np.float32(learning.has_critic)
    gamma, trace = learning.gamma, learning.gae_lambda if learning.has_critic else 1.0
    # For each seat: the rewards since its decision, and its next decision's value and advantage.
    earned, next_value, next_advantage = np.zeros((3, *steps[0].rewards.shape), np.float32)
    samples = []
    for step in reversed(steps):
        earned[step.stopped] = next_advantage[step.stopped] = 0
        next_value[step.stopped] = critic * step.worth
        earned += step.rewards
        if step.choices is None:
            continue
        slots, view, action, log_chance, value, _ = step.choices
        value = critic * value
        surprise = earned.take(slots) + gamma * next_value.take(slots) - value
        advantage = surprise + gamma * trace * next_advantage.take(slots)
        earned.put(slots, 0)
        next_value.put(slots, value)
        next_advantage.put(slots, advantage)
        samples.append(
            Samples(
                view.features, view.moves >= 0, action, log_chance, advantage, value + advantage
            )
        )
    return samples[::-1]


def gather(
    learner: Policy, lineup: Lineup, learning: Learning, job: tuple[Shard, np.random.Generator]
) -> tuple[Shard, Harvest]:
    """One shard's part of an iteration, and the shard as that leaves it."""
    shard, rng = job
    steps, endings, decisions = shard.play(learner, lineup, learning.horizon, rng)
    chances = [step.choices.chances for step in steps if step.choices and learner.planner]
    return shard, Harvest(samples_of(steps, learning), chances, endings, decisions)
