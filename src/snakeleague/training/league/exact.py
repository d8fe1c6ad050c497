"""What networks gain against each other and give away in a small game, worked out exactly."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from snakeleague.errors import SnakeleagueError
from snakeleague.games.exact import Floats, SequenceForm
from snakeleague.games.protocol import GameTree
from snakeleague.players import Agent, Bot, Policy
from snakeleague.players.mixture import Mixture
from snakeleague.players.strategy import action_probabilities


class Exact:
    """Measures players in a game that has a `game_tree`."""

    def __init__(self, tree: GameTree) -> None:
        self._allowed, self._form = tree.allowed, SequenceForm(tree)
        self._features = tree.features
        self._plan: Callable[[Any], Floats] = functools.lru_cache(1024)(self._plan_of)
        self.stake = float(abs(tree.gains).max()) or 1.0
        """The most that one game pays."""

    def _plan_of(self, agent: Agent) -> Floats:
        allowed = self._allowed
        if isinstance(agent, Mixture):
            members = [self._plan(agent.member(index)) for index in range(len(agent.weights))]
            return np.asarray(np.average(members, 0, agent.weights))
        if isinstance(agent, Bot):
            return self._form.plan(allowed / allowed.sum(1, keepdims=True))
        if not isinstance(agent, Policy) or agent.planner:
            raise SnakeleagueError("exact values are for players that do not search")
        return self._form.plan(action_probabilities(agent, self._features, allowed))

    def gains(self, agents: Sequence[Agent]) -> Floats:
        """Return what each agent gains against each, on average over both seats."""
        return self._form.gains(np.array([self._plan(agent) for agent in agents]))

    def exploitability(self, *agents: Agent, weights: Sequence[float] | None = None) -> float:
        """Return what a best response gains against an agent that is drawn by these weights."""
        plans = [self._plan(agent) for agent in agents]
        return self._form.exploitability(np.average(plans, 0, weights))
