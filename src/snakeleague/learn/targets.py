"""From what happened to what should be learned."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from snakeleague.games.protocol import Moves
from snakeleague.learn.rollout import Endings, Lineup, Shard, Step
from snakeleague.learn.settings import Learning
from snakeleague.play import Policy

_FLOOR = 0.2
"""In deviations of the advantage. It bounds the weight of a kept sample."""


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
    outcome: NDArray[np.float32]
    """[N, outcomes] the probabilities that it should have given; no columns if it gives none."""
    weight: NDArray[np.float32]
    """[N] how many decisions each stands for."""

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @np.errstate(all="ignore")
    def normalized(self) -> Self:
        centred = self.advantage - np.average(self.advantage, weights=self.weight)
        spread = np.sqrt(self._variance(self.advantage)) + np.float32(1e-8)
        return self._replace(advantage=centred / spread)

    @np.errstate(all="ignore")
    def explained_variance(self) -> float:
        """Of the value targets, by the critic that played: 1 if it was exact, 0 if no help."""
        total = self._variance(self.value)
        return float(1 - self._variance(self.advantage) / total) if total > 0 else 0.0

    def _variance(self, values: NDArray[np.float32]) -> np.float32:
        centred = values - np.average(values, weights=self.weight)
        return np.float32(np.average(centred**2, weights=self.weight))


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
    trace = learning.gae_lambda if learning.has_critic else 1.0
    # An outcome is one more kind of reward, which comes once and is not discounted.
    kinds = steps[0].rewards.shape[2]
    gamma = np.array([learning.gamma, *[1] * (kinds - 1)], np.float32)
    # For each seat: the rewards since its decision, and its next decision's value and advantage.
    earned, next_value, next_advantage = np.zeros((3, *steps[0].rewards.shape), np.float32)
    by_slot = [each.reshape(-1, kinds) for each in (earned, next_value, next_advantage)]
    samples = []
    for step in reversed(steps):
        earned[step.stopped] = next_advantage[step.stopped] = 0
        next_value[step.stopped] = critic * step.worth
        earned += step.rewards
        if step.choices is None:
            continue
        slots, view, action, log_chance, value, _ = step.choices
        value = critic * value
        reward, later_value, later_advantage = (each.take(slots, 0) for each in by_slot)
        td_error = reward + gamma * later_value - value
        advantage = td_error + gamma * trace * later_advantage
        by_slot[0][slots], by_slot[1][slots], by_slot[2][slots] = 0, value, advantage
        played = view.features, view.moves >= 0, action, log_chance
        target, once = value + advantage, np.ones_like(log_chance)
        samples.append(Samples(*played, advantage[:, 0], target[:, 0], target[:, 1:], once))
    return samples[::-1]


@np.errstate(all="ignore")
def thinned(parts: Sequence[Samples], keep: float, rng: np.random.Generator) -> list[Samples]:
    """About `keep` of the samples, weighted so that every mean stays what it was.

    Most turns decide nothing, and a gradient costs several times as much as playing them. So a
    sample is kept with a probability that grows with its advantage, on which its gradient depends.
    """
    if keep == 1 or not parts:
        return list(parts)
    size = abs(np.concatenate([part.advantage for part in parts]))
    size += _FLOOR * np.sqrt(np.mean(size**2)) + 1e-12
    probability = np.minimum(size * (keep / size.mean()), 1)
    probability[size.argmax()] = 1  # so that something is left
    dropped = rng.random(len(size), np.float32) > probability
    kept, start = [], 0
    for part in parts:
        (rows,) = (~dropped[start : start + len(part.action)]).nonzero()
        chosen = Samples._make(column.take(rows, 0) for column in part)
        kept.append(chosen._replace(weight=1 / probability[start + rows]))
        start += len(part.action)
    return kept


def gather(
    learner: Policy, lineup: Lineup, learning: Learning, job: tuple[Shard, np.random.Generator]
) -> tuple[Shard, Harvest]:
    """One shard's part of an iteration, and the shard as that leaves it."""
    shard, rng = job
    steps, endings, decisions = shard.play(learner, lineup, learning.horizon, rng)
    chances = [step.choices.chances for step in steps if step.choices and learner.planner]
    samples = thinned(samples_of(steps, learning), learning.keep, rng)
    return shard, Harvest(samples, chances, endings, decisions)
