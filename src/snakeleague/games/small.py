"""Two-seat zero-sum games that are small enough to be written out whole, as tables."""

import itertools
from abc import abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from snakeleague.errors import SnakeleagueError
from snakeleague.games.protocol import (
    Batch,
    Encoding,
    Game,
    GameTree,
    Indices,
    Moves,
    Status,
    View,
    pick_unmasked,
)

ENCODER = "one-hot-1"
"""Which of the game's information states the seat is in."""
MAX_NODES, MAX_STATES = 100_000, 2_000

History = tuple[tuple[int, int], ...]
"""Both seats' actions in each step so far, with 0 for a seat that waited."""


class InformationState(NamedTuple):
    """What a seat faces."""

    knows: Hashable
    """All that it has seen and done."""
    actions: tuple[int, ...]


Turn = tuple[InformationState | None, InformationState | None]
"""For each seat; None if it waits."""


class Branches:
    """How the nodes of a `GameTree` hang together."""

    def __init__(self, tree: GameTree) -> None:
        self.tree, self._ranks = tree, tree.allowed.cumsum(1) - 1
        self._choices = np.where(tree.states < 0, 1, tree.allowed.sum(1)[tree.states])
        counts = np.where((tree.states >= 0).any(1), self._choices.prod(1), tree.outcomes)
        self.first_child: Indices = tree.starts + counts.cumsum() - counts
        """[nodes] the others follow it, ordered by the first seat's action, then the second's."""
        self.parents = np.append(np.arange(tree.starts), np.arange(len(counts)).repeat(counts))
        """[nodes] a start is its own."""

    def children(self, nodes: Indices, moves: Moves) -> Indices:
        """Return where [N, 2] moves lead from nodes in which a seat moves."""
        acts = (states := self.tree.states[nodes]) >= 0
        rank = (acts * self._ranks[states, acts * moves]).clip(0)
        return np.asarray(
            self.first_child[nodes] + rank[:, 0] * self._choices[nodes, 1] + rank[:, 1]
        )


class SmallGame(Game):
    """A `Game` from its `rules`. Its first nodes are the starts, one for each deal."""

    seats, encoders, bots = 2, (ENCODER,), ("random",)
    needs_mixing = has_chance = True
    """Its chance lies in the players' mixing. A random opening would make it another game."""
    game_tree: GameTree
    name: str
    deals: Sequence[Any] = (None,)
    """What chance may decide before the first move. All are equally likely."""

    @abstractmethod
    def rules(self, deal: Any, history: History) -> Turn | float:
        """Who moves next; or, at the end, what the first seat gains and the second loses."""

    def __init__(self) -> None:
        nodes: list[tuple[Any, History]] = [(deal, ()) for deal in self.deals]
        numbers: dict[InformationState, int] = {}
        states, gains = [], []
        for deal, history in nodes:
            found = self.rules(deal, history)
            turn, gain = (found, 0.0) if isinstance(found, tuple) else ((None, None), found)
            states.append([numbers.setdefault(each, len(numbers)) if each else -1 for each in turn])
            gains.append(gain)
            if any(turn):
                own = (sorted(each.actions) if each else [0] for each in turn)
                nodes += [(deal, (*history, (a, b))) for a, b in itertools.product(*own)]
            if len(nodes) > MAX_NODES or len(numbers) > MAX_STATES:
                raise SnakeleagueError(
                    f"a small game has up to {MAX_NODES:,} positions and {MAX_STATES:,} "
                    f"information states, and {self.name} has more"
                )
        actions = range(max(max(choice.actions) for choice in numbers) + 1)
        allowed = np.array([[a in choice.actions for a in actions] for choice in numbers])
        self.game_tree = tree = GameTree(
            starts=len(self.deals),
            states=np.array(states),
            gains=np.array(gains, np.float64),
            allowed=allowed,
            features=np.eye(len(numbers), dtype=np.int8),
            knows=[choice.knows for choice in numbers],
            outcomes=np.zeros(len(nodes), np.intp),
            reach=np.full(len(nodes), 1 / len(self.deals)),
        )
        self.branches = Branches(tree)
        amounts = np.unique(abs(tree.gains[tree.gains != 0]))
        self.stake = float(amounts[-1]) if len(amounts) > 1 else None
        """It is a game of stakes if some wins pay more than others."""
        faced = [own[own >= 0] for own in tree.states.T]
        self.perfect_information = all(len(set(own)) == len(own) for own in faced)
        """Nothing is hidden if each information state of a seat is a single node."""

    def encoding(self, encoder: str) -> Encoding:
        states, actions = self.game_tree.allowed.shape
        return Encoding(ENCODER, (states,), actions)

    def describe(self) -> dict[str, Any]:
        return {"name": self.name}

    def batch(self, games: int) -> "SmallBatch":
        return SmallBatch(self.branches, games)


class SmallBatch(Batch):
    def __init__(self, branches: Branches, games: int) -> None:
        self._branches, self._tree, self._nodes = branches, branches.tree, np.zeros(games, np.intp)
        self.status = Status.blank(games, 2)

    def _enter(self, games: Indices, nodes: Indices) -> None:
        status, acting = self.status, self._tree.states[nodes] >= 0
        self._nodes[games], status.acting[games] = nodes, acting
        status.over[games], status.live[games] = ~acting.any(1), acting.any(1, keepdims=True)
        status.score[games] = self._tree.gains[nodes, None] * [1, -1]

    def reset(self, games: Indices, seeds: NDArray[np.uint64]) -> None:
        self.status.turn[games] = 0
        self._enter(games, (seeds % self._tree.starts).astype(np.intp))

    def observe(self, encoder: str, games: Indices, seats: Indices) -> View:
        states, allowed = self._tree.states[self._nodes[games], seats], self._tree.allowed
        actions = np.arange(allowed.shape[1], dtype=np.int16)
        return View(self._tree.features[states], np.where(allowed[states], actions, np.int16(-1)))

    def knowledge(self, game: int, seat: int) -> Any:
        return self._tree.knows[self._tree.states[self._nodes[game], seat]]

    def bot_moves(
        self, bot: str, games: Indices, seats: Indices, noise: NDArray[np.float64]
    ) -> Moves:
        return pick_unmasked(self.observe(ENCODER, games, seats), noise)

    def step(self, moves: Moves) -> NDArray[np.float32]:
        games, rewards = np.flatnonzero(~self.status.over), np.zeros(moves.shape, np.float32)
        self._enter(games, self._branches.children(self._nodes[games], moves[games]))
        self.status.turn[games] += 1
        rewards[games] = self.status.score[games]
        return rewards

    def arrays(self) -> Mapping[str, NDArray[Any]]:
        return {"nodes": self._nodes}

    def determinize(self, seat: int, rng: np.random.Generator) -> None:
        """Go to any node of the seat's information state, as likely as chance makes it."""
        states = self._tree.states[:, seat]
        alike = np.flatnonzero(states == states[self._nodes[0]])
        reach = self._tree.reach[alike]
        self._enter(np.arange(1), rng.choice(alike, 1, p=reach / reach.sum()))
