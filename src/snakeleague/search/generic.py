"""Decoupled PUCT through the `Batch` protocol: for any game, encoder, network and reward.

Each node keeps a copy of its position, and each new one costs a step and a call of the network.
"""

import threading
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from snakeleague.games import Batch
from snakeleague.jit import kernel
from snakeleague.jit.records import Array
from snakeleague.model import Network
from snakeleague.search.node import EDGE, back_up, exploration_at, open_edges, select
from snakeleague.search.tree import MAX_TREE_BYTES, Tree


@dataclass(slots=True)
class _Node:
    state: list[Array]
    rewards: Array
    """[S] of the step that led here."""
    values: Array
    """[S] by the network; 0 for a seat that is out."""
    acting: Array
    edges: Array
    """[S, A]"""
    visits: int = 0
    children: dict[bytes, "_Node"] = field(default_factory=dict)


@kernel
def _open(edges: Array, seats: Array, moves: Array, logits: Array, values: Array) -> None:
    for row in range(len(seats)):
        open_edges(edges[seats[row]], edges.shape[1], moves[row], logits[row], values[seats[row]])


@kernel
def _select(edges: Array, acting: Array, visits: int, actions: Array) -> None:
    for seat in range(len(edges)):
        if acting[seat]:
            actions[seat] = select(edges[seat], edges.shape[1], exploration_at(visits))


@kernel
def _back_up(edges: Array, acting: Array, actions: Array, values: Array) -> None:
    for seat in range(len(edges)):
        if acting[seat]:
            back_up(edges[seat, actions[seat]], values[seat])


class GenericTree(Tree):
    largest_slice = 4

    def __init__(self, batch: Batch, network: Network, gains: Array, room: int) -> None:
        """It takes over `batch`, which holds one game. `room` is for so many simulations.

        `gains` is [S, outcomes] what each adds to a value, or has no columns.
        """
        self._batch, self._network, self._gains = batch, network, gains
        self._arrays = [*batch.arrays().values(), *batch.status]
        self._room = min(room, MAX_TREE_BYTES // sum(200 + array.nbytes for array in self._arrays))
        self._lock = threading.Lock()
        self._root = self._expand(np.zeros(len(gains), np.float32))

    def _expand(self, rewards: Array) -> _Node:
        """A node for the batch's present position."""
        network, status = self._network, self._batch.status
        values, (seats,) = np.zeros_like(rewards), status.live[0].nonzero()
        edges = np.zeros((len(values), network.encoding.actions), EDGE)
        if len(seats):
            view = self._batch.observe(network.encoding.name, 0 * seats, seats)
            estimates = network.estimates(outputs := network.outputs(view.features))
            outcomes = estimates[:, 1 : 1 + self._gains.shape[1]]
            values[seats] = estimates[:, 0] + (outcomes * self._gains[seats]).sum(1)
            _open(edges, seats.copy(), view.moves, outputs, values)
        state = [array.copy() for array in self._arrays]
        return _Node(state, rewards, values, status.acting[0].copy(), edges)

    def _child(self, node: _Node, actions: Array) -> _Node:
        for array, stored in zip(self._arrays, node.state, strict=True):
            array[...] = stored
        moves = node.edges["move"][np.arange(len(actions)), actions]
        return self._expand(self._batch.step(moves[None])[0])

    def _simulate(self) -> None:
        node, path, known = self._root, [], True
        while known and node.acting.any():
            node.visits += 1
            _select(node.edges, node.acting, node.visits, actions := np.zeros(len(node.edges), int))
            if not (known := actions.tobytes() in node.children):
                node.children[actions.tobytes()] = self._child(node, actions)
                self._room -= 1
            child = node.children[actions.tobytes()]
            path.append((node, actions, child.rewards))
            node = child
        values = node.values
        for node, actions, rewards in reversed(path):
            values = rewards + self._network.gamma * values
            _back_up(node.edges, node.acting, actions, values)

    def grow(self, simulations: int) -> bool:
        with self._lock:
            for _ in range(simulations):
                if self._room <= 0:
                    return False
                self._simulate()
        return True

    def edges(self, seat: int) -> NDArray[np.void]:
        return np.asarray(self._root.edges[seat])
