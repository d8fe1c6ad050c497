"""One iteration of any of the algorithms: play, work out the targets, update."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from snakeleague.games import Game
from snakeleague.learn.device import for_rollouts
from snakeleague.learn.learner import Learner
from snakeleague.learn.losses import Dials, Loss, loss
from snakeleague.learn.rollout import LEARNER, Endings, Lineup, Rollout, Shard
from snakeleague.learn.settings import Learning, Moment, value_at
from snakeleague.learn.targets import Samples, samples_of
from snakeleague.model import Network
from snakeleague.parallel import on_all_cores
from snakeleague.play import Policy


class Iteration(NamedTuple):
    endings: Endings
    metrics: dict[str, float]

    @classmethod
    def of(
        cls, rollouts: Sequence[Rollout], samples: int, losses: dict[str, float], dials: Dials
    ) -> Self:
        counts = {"samples": samples, "decisions": sum(rollout.decisions for rollout in rollouts)}
        endings = Endings.join([rollout.endings for rollout in rollouts])
        return cls(endings, losses | dials._asdict() | counts)


class Trainer:
    """A learner and the games that it is in the middle of."""

    def __init__(self, game: Game, network: Network, learning: Learning, loss: Loss = loss) -> None:
        self.learning, self._learner = learning, Learner(network, learning, loss)
        parts = np.array_split(np.arange(learning.games), learning.shards)
        self._shards = [Shard(game, len(part)) for part in parts]

    @property
    def network(self) -> Network:
        return self._learner.network

    def iterate(self, lineup: Lineup, moment: Moment, rng: np.random.Generator) -> Iteration:
        learning = self.learning
        scheduled = learning.learning_rate, learning.entropy, learning.epsilon
        dials = Dials(*(float(value_at(setting, moment)) for setting in scheduled))
        policy = Policy(for_rollouts(self.network), greedy=False, epsilon=dials.epsilon)
        rollouts, samples = self._play(policy, lineup, rng)
        samples = samples.normalized() if learning.normalize else samples
        losses = self._learner.update(samples, dials, rng)
        return Iteration.of(rollouts, len(samples.action), losses, dials)

    def _play(
        self, policy: Policy, lineup: Lineup, rng: np.random.Generator
    ) -> tuple[Sequence[Rollout], Samples]:
        """Each shard's rollout, and the learner's decisions in the same order."""

        def play(job: tuple[Shard, np.random.Generator]) -> tuple[Rollout, list[Samples]]:
            rollout = job[0].play(policy, lineup, self.learning.horizon, job[1])
            return rollout, samples_of(rollout.steps, self.learning)

        jobs = list(zip(self._shards, rng.spawn(len(self._shards)), strict=True))
        rollouts, parts = zip(*on_all_cores(play, jobs), strict=True)
        return rollouts, Samples.join([part for shard in parts for part in shard])

    def seated(self) -> set[int]:
        """The opponents that sit in some game."""
        numbers = np.concatenate([shard.seating.ravel() for shard in self._shards])
        return set(np.unique(numbers).tolist()) - {LEARNER}

    def _game_arrays(self) -> dict[str, NDArray[Any]]:
        shards = enumerate(self._shards)
        return {f"shard{i}/{name}": a for i, shard in shards for name, a in shard.arrays().items()}

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Everything that `restore` needs to go on exactly as this trainer would."""
        return self._learner.arrays() | self._game_arrays()

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._learner.restore(arrays)
        for name, array in self._game_arrays().items():
            array[...] = arrays[name]
