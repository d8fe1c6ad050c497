"""The search of one position, which can be grown at any time and read at any time."""

import functools
import mmap
import threading
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from snakeleague.battlesnake import encoders
from snakeleague.battlesnake.rewards import Pay
from snakeleague.battlesnake.search.objective import (
    AS_TRAINED,
    Goal,
    Objective,
    outcome_worths,
    pay_for,
)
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
from snakeleague.battlesnake.state import ALIVE, MAX_SNAKES, State, sized
from snakeleague.battlesnake.territory import ACTIONS
from snakeleague.errors import SnakeleagueError
from snakeleague.jit import inline, kernel
from snakeleague.jit.records import Array, record_type
from snakeleague.model import Network

MAX_BYTES = 2**27
"""Of one tree. A search ends early when its tree is full."""
REGRET = 0.15
"""An action that is this much worse than the most visited one has its share cut by a factor e."""

_NODE, _EDGE = record_type(Node), record_type(Edge)


def searchable(network: Network) -> bool:
    return network.encoding.name in encoders.KERNELS


def check_searchable(network: Network, objective: Objective = "trained") -> None:
    if not searchable(network):
        known = " or ".join(encoders.KERNELS)
        raise SnakeleagueError(f"search needs a network on {known}, not {network.encoding.name}")
    if objective in ("win", "place") and not network.shape.outcomes:
        raise SnakeleagueError(
            f"the objective {objective} needs a network that was trained with network.outcomes"
        )


@functools.lru_cache(64)
def _judge(network: Network, living: tuple[bool, ...], goal: Goal) -> Judge:
    home = Settings.of_checkpoint(network.game)
    snakes = max(home.seats, sum(living)) if len(living) > 1 else 1
    pay = trained = Pay.of(home.rewards)
    gains = np.zeros((len(living), 0), np.float32)
    if network.shape.outcomes:
        pay = pay_for(*goal, trained, snakes)
        if pay != trained:
            gains = outcome_worths(pay, snakes, living) - outcome_worths(trained, snakes, living)
    elif snakes > 1:  # Its values are in its own rewards, and only a tie can be valued anew.
        pay = pay_for("trained", goal.draw, trained, snakes)
        pay = pay._replace(later_wins_ties=goal == ("ladder", None))
    return Judge(*network.dense, pay, snakes, float(network.gamma), gains)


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
    kernels = encoders.KERNELS[encoder]
    state, walk, notes = (
        np.zeros(1, sized(of, width, height)) for of in (State, Walk, kernels.Notes)
    )
    rows = np.full((1, MAX_SNAKES), -1, np.int32)
    inputs = np.zeros((MAX_SNAKES, kernels.FEATURES.itemsize), np.int8)
    features, moves = inputs.reshape(-1).view(kernels.FEATURES), inputs[:, :ACTIONS].copy()
    return Scratch(state, walk, notes, rows, features, inputs, moves)


@inline
def _most_visited(edges: Array) -> int:
    best = 0
    for action in range(ACTIONS):
        if edges[action].visits + edges[action].prior > edges[best].visits + edges[best].prior:
            best = action
    return best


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
        goal: Goal = AS_TRAINED,
    ) -> None:
        """`position` is an array of one record, and `room` is for so many simulations.

        `earlier` is the last turn's tree, of which it takes over what still applies.
        """
        self._layout = network.encoding.name, rules.width, rules.height
        root = position.view(np.uint8).copy().view(position.dtype)
        g = root[0]
        # The game's own random stream would tell the search where a royale zone shrinks next.
        g["random"] = int(noise * 2**53)
        living = tuple(cause == ALIVE for cause in g["cause"].tolist()[: g["snakes"]])
        self._judge, snakes = _judge(network, living, goal), len(living)
        self._terms: tuple[Network, Rules, int, Goal] = network, rules, snakes, goal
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
        return _scratch(threading.get_ident(), *self._layout)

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
        return [
            Option(move, visits + prior, mean)
            for prior, visits, mean, move in self._nodes.edges[0, seat].tolist()
            if prior != MASKED
        ]

    def read(self, seat: int, outputs: NDArray[np.float32]) -> None:
        """Fill [ACTIONS + 1] with a snake's logits and value, as a network would.

        The most visited action has the highest logit.
        """
        _verdict(self._nodes.edges[0, seat], outputs)
