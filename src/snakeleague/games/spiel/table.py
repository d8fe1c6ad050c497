"""A small zero-sum game of OpenSpiel's for two, written out whole and played in arrays."""

import itertools
from collections import deque
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from snakeleague.errors import SnakeleagueError
from snakeleague.games.exact import SequenceForm
from snakeleague.games.protocol import GameTree, Indices, Moves
from snakeleague.games.small import Branches, SmallBatch
from snakeleague.games.spiel.rules import SpielRules, chance_draw

MAX_NODES, MAX_NUMBERS = 400_000, 20_000_000
"""The second limit is on the features and actions of all information states."""
_PROBES = 100

Way = int | tuple[int, ...]
"""What leads from a state to a child: the outcome of chance, or a move for each seat."""


def _ways(state: Any) -> list[tuple[Way, float]]:
    """Each way on from a state, with the probability that chance has in it."""
    if state.is_chance_node():
        return [(outcome, odds) for outcome, odds in state.chance_outcomes() if odds]
    own = (state.legal_actions(seat) or [0] for seat in (0, 1))
    return [] if state.is_terminal() else [(moves, 1.0) for moves in itertools.product(*own)]


def _follow(rules: SpielRules, state: Any, way: Way) -> Any:
    if isinstance(way, tuple):
        rules.play(state, way)
    else:
        state.apply_action(way)
    return state


def _looks_small(rules: SpielRules) -> bool:
    """Estimate the number of nodes from the choices in a few random games (Knuth, 1975)."""
    total, rng = 0, np.random.default_rng(0)
    for _ in range(_PROBES):
        state, width = rules.game.new_initial_state(), 1
        while ways := _ways(state):
            width *= len(ways)
            if (total := total + width) > _PROBES * MAX_NODES:
                return False
            _follow(rules, state, ways[rng.integers(len(ways))][0])
    return total <= _PROBES * MAX_NODES


class SpielTable(Branches):
    """A tree with chance in it, and the way that leads to each node."""

    def __init__(self, tree: GameTree, rules: SpielRules, ways: list[Way]) -> None:
        super().__init__(tree)
        self._rules, self._ways = rules, ways
        self._bounds = (tree.reach / tree.reach[self.parents]).cumsum()
        """The children of a chance node share a stretch of length 1 in this rising sum."""

    def drawn(self, nodes: Indices, noise: NDArray[np.float64]) -> Indices:
        """Return the children of chance nodes that this noise in [0, 1) picks."""
        first = self.first_child[nodes]
        found = self._bounds.searchsorted(self._bounds[first - 1] + noise, "right")
        return np.asarray(np.minimum(found, first + self.tree.outcomes[nodes] - 1))

    def state_at(self, node: int) -> Any:
        if not node:
            return self._rules.game.new_initial_state()
        return _follow(self._rules, self.state_at(self.parents[node]), self._ways[node])


def written_out(rules: SpielRules) -> SpielTable | None:
    """Return the game's table, unless it is too large or a seat forgets what it saw or did."""
    if not _looks_small(rules):
        return None
    waiting, encoding = deque([rules.game.new_initial_state()]), rules.encoding
    numbers: dict[tuple[int, str | None], int] = {}
    ways: list[Way] = [0]
    states: list[list[int]] = []
    features: list[NDArray[np.float32]] = []
    gains, outcomes, reach, allowed = [], [], [1.0], []
    while waiting:
        state, turn = waiting.popleft(), [-1, -1]
        for seat in rules.movers(state):
            turn[seat] = numbers.setdefault((seat, rules.knowledge(state, seat)), len(numbers))
            if len(numbers) > len(features):
                features.append(rules.features(state, seat))
                allowed.append(np.isin(np.arange(encoding.actions), state.legal_actions(seat)))
        for way, odds in (onward := _ways(state)):
            waiting.append(_follow(rules, state.clone(), way))
            ways.append(way)
            reach.append(reach[len(states)] * odds)
        states.append(turn)
        gains.append(0.0 if onward else state.returns()[0])
        outcomes.append(len(onward) * state.is_chance_node())
        size = len(numbers) * (encoding.shape[0] + encoding.actions)
        if len(ways) > MAX_NODES or size > MAX_NUMBERS:
            return None
    tree = GameTree(
        starts=1,
        states=np.array(states),
        gains=np.array(gains),
        allowed=np.array(allowed),
        features=np.array(features),
        knows=[text for _, text in numbers],
        outcomes=np.array(outcomes),
        reach=np.array(reach),
    )
    try:
        SequenceForm(tree)
    except SnakeleagueError:
        return None
    return SpielTable(tree, rules, ways)


class TableBatch(SmallBatch):
    """On the same seeds and moves, it plays the same games as a `StateBatch`."""

    def __init__(self, table: SpielTable, games: int, unit: float) -> None:
        super().__init__(table, games)
        self._table, self._unit = table, np.float32(unit)
        self._seeds, self._draws = np.zeros(games, np.uint64), np.zeros(games, np.uint64)

    def _enter(self, games: Indices, nodes: Indices) -> None:
        while len(rows := np.flatnonzero(self._tree.outcomes[nodes])):
            noise = chance_draw(self._seeds[games[rows]], self._draws[games[rows]])
            nodes[rows] = self._table.drawn(nodes[rows], noise)
            self._draws[games[rows]] += np.uint64(1)
        super()._enter(games, nodes)

    def reset(self, games: Indices, seeds: NDArray[np.uint64]) -> None:
        self._seeds[games], self._draws[games] = seeds, 0
        super().reset(games, seeds)

    def step(self, moves: Moves) -> NDArray[np.float32]:
        return super().step(moves) / self._unit

    def arrays(self) -> Mapping[str, NDArray[Any]]:
        return {**super().arrays(), "seeds": self._seeds, "draws": self._draws}

    def spiel_state(self, game: int) -> Any:
        """Return a copy of a game's whole state."""
        return self._table.state_at(self._nodes[game])

    def determinize(self, seat: int, rng: np.random.Generator) -> None:
        """Draw a new seed too, for the chance to come."""
        self._seeds[0], self._draws[0] = rng.integers(2**64, dtype=np.uint64), 0
        super().determinize(seat, rng)
