"""The search of one position, which can be grown at any time and read at any time."""

import mmap
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from snakeleague.jit import inline, kernel
from snakeleague.jit.lanes import put
from snakeleague.jit.records import Array
from snakeleague.search.node import OPEN, Node, Work, note_mixes, sized_for, weight_of
from snakeleague.search.simulation import Nodes, Walk

MAX_TREE_BYTES = 2**27
"""The memory for one tree. A search ends early when its tree is full."""
MAX_GAMMA = 0.998
"""With no discount, a won game need never be finished."""
RISK, SLACK = 0.15, 0.1
"""An action is risky if the replies spread its value by RISK. Others are then mixed with it, if
they are worse by less than SLACK times that spread."""

_EDGE = np.dtype([("prior", "f4"), ("visits", "f4"), ("mean", "f4"), ("move", "i2")])


class Choice(NamedTuple):
    """What the search makes of one seat's options."""

    action: int
    policy: NDArray[np.float32]
    """[A] its mixed strategy: each action's probability."""
    value: float
    """The value of that mix."""
    means: NDArray[np.float32]
    """[A] each action's value against the others' mix, in units of the tree's scale."""


@inline
def _spread(nodes: Array, work: Work, seat: int, action: int) -> float:
    """The standard deviation of an action's value at the root, over the others' mix."""
    index, total, mass = nodes[0].child[0], 0.0, 1e-30
    while index:
        child = nodes[index]
        if child.joint[seat] == action:
            put(work.noise, 0, weight_of(child, work))
            total += work.noise[0] * (child.q[seat] - nodes[0].mean[action, seat]) ** 2
            mass += work.noise[0]
        index = child.sibling
    return float(np.sqrt(total / mass))


@kernel
def _choose(tree: Nodes, works: Array, seat: int, noise: float, policy: Array) -> tuple[int, float]:
    root, work, best, total, value = tree.nodes[0], works[0], 0, 0.0, 0.0
    note_mixes(root, work)
    share, mean = work.share[:, seat], root.mean[:, seat]
    lost = root.proof >= 0 and root.proof != seat  # Then its means say what stalls longest.
    for action in range(len(share)):
        better = mean[action] > mean[best] if lost else share[action] > share[best]
        best = action if share[action] and (better or not share[best]) else best
        total, value = total + share[action], value + share[action] * mean[action]
    for action in range(len(share)):
        policy[action] = share[action] / total
    spread, left = _spread(tree.nodes, work, seat, best), noise
    if spread > RISK * tree.scale:
        for action in range(len(share)):
            if action != best and mean[action] > mean[best] - SLACK * spread:
                left += policy[action]
                if left > 1:
                    return action, value / total
    return best, value / total


def _reserve(count: int, record: np.dtype[np.void]) -> Array:
    """A large array is mapped, so that only its used part takes memory, and only while it lives.

    The C heap would keep freed trees, and a busy server would grow by hundreds of megabytes.
    """
    size = count * record.itemsize
    if size < 2**19:
        return np.empty(count, record)
    return np.frombuffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY), record)


class Tree(ABC):
    """Several threads may grow it at once, after `share`."""

    largest_slice: int
    """Simulations that take a millisecond or two."""

    def __init__(self, seats: int, actions: int, room: int, gamma: float, scale: float) -> None:
        """`room` is for so many nodes besides the root. `gamma` and `scale` are as in `Nodes`."""
        record, self._shape = sized_for(Node, seats, actions), (seats, actions)
        self._actions = actions
        """Those of the game. A node may have room for more."""
        nodes = _reserve(min(1 + room, MAX_TREE_BYTES // record.itemsize), record)
        terms = np.float32(min(gamma, MAX_GAMMA)), np.float32(scale)
        self._nodes = Nodes(np.zeros(1, np.int64), nodes, *terms)

    @abstractmethod
    def grow(self, simulations: int) -> bool:
        """Run so many simulations, and say whether there is room for more."""

    def share(self) -> None:
        """Count visits from now on in a way that loses none to other threads."""
        self._nodes = self._nodes._replace(shared=True)

    @property
    def proven(self) -> bool:
        """Whether the game's end is certain: one seat can force a win, or every line draws."""
        return bool(self._nodes.nodes["proof"][0] != OPEN)

    @property
    def nodes(self) -> int:
        return min(int(self._nodes.size[0]), len(self._nodes.nodes))

    @property
    def winner(self) -> int | None:
        """The seat that is proven to win, if any."""
        proof = int(self._nodes.nodes[0]["proof"])
        return proof if proof >= 0 else None

    def choice(self, seat: int, noise: float = 0.0) -> Choice:
        """Choose a seat's action: its likeliest, or a draw by `noise` where it has to mix."""
        # A Walk, as in a simulation: Numba warns if a function gets a record and its subtype.
        work, policy = np.empty(1, sized_for(Walk, *self._shape)), np.empty(self._shape[1], "f4")
        action, value = _choose(self._nodes, work, seat, float(noise), policy)
        means = self._nodes.nodes["mean"][0, : self._actions, seat] / self._nodes.scale
        return Choice(action, policy[: self._actions], value, means)

    def best(self, seat: int, noise: float = 0.0) -> tuple[int, float]:
        """The move of that `choice`, and its mean value."""
        root, action = self._nodes.nodes[0], self.choice(seat, noise).action
        return int(root["move"][action, seat]), float(root["mean"][action, seat])

    def edges(self, seat: int) -> NDArray[np.void]:
        """Give the `prior`, `visits`, `mean` and `move` of each of a seat's actions at the root."""
        edges, root = np.empty(self._shape[1], _EDGE), self._nodes.nodes[0]
        for name in _EDGE.names or ():
            edges[name] = root[name][:, seat]
        return edges[: self._actions]
