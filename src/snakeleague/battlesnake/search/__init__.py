"""Thinking ahead before a move. `puct.py` has the compiled search."""

import time
import weakref
from typing import cast

import numpy as np
from numpy.typing import NDArray

from snakeleague.agents import Effort
from snakeleague.agents.effort import AS_TRAINED, Goal
from snakeleague.agents.protocol import SearchResult
from snakeleague.battlesnake.batch import Simulator
from snakeleague.battlesnake.encoders import COMPILED
from snakeleague.battlesnake.positions import copied
from snakeleague.battlesnake.rewards import own_reward
from snakeleague.battlesnake.search.objective import search_rewards, trained_on
from snakeleague.battlesnake.search.tree import CompiledTree
from snakeleague.battlesnake.settings import Rules
from snakeleague.games import Batch, Indices
from snakeleague.model import Network
from snakeleague.search.generic import GenericTree
from snakeleague.search.jobs import Job
from snakeleague.search.node import root_policy
from snakeleague.search.tree import Tree


def new_tree(
    network: Network,
    rules: Rules,
    position: NDArray[np.void],
    room: int,
    noise: float,
    earlier: Tree | None = None,
    goal: Goal = AS_TRAINED,
) -> Tree:
    """`position` is an array of one record, and `room` is for so many simulations.

    `earlier` is the last turn's tree, of which a compiled one takes over what still applies.
    """
    root = copied(position)
    # The game's own random stream would tell the search where a royale zone shrinks next.
    root[0]["random"] = int(noise * 2**53)
    extra = own_reward(trained_on(network).rewards)
    if network.encoding.name in COMPILED and not (network.trunk or extra):
        return CompiledTree(network, rules, root, room, earlier, goal)
    table, gains = search_rewards(network, root, goal)
    batch = Simulator(rules, root, rewards=table, extra=extra, spawn=False).resumed()
    return GenericTree(batch, network, gains, room)


class Search:
    """The `Planner` of Battlesnake. It keeps each game's tree for as long as its batch lives.

    The seats that it plays in one game share a tree.
    """

    def __init__(self, effort: Effort) -> None:
        self.effort = effort
        self._trees: weakref.WeakKeyDictionary[Batch, dict[int, Tree]] = weakref.WeakKeyDictionary()

    def __reduce__(self) -> tuple[type, tuple[Effort]]:
        return Search, (self.effort,)

    def search(
        self,
        network: Network,
        batch: Batch,
        games: Indices,
        seats: Indices,
        noise: NDArray[np.float64],
    ) -> SearchResult:
        simulator, trees = cast(Simulator, batch), self._trees.setdefault(batch, {})
        policy = np.empty((len(games), network.encoding.actions), np.float32)
        value, effort = np.empty(len(games), np.float32), self.effort
        for row, (game, seat) in enumerate(zip(games.tolist(), seats.tolist(), strict=True)):
            if not row or game != games[row - 1]:
                began, position = time.perf_counter(), simulator.states[game : game + 1]
                terms = effort.room, noise[row], trees.get(game), effort.goal
                trees[game] = new_tree(network, simulator.rules, position, *terms)
                Job(trees[game], effort, began).run()
            value[row] = root_policy(trees[game].edges(seat), policy[row])
        return SearchResult(policy, value)
