"""One iteration of REINFORCE, A2C or PPO: play, work out the targets, update."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from snakeleague.games import Game
from snakeleague.model import Network
from snakeleague.players import Policy
from snakeleague.training.learn.columns import joined
from snakeleague.training.learn.device import for_rollouts
from snakeleague.training.learn.learner import Learner
from snakeleague.training.learn.losses import loss_named
from snakeleague.training.learn.rollout import Actors, Episodes, Lineup, Rollout
from snakeleague.training.learn.settings import Elapsed, LearnSettings, Scheduled
from snakeleague.training.learn.targets import Samples, advantage_targets
from snakeleague.training.learn.unrolled import UnrolledActors
from snakeleague.workers import THREADS, Workers


class Iteration(NamedTuple):
    episodes: Episodes
    metrics: dict[str, float]

    @classmethod
    def of(cls, rollout: Rollout[Any], losses: dict[str, float], scheduled: Scheduled) -> Self:
        samples = sum(len(step.weight) for step in rollout.steps)
        counts = {"samples": samples, "decisions": rollout.decisions}
        return cls(rollout.episodes, losses | scheduled._asdict() | counts)


class Phase(ABC):
    """A learner, and the games that it is in the middle of."""

    learner: Learner
    actors: Actors

    @property
    def network(self) -> Network:
        return self.learner.network

    @abstractmethod
    def iterate(self, lineup: Lineup, elapsed: Elapsed, rng: np.random.Generator) -> Iteration: ...

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Return all that `restore` needs to go on exactly as this one would."""
        return self.learner.arrays() | self.actors.arrays()

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.learner.restore(arrays)
        for name, array in self.actors.arrays().items():
            array[...] = arrays[name]


class Trainer(Phase):
    def __init__(
        self, game: Game, network: Network, learning: LearnSettings, workers: Workers = THREADS
    ) -> None:
        self.learner = Learner(network, learning, loss_named(learning.loss or learning.algorithm))
        actors = UnrolledActors if learning.quantised else Actors
        self.actors = actors(game, learning.games, learning.shards, workers, learning.opening)
        self._waiting: list[Samples] = []
        """With `overlap`, the samples of the last rollout, for the next update."""

    def iterate(self, lineup: Lineup, elapsed: Elapsed, rng: np.random.Generator) -> Iteration:
        learning, workers = self.learner.learning, self.actors.workers
        scheduled = learning.at(elapsed)
        network = self.network if workers.remote else for_rollouts(self.network)
        policy = Policy(network, greedy=False, epsilon=scheduled.epsilon)
        targets = functools.partial(advantage_targets, learning)

        def play() -> Rollout[Samples]:
            return self.actors.collect(policy, lineup, learning.horizon, targets, rng)

        if self._waiting:
            rollout, losses = workers.both(play, lambda: self.learn(self._waiting, scheduled, rng))
        else:
            rollout = play()
            losses = self.learn(rollout.steps, scheduled, rng)
        self._waiting = rollout.steps if learning.overlap else []
        return Iteration.of(rollout, losses, scheduled)

    def learn(
        self, parts: list[Samples], scheduled: Scheduled, rng: np.random.Generator
    ) -> dict[str, float]:
        learning, samples = self.learner.learning, joined(parts)
        critic = {"explained_variance": samples.explained_variance()} if learning.has_critic else {}
        samples = samples.normalized() if learning.normalize else samples
        return self.learner.update(samples, scheduled, rng) | critic

    def arrays(self) -> dict[str, NDArray[Any]]:
        waiting = joined(self._waiting)._asdict() if self._waiting else {}
        return super().arrays() | {f"waiting/{name}": array for name, array in waiting.items()}

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        super().restore(arrays)
        if "waiting/weight" in arrays:
            self._waiting = [Samples(*(arrays[f"waiting/{name}"] for name in Samples._fields))]
