"""The compiled search's tree and its memory."""

import functools
import mmap
import threading

import numpy as np
from numpy.typing import NDArray

from snakeleague.agents.effort import Goal
from snakeleague.battlesnake.encoders import COMPILED
from snakeleague.battlesnake.search.objective import search_rewards
from snakeleague.battlesnake.search.puct import Evaluator, Node, Nodes, Scratch, Walk, simulate
from snakeleague.battlesnake.search.reuse import inherit
from snakeleague.battlesnake.settings import Rules
from snakeleague.battlesnake.state import MAX_SNAKES, State, sized
from snakeleague.battlesnake.territory import ACTIONS
from snakeleague.jit.records import Array, record_type
from snakeleague.model import Network
from snakeleague.search.node import EDGE
from snakeleague.search.tree import MAX_TREE_BYTES, Tree

_NODE = record_type(Node)


def _reserve(count: int, record: np.dtype[np.void]) -> Array:
    """A large array is mapped, so that only its used part takes memory, and only while it lives.

    The C heap would keep freed trees, and a busy server would grow by hundreds of megabytes.
    """
    size = count * record.itemsize
    if size < 2**18:
        return np.empty(count, record)
    return np.frombuffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY), record)


@functools.lru_cache(256)
def _scratch(_thread: int, encoder: str, width: int, height: int) -> Scratch:
    kernels = COMPILED[encoder]
    state, walk, notes = (
        np.zeros(1, sized(of, width, height)) for of in (State, Walk, kernels.notes)
    )
    rows = np.full((1, MAX_SNAKES), -1, np.int32)
    inputs = np.zeros((MAX_SNAKES, kernels.features.itemsize), np.int8)
    features, moves = inputs.reshape(-1).view(kernels.features), inputs[:, :ACTIONS].copy()
    return Scratch(state, walk, notes, rows, features, inputs, moves)


class CompiledTree(Tree):
    """For an MLP on a compiled encoder, with the built-in rewards."""

    largest_slice = 256

    def __init__(
        self,
        network: Network,
        rules: Rules,
        root: Array,
        room: int,
        earlier: Tree | None,
        goal: Goal,
    ) -> None:
        self._layout = network.encoding.name, rules.width, rules.height
        table, gains = search_rewards(network, root, goal)
        self._evaluator = Evaluator(*network.dense, table, float(network.gamma), gains)
        snakes = len(gains)
        self._terms: tuple[Network, Rules, int, Goal] = network, rules, snakes, goal
        if not (isinstance(earlier, CompiledTree) and earlier._terms == self._terms):
            earlier = None
        most = MAX_TREE_BYTES // (_NODE.itemsize + snakes * ACTIONS * EDGE.itemsize)
        kept = min(earlier.nodes, most // 2) if earlier else 0
        room = min(1 + kept + room, most)
        edges = _reserve(room * snakes * ACTIONS, EDGE).reshape(room, snakes, ACTIONS)
        self._nodes = Nodes(root, np.zeros(1, np.int64), _reserve(room, _NODE), edges)
        if earlier:
            inherit(earlier._nodes, self._nodes, self._scratch(), kept)
        if not self._nodes.size[0]:
            self.grow(1)

    def _scratch(self) -> Scratch:
        return _scratch(threading.get_ident(), *self._layout)

    @property
    def nodes(self) -> int:
        return min(int(self._nodes.size[0]), len(self._nodes.nodes))

    def grow(self, simulations: int) -> bool:
        return simulate(self._nodes, self._evaluator, self._scratch(), simulations)

    def edges(self, seat: int) -> NDArray[np.void]:
        return np.asarray(self._nodes.edges[0, seat])
