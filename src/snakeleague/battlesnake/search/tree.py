"""The search of one position, which can be grown at any time and read at any time."""

import functools
import mmap
import threading
import weakref
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from snakeleague.battlesnake.encoders import FEATURES, features
from snakeleague.battlesnake.rewards import Pay
from snakeleague.battlesnake.search.puct import (
    MASKED,
    Edge,
    Judge,
    Node,
    Nodes,
    Scratch,
    Walk,
    simulate,
)
from snakeleague.battlesnake.search.reuse import inherit
from snakeleague.battlesnake.settings import Rules, Settings
from snakeleague.battlesnake.state import ALIVE, State, sized
from snakeleague.battlesnake.territory import ACTIONS, facing, move_of
from snakeleague.errors import SnakeleagueError
from snakeleague.jit import inline, kernel
from snakeleague.jit.records import Array, record_type
from snakeleague.model import Network

MAX_BYTES = 2**27
"""Of one tree. A search ends early when its tree is full."""
REGRET = 0.15
"""An action that is this much worse than the most visited one has its share cut by a factor e."""

_NODE, _EDGE = record_type(Node), record_type(Edge)
_homes: weakref.WeakKeyDictionary[Network, tuple[Pay, int]] = weakref.WeakKeyDictionary()


def searchable(network: Network) -> bool:
    return network.encoding.name == FEATURES


def check_searchable(network: Network) -> None:
    if not searchable(network):
        raise SnakeleagueError(f"search needs a network on {FEATURES}, not {network.encoding.name}")


def _judge(network: Network, g: np.void) -> Judge:
    if network not in _homes:
        home = Settings.of_checkpoint(network.game)
        _homes[network] = Pay.of(home.rewards), home.seats
    pay, seats = _homes[network]
    living = g["cause"].tolist()[: g["snakes"]].count(ALIVE)
    return Judge(*network.dense, pay, max(seats, living) if g["snakes"] > 1 else 1)


def _reserve(count: int, record: np.dtype[np.void]) -> Array:
    """A large array is mapped, so that only its used part takes memory, and only while it lives.

    The C heap would keep freed trees, and a busy server would grow by hundreds of megabytes.
    """
    size = count * record.itemsize
    if size < 2**18:
        return np.empty(count, record)
    return np.frombuffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY), record)


@functools.lru_cache(256)
def _scratch(_thread: int, width: int, height: int) -> Scratch:
    state, walk, notes = (
        np.zeros(1, sized(of, width, height)) for of in (State, Walk, features.Notes)
    )
    inputs = np.zeros(features.FEATURES.itemsize, np.int8)
    return Scratch(state, walk, notes, inputs.view(features.FEATURES), inputs)


@inline
def _most_visited(edges: Array) -> int:
    best = 0
    for action in range(ACTIONS):
        if edges[action].visits + edges[action].prior > edges[best].visits + edges[best].prior:
            best = action
    return best


@kernel
def _move(root: Array, seat: int, action: int) -> int:
    return move_of(facing(root[0], seat), action)


@kernel
def _verdict(edges: Array, outputs: Array) -> None:
    best, total, value = _most_visited(edges), 0.0, 0.0
    for action in range(ACTIONS):
        edge = edges[action]
        regret = max(edges[best].mean - edge.mean, 0)
        weight = max(edge.visits + edge.prior, 0) * np.exp(-regret / REGRET)
        outputs[action] = np.log(weight + 1e-12)
        total, value = total + weight, value + weight * edge.mean
    outputs[ACTIONS] = value / total


class Option(NamedTuple):
    """What the search has found out about one move."""

    move: int
    visits: float
    """And its prior, which breaks ties."""
    value: float


class Tree:
    """A search tree. Several threads may grow it at once."""

    def __init__(
        self,
        network: Network,
        rules: Rules,
        position: Array,
        room: int,
        noise: float,
        earlier: "Tree | None" = None,
    ) -> None:
        """`position` is an array of one record, and `room` is for so many simulations.

        `earlier` is the last turn's tree, of which it takes over what still applies.
        """
        self._rules = rules
        root = position.view(np.uint8).copy().view(position.dtype)
        g = root[0]
        # The game's own random stream would tell the search where a royale zone shrinks next.
        g["random"] = int(noise * 2**53)
        self._judge, snakes = _judge(network, g), int(g["snakes"])
        self._terms: tuple[Network, Rules, int] = network, rules, snakes
        if earlier and earlier._terms != self._terms:
            earlier = None
        most = MAX_BYTES // (_NODE.itemsize + snakes * ACTIONS * _EDGE.itemsize)
        kept = min(earlier.nodes, most // 2) if earlier else 0
        room = min(1 + kept + room, most)
        edges = _reserve(room * snakes * ACTIONS, _EDGE).reshape(room, snakes, ACTIONS)
        self._nodes = Nodes(root, np.zeros(1, np.int64), _reserve(room, _NODE), edges)
        if earlier:
            inherit(earlier._nodes, self._nodes, self._scratch(), kept)
        if not self._nodes.size[0]:
            self.grow(1)

    def _scratch(self) -> Scratch:
        return _scratch(threading.get_ident(), self._rules.width, self._rules.height)

    @property
    def nodes(self) -> int:
        return min(int(self._nodes.size[0]), len(self._nodes.nodes))

    def grow(self, simulations: int) -> bool:
        """Run so many simulations, and say whether there is room for more."""
        return simulate(self._nodes, self._judge, self._scratch(), simulations)

    def best_move(self, seat: int) -> int:
        return max(self.options(seat), key=lambda option: option.visits).move

    def options(self, seat: int) -> list[Option]:
        """A living snake's moves, but for those that are masked."""
        edges = enumerate(self._nodes.edges[0, seat].tolist())
        return [
            Option(_move(self._nodes.root, seat, action), visits + prior, mean)
            for action, (prior, visits, mean) in edges
            if prior != MASKED
        ]

    def read(self, seat: int, outputs: NDArray[np.float32]) -> None:
        """Fill [ACTIONS + 1] with a snake's logits and value, as a network would.

        The most visited action has the highest logit.
        """
        _verdict(self._nodes.edges[0, seat], outputs)
