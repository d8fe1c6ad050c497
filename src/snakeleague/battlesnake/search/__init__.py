"""Thinking ahead before a move. `puct.py` has the algorithm."""

import time
import weakref
from typing import cast

import numpy as np
from numpy.typing import NDArray

from snakeleague.battlesnake.batch import Simulator
from snakeleague.battlesnake.search.effort import Effort, Job
from snakeleague.battlesnake.search.tree import Tree, check_searchable
from snakeleague.games import Batch
from snakeleague.games.protocol import Indices
from snakeleague.model import Network

__all__ = ["Effort", "Job", "Search", "Tree", "check_searchable"]


class Search:
    """The `Planner` of Battlesnake. It keeps each game's tree for as long as its batch lives.

    The seats that it plays in one game share a tree.
    """

    def __init__(self, effort: Effort) -> None:
        self.effort = effort
        self._trees: weakref.WeakKeyDictionary[Batch, dict[int, Tree]] = weakref.WeakKeyDictionary()

    def __reduce__(self) -> tuple[type, tuple[Effort]]:
        return Search, (self.effort,)

    def improve(
        self,
        network: Network,
        batch: Batch,
        slots: tuple[Indices, Indices],
        noise: NDArray[np.float64],
        outputs: NDArray[np.float32],
    ) -> None:
        simulator, trees = cast(Simulator, batch), self._trees.setdefault(batch, {})
        searched = None
        for row, (game, seat) in enumerate(zip(*(part.tolist() for part in slots), strict=True)):
            if game != searched:
                began, position = time.perf_counter(), simulator.states[game : game + 1]
                trees[game] = Tree(
                    network,
                    simulator.rules,
                    position,
                    self.effort.room,
                    noise[row],
                    trees.get(game),
                    self.effort.goal,
                )
                Job(trees[game], self.effort, began).run()
                searched = game
            trees[game].read(seat, outputs[row])
