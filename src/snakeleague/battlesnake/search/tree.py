"""The compiled search's tree and its working memory."""

import functools
import threading

import numpy as np

from snakeleague.battlesnake.encoders import COMPILED
from snakeleague.battlesnake.engine.rewards import RewardTable
from snakeleague.battlesnake.engine.settings import Rewards, Rules
from snakeleague.battlesnake.engine.state import MAX_SNAKES, State, sized
from snakeleague.battlesnake.engine.territory import ACTIONS
from snakeleague.battlesnake.search.kernel import PLANNED_TURNS, Evaluator, Scratch, simulate
from snakeleague.battlesnake.search.objective import SearchRewards
from snakeleague.battlesnake.search.reuse import inherit
from snakeleague.jit.ahead import Call
from snakeleague.jit.calls import address_of
from snakeleague.jit.records import Array
from snakeleague.model import Network
from snakeleague.model.quantised import Activations, QuantisedStack
from snakeleague.search.node import Node, sized_for
from snakeleague.search.simulation import Nodes, Walk
from snakeleague.search.tree import Tree


def _seats(root: Array, snakes: int) -> int:
    """Large boards always take 8 lanes, which saves compiling the search once more."""
    return snakes if root.dtype == sized(State, 3, 3) else MAX_SNAKES


def _blank_scratch(encoder: str, width: int, height: int, seats: int) -> Scratch:
    kernels, walk = COMPILED[encoder], np.zeros(1, sized_for(Walk, seats, ACTIONS))
    state, notes = np.zeros(1, sized(State, width, height)), kernels.blank_notes(width, height)
    rows = np.full((1, seats), -1, np.int32)
    features = np.zeros((seats, kernels.features.itemsize), np.int8)
    moves = np.zeros((seats, ACTIONS), np.int8)
    turn = np.zeros(seats, np.int8), np.zeros(seats, np.int16)
    return Scratch(0, Activations.new(), walk, state, notes, rows, features, moves, *turn)


def _encoding(encoder: str, scratch: Scratch) -> Call:
    arrays = scratch.state, scratch.notes, scratch.rows, scratch.features, scratch.moves
    return COMPILED[encoder].kernel, arrays


@functools.lru_cache(256)
def _scratch(_thread: int, encoder: str, width: int, height: int, seats: int) -> Scratch:
    scratch = _blank_scratch(encoder, width, height, seats)
    return scratch._replace(encoder=address_of(*_encoding(encoder, scratch)))


def search_calls(encoder: str, width: int, height: int, snakes: int) -> list[Call]:
    """List the calls that encode, simulate and reuse a tree on such a board, to compile them."""
    root = np.zeros(1, sized(State, width, height))
    scratch = _blank_scratch(encoder, width, height, seats := _seats(root, snakes))
    nodes = np.zeros(1, sized_for(Node, seats, ACTIONS))
    tree = Nodes(np.zeros(1, np.int64), nodes, np.float32(1), np.float32(1))
    floats, table = np.zeros((1, 1), np.float32), RewardTable.of(Rewards(), snakes)
    stack = QuantisedStack.pack([(floats, floats[0])], 1)
    evaluator = Evaluator(stack, 0, table, table, floats, True, floats.astype(np.int16))
    return [
        _encoding(encoder, scratch),
        (simulate, (tree, root, evaluator, scratch, 1)),
        (inherit, (tree, root, tree, root, scratch, 1)),
    ]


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
        rewards: SearchRewards,
    ) -> None:
        seat, own, rivals, gains, _ = rewards
        seats = _seats(root, len(gains))
        self._root, self._layout = root, (network.encoding.name, rules.width, rules.height, seats)
        self._terms: tuple[object, ...] = network, rules, len(gains), seat, own, rivals
        if not (isinstance(earlier, CompiledTree) and earlier._terms == self._terms):
            earlier = None
        kept = earlier.nodes if earlier else 0
        super().__init__(seats, ACTIONS, kept + room, network.gamma, rewards.scale)
        plans = np.zeros((PLANNED_TURNS, seats), np.int16)
        self._evaluator = Evaluator(network.quantised, *rewards, plans)
        if earlier:
            kept = min(kept, max(len(self._nodes.nodes) - room, len(self._nodes.nodes) // 2))
            inherit(earlier._nodes, earlier._root, self._nodes, root, self._scratch(), kept)
        if not self._nodes.size[0]:
            self.grow(1)

    def _scratch(self) -> Scratch:
        return _scratch(threading.get_ident(), *self._layout)

    def grow(self, simulations: int) -> bool:
        return simulate(self._nodes, self._root, self._evaluator, self._scratch(), simulations)
