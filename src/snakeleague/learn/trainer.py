"""One iteration of any of the algorithms: play, work out the targets, update."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from snakeleague.games import Game
from snakeleague.learn.device import for_rollouts
from snakeleague.learn.learner import Learner
from snakeleague.learn.losses import Dials, Loss, loss
from snakeleague.learn.rollout import LEARNER, Endings, Lineup, Shard
from snakeleague.learn.settings import Learning, Moment, value_at
from snakeleague.learn.targets import Harvest, Samples, gather
from snakeleague.model import Network
from snakeleague.parallel import spread
from snakeleague.play import Policy


class Iteration(NamedTuple):
    endings: Endings
    metrics: dict[str, float]

    @classmethod
    def of(
        cls, harvests: Sequence[Harvest], samples: int, losses: dict[str, float], dials: Dials
    ) -> Self:
        counts = {"samples": samples, "decisions": sum(each.decisions for each in harvests)}
        endings = Endings.join([each.endings for each in harvests])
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
        scheduled = (float(value_at(each, moment)) for each in (learning.entropy, learning.epsilon))
        dials = Dials(learning.rate_at(moment), *scheduled)
        policy = Policy(for_rollouts(self.network), greedy=False, epsilon=dials.epsilon)
        harvests, samples = self._play(policy, lineup, rng)
        critic = {"explained_variance": samples.explained_variance()} if learning.has_critic else {}
        samples = samples.normalized() if learning.normalize else samples
        losses = self._learner.update(samples, dials, rng) | critic
        return Iteration.of(harvests, len(samples.action), losses, dials)

    def _play(
        self, policy: Policy, lineup: Lineup, rng: np.random.Generator
    ) -> tuple[Sequence[Harvest], Samples]:
        """Each shard's harvest, and all their samples in the same order."""
        jobs = list(zip(self._shards, rng.spawn(len(self._shards)), strict=True))
        played = spread(functools.partial(gather, policy, lineup, self.learning), jobs)
        self._shards, harvests = [shard for shard, _ in played], [each for _, each in played]
        return harvests, Samples.join([part for each in harvests for part in each.samples])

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
