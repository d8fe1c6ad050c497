"""Who can sit in a seat."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from snakeleague.agents.effort import Effort
from snakeleague.errors import SnakeleagueError
from snakeleague.games import Batch, Game, Indices, Moves
from snakeleague.games.protocol import Mirror
from snakeleague.model import Network


class Mover(Protocol):
    """An agent that works out its moves by itself."""

    def moves(
        self, batch: Batch, games: Indices, seats: Indices, noise: NDArray[np.float64]
    ) -> Moves:
        """As `Batch.bot_moves`."""


@dataclass(frozen=True)
class Bot:
    """One of a game's built-in players."""

    name: str

    def moves(
        self, batch: Batch, games: Indices, seats: Indices, noise: NDArray[np.float64]
    ) -> Moves:
        return batch.bot_moves(self.name, games, seats, noise)


class SearchResult(NamedTuple):
    """What a search makes of N seats' positions."""

    action: Indices
    """[N] the one to play: the likeliest, but for a guess."""
    policy: NDArray[np.float32]
    """[N, A] each action's probability."""
    value: NDArray[np.float32]
    """[N]"""


class Planner(Protocol):
    """A search, which improves on a network's policy and value."""

    def search(
        self,
        network: Network,
        batch: Batch,
        games: Indices,
        seats: Indices,
        noise: NDArray[np.float64],
    ) -> SearchResult:
        """For these acting seats, which are in the order of their games."""


@runtime_checkable
class Searchable(Protocol):
    """A `Game` that has a search."""

    def planner(self, effort: Effort) -> Planner: ...

    def mirror(self, encoder: str) -> Mirror | None:
        """A symmetry of the game in this encoder's terms, if one is known."""


def searchable(game: Game) -> Searchable:
    if not isinstance(game, Searchable):
        raise SnakeleagueError(f"there is no search for {game.describe()['name']}")
    return game


@dataclass(frozen=True)
class Policy:
    """A network, and how it picks among its actions."""

    network: Network
    greedy: bool = True
    """Take the likeliest action instead of sampling."""
    epsilon: float = 0.0
    """When sampling: the probability of picking uniformly among the unmasked actions."""
    planner: Planner | None = None


Agent = Policy | Mover
