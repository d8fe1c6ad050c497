"""The search in Python, for any game, encoder, network and reward. Each node keeps its position."""

import threading
from typing import Any, NamedTuple, Protocol

import numpy as np

from snakeleague.jit import kernel
from snakeleague.jit.records import Array
from snakeleague.search.node import OPEN, PRIOR_TEMPERATURE, clear, give_choice, sized_for
from snakeleague.search.simulation import Nodes, Walk, back_up, descend, link
from snakeleague.search.tree import Tree


class Leaf(NamedTuple):
    """A position of a game with S seats and A actions, and what an evaluator makes of it."""

    position: Any
    rewards: Array
    """[S] of the step that led here."""
    values: Array
    """[S]; 0 for a seat that is out."""
    seats: Array
    """[N] those that are to move."""
    moves: Array
    logits: Array
    """[N, A] each; `moves` as in a `View`."""
    proof: int = OPEN
    """Once the game is over: the winner's seat, DRAWN or ENDED."""


class Model(Protocol):
    """All that the search knows of a game."""

    def root(self) -> Leaf: ...

    def step(self, position: Any, moves: Array) -> Leaf: ...


@kernel
def _descend(tree: Nodes, walks: Array, moves: Array) -> tuple[int, int]:
    """The depth and the node in which `moves` are new; or, with all done, -1 for the node."""
    walk = walks[0]
    depth, new = descend(tree, walk)
    node = tree.nodes[walk.path[depth]]
    if not new:
        back_up(tree, walk, depth, True)
        return depth, -1
    for seat in range(len(moves)):
        moves[seat] = node.move[int(walk.joint[seat]), seat]
    return depth, int(walk.path[depth])


@kernel
def _add(tree: Nodes, walks: Array, depth: int, leaf: Leaf) -> None:
    index = tree.size[0]
    node, tree.size[0] = tree.nodes[index], index + 1
    clear(node)
    node.proof = leaf.proof
    for seat in range(len(leaf.values)):
        node.reward[seat], node.estimate[seat] = leaf.rewards[seat], leaf.values[seat]
    for row in range(len(leaf.seats)):
        seat, moves, logits = leaf.seats[row], leaf.moves[row], leaf.logits[row]
        give_choice(node, seat, moves, logits, tree.scale, PRIOR_TEMPERATURE)
    if index:
        link(tree, walks[0], depth, index)
        back_up(tree, walks[0], depth, leaf.proof != OPEN)


class GenericTree(Tree):
    largest_slice = 4

    def __init__(self, model: Model, room: int, gamma: float = 1.0, scale: float = 1.0) -> None:
        root = model.root()
        actions = root.moves.shape[1]
        width = max(16, 2 ** (actions - 1).bit_length())  # Each width is compiled apart.
        super().__init__(len(root.values), width, room, gamma, scale)
        self._actions = actions
        self._model, self._lock = model, threading.Lock()
        self._walk = np.zeros(1, sized_for(Walk, *self._shape))
        self._positions: list[Any] = []
        self._add(0, root)

    def _add(self, depth: int, leaf: Leaf) -> None:
        self._positions.append(leaf.position)
        moves = np.full((len(leaf.seats), self._shape[1]), -1)
        moves[:, : self._actions] = leaf.moves
        parts = leaf._replace(moves=moves)[1:-1]
        arrays = map(np.ascontiguousarray, parts, ("f4", "f4", "i8", "i2", "f4"))
        _add(self._nodes, self._walk, depth, Leaf._make([None, *arrays, int(leaf.proof)]))

    def grow(self, simulations: int) -> bool:
        with self._lock:
            for _ in range(simulations):
                if self.nodes == len(self._nodes.nodes):
                    return False
                moves = np.zeros(self._shape[0], np.int16)
                depth, parent = _descend(self._nodes, self._walk, moves)
                if parent >= 0:
                    self._add(depth, self._model.step(self._positions[parent], moves))
        return True
