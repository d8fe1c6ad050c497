"""Training on search: games are played with search, and the network learns what it found."""

import dataclasses
import math
from collections.abc import Mapping
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax, xlogy

from snakeleague.errors import SnakeleagueError
from snakeleague.games import Game
from snakeleague.games.protocol import Indices, Mirror
from snakeleague.learn.losses import Dials, search_loss
from snakeleague.learn.replay import Replay, Verdicts
from snakeleague.learn.rollout import Lineup
from snakeleague.learn.settings import Learning, Moment, Searching, value_at
from snakeleague.learn.trainer import Iteration, Trainer
from snakeleague.model import Network
from snakeleague.play import Agent, Planner, Policy


@runtime_checkable
class Searchable(Game, Protocol):
    """A game that has a search."""

    def planner(self, encoder: str, simulations: int) -> Planner | None:
        """A new search for networks on this encoder, if there is one."""

    def mirror(self, encoder: str) -> Mirror | None:
        """A symmetry of the game in this encoder's terms, if one is known."""


def searchable(game: Game, encoder: str) -> Searchable:
    if not isinstance(game, Searchable) or game.planner(encoder, 1) is None:
        raise SnakeleagueError(f"there is no search for {encoder}, so search.share must be 0")
    return game


class SearchTrainer(Trainer):
    """Every network in its games searches, the opponents' too."""

    def __init__(self, game: Game, network: Network, learning: Learning, search: Searching) -> None:
        super().__init__(game, network, search.applied_to(learning), search_loss)
        self._game, self._search = searchable(game, network.encoding.name), search
        self._mirror = self._game.mirror(network.encoding.name) if search.mirror else None
        self._replay = Replay(search.buffer)

    def _searching(self, policy: Policy) -> Policy:
        """Its trees last for one iteration, so a saved run need not hold them."""
        planner = self._game.planner(policy.network.encoding.name, self._search.simulations)
        return dataclasses.replace(policy, planner=planner)

    def iterate(self, lineup: Lineup, moment: Moment, rng: np.random.Generator) -> Iteration:
        agents: dict[int, Agent] = {
            number: self._searching(agent) if isinstance(agent, Policy) else agent
            for number, agent in lineup.agents.items()
        }
        learner = self._searching(Policy(self.network, greedy=False))
        harvests, samples = self._play(learner, lineup._replace(agents=agents), rng)
        policy = np.concatenate([part for each in harvests for part in each.chances])
        targets = policy, samples.value, samples.outcome
        new = self._replay.add(
            Verdicts(samples.features, samples.allowed, *targets, samples.weight)
        )
        self._prioritise(new)

        rows, verdicts = self._replay.draw(math.ceil(len(new) * self._search.replays), rng)
        verdicts = verdicts.half_mirrored(self._mirror, rng) if self._mirror else verdicts
        dials = Dials(float(value_at(self._search.learning_rate, moment)), 0.0, 0.0)
        losses = self._learner.update(verdicts, dials, rng)
        self._prioritise(np.unique(rows))
        return Iteration.of(harvests, len(policy), losses, dials)

    def _prioritise(self, rows: Indices) -> None:
        """A verdict's priority is how far the network is from it."""
        if self._search.sampling == "prioritised":
            features, allowed, policy, value, *_ = self._replay.take(rows)
            outputs = np.empty((len(rows), policy.shape[1] + 1), np.float32)
            self.network.forward(features, outputs)
            log_policy = log_softmax(np.where(allowed, outputs[:, :-1], -1e9), axis=1)
            divergence = np.sum(xlogy(policy, policy) - policy * log_policy, 1)
            self._replay.priority[rows] = divergence + abs(outputs[:, -1] - value) + 0.01

    def arrays(self) -> dict[str, NDArray[Any]]:
        return super().arrays() | self._replay.arrays()

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        super().restore(arrays)
        self._replay.restore(arrays)
