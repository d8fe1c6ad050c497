"""Thinking ahead before a move. `kernel.py` has the compiled search."""

import time
import weakref
from typing import cast

import numpy as np
from numpy.typing import NDArray

from snakeleague.battlesnake.encoders import COMPILED
from snakeleague.battlesnake.engine.batch import Simulator
from snakeleague.battlesnake.engine.positions import copied
from snakeleague.battlesnake.engine.rewards import own_reward
from snakeleague.battlesnake.engine.settings import Rules
from snakeleague.battlesnake.engine.state import ALIVE
from snakeleague.battlesnake.search.objective import rewards_for, trained_on
from snakeleague.battlesnake.search.rivals import EVERYBODY
from snakeleague.battlesnake.search.tree import CompiledTree
from snakeleague.games import Batch, Indices
from snakeleague.model import Network
from snakeleague.players import Effort
from snakeleague.search.batch_model import BatchModel
from snakeleague.search.effort import AS_TRAINED, Goal
from snakeleague.search.generic import GenericTree
from snakeleague.search.jobs import Job
from snakeleague.search.planner import SearchResult
from snakeleague.search.tree import Tree


def new_tree(
    network: Network,
    rules: Rules,
    position: NDArray[np.void],
    room: int,
    noise: float,
    earlier: Tree | None = None,
    goal: Goal = AS_TRAINED,
    seat: int = EVERYBODY,
) -> Tree:
    """Make a tree with `room` for so many simulations. `position` is an array of one record.

    `earlier` is the last turn's tree, of which a compiled one takes over what still applies.
    A tree for one `seat` gives no other seat's move: to it, they are only rivals.
    """
    root = copied(position)
    # The game's own random stream would tell the search where a royale zone shrinks next.
    root[0]["random"] = int(noise * 2**53)
    living = tuple(cause == ALIVE for cause in root[0]["cause"].tolist()[: root[0]["snakes"]])
    rewards = rewards_for(network, living, goal, seat)
    extra = own_reward(trained_on(network).rewards) if rewards.critic else None
    if network.encoding.name in COMPILED and not (network.trunk or extra):
        return CompiledTree(network, rules, root, room, earlier, rewards)
    rewards = rewards_for(network, living, goal, EVERYBODY)  # A simulator pays all seats alike.
    batch = Simulator(rules, root, rewards=rewards.own, extra=extra, spawn=False).resumed()
    model = BatchModel(batch, network, rewards.gains, critic=rewards.critic, proofs=True)
    return GenericTree(model, min(room, model.most_positions), network.gamma, rewards.scale)


class Search:
    """The `Planner` of Battlesnake. It keeps each game's tree for as long as its batch lives.

    The seats that it plays in one game share a tree. Under fog, each searches its own guess.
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
        effort, choices, seated = self.effort, [], np.bincount(games)
        fog = simulator.rules.view_radius
        for row, (game, seat) in enumerate(zip(games.tolist(), seats.tolist(), strict=True)):
            if fog or not row or game != games[row - 1]:
                began, known = time.perf_counter(), simulator.known_to(game, seat)
                terms = effort.room, noise[row], None if fog else trees.get(game), effort.goal
                searcher = seat if fog or seated[game] == 1 else EVERYBODY
                trees[game] = new_tree(network, known.rules, known.states, *terms, searcher)
                Job(trees[game], effort, began).run()
            choices.append(trees[game].choice(seat, noise[row]))
        return SearchResult.of(choices)
