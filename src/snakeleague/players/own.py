"""The user's own function or object as a player, in any game but Battlesnake.

It runs in this process, and is asked for one decision at a time.
"""

import functools
import operator
import re
import runpy
import sys
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self, cast

import numpy as np
from numpy.typing import NDArray

from snakeleague.errors import SnakeleagueError
from snakeleague.games import Batch, Encoding, Game, Indices, Moves
from snakeleague.games.loading import OPENSPIEL
from snakeleague.players.entrant import Entrant, Identity, PlayerKind
from snakeleague.players.parameters import Parameters
from snakeleague.players.privacy import public
from snakeleague.players.protocol import Agent
from snakeleague.players.remote.sources import snake_checksum
from snakeleague.system import plugins

_ONE_AT_A_TIME = threading.RLock()
"""Games are played on several threads, and the user's code need not expect that."""


class Situation(NamedTuple):
    """All that a seat knows when it has to move."""

    observation: NDArray[np.float32]
    """What a network of the game's first encoder sees."""
    actions: tuple[int, ...]
    """Those that it may take."""
    seat: int
    knows: Any
    """The same in the game's own terms, such as OpenSpiel's information state string; or None."""


def _takes_state(player: Any) -> bool:
    """Say whether it is one of OpenSpiel's bots or policies."""
    is_bot = hasattr(player, "step") and not callable(player)
    return (is_bot or hasattr(player, "action_probabilities")) and not hasattr(player, "move")


def _ask_with_state(player: Any, state: Any, seat: int) -> Any:
    if hasattr(player, "action_probabilities"):
        return player.action_probabilities(state, *[seat] * state.is_simultaneous_node())
    if type(player).__module__ == "pyspiel" and player.provides_policy():
        # In a seat that is not its own, its policy is empty, and its `step` would crash.
        if policy := dict(player.get_policy(state)):
            return policy
    elif not callable(getattr(player, "player_id", None)) or player.player_id() == seat:
        return player.step(state)
    raise SnakeleagueError(f"a bot is not made for seat {seat}; give a list, one for each seat")


def _odds_in(answer: Any, legal: tuple[int, ...]) -> NDArray[np.float64] | None:
    """The probability that an answer gives each legal action, or None if it is no good."""
    try:
        stated = answer if isinstance(answer, Mapping) else {answer: 1}
        given = {operator.index(action): float(odds) for action, odds in stated.items()}
    except (TypeError, ValueError):
        return None
    odds = np.array([given.pop(action, 0.0) for action in legal])
    is_distribution = odds.min() >= 0 and abs(odds.sum() - 1) < 1e-3
    return odds if is_distribution and not any(given.values()) else None


@dataclass(frozen=True, eq=False)
class OwnAgent:
    name: str
    players: tuple[Any, ...]
    """One for each seat."""
    encoding: Encoding

    def _ask(self, batch: Batch, game: int, seen: Situation) -> Any:
        if _takes_state(player := self.players[seen.seat]):
            return _ask_with_state(player, cast(Any, batch).spiel_state(game), seen.seat)
        return getattr(player, "move", player)(seen)

    def moves(
        self, batch: Batch, games: Indices, seats: Indices, noise: NDArray[np.float64]
    ) -> Moves:
        view, encoding = batch.observe(self.encoding.name, games, seats), self.encoding
        observations = np.multiply(view.features, encoding.scale, dtype=np.float32)
        actions = []
        with _ONE_AT_A_TIME, plugins.blaming(self.name):
            for row, (game, seat) in enumerate(zip(games.tolist(), seats.tolist(), strict=True)):
                legal = tuple(np.flatnonzero(view.moves[row] >= 0).tolist())
                observation = observations[row].reshape(encoding.shape).copy()
                seen = Situation(observation, legal, seat, batch.knowledge(game, seat))
                if (odds := _odds_in(answer := self._ask(batch, game, seen), legal)) is None:
                    raise SnakeleagueError(
                        f"{self.name} answered {answer!r:.80} in seat {seat}. It must give one of "
                        f"the actions {legal!r:.80}, or a dict of their probabilities with sum 1"
                    )
                bounds = odds.cumsum()
                actions.append(legal[bounds.searchsorted(noise[row] * bounds[-1], "right")])
        moves: Moves = view.moves[np.arange(len(actions)), actions]
        return moves


@functools.lru_cache(16)
def _run(file: Path, checksum: str) -> dict[str, Any]:
    """A file's globals. It is run again only once its `checksum` has changed."""
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    return runpy.run_path(str(file))


@dataclass(frozen=True)
class OwnEntrant(Entrant):
    """None of its code runs before it is seated, as a stranger's config may have named it."""

    source: Any

    @classmethod
    def load(cls, source: Any) -> Self | None:
        if not isinstance(source, str):
            first = source[0] if isinstance(source, list | tuple) and source else source
            return cls(Identity(name := plugins.name_of(first), "function", name), source)
        if not (parts := re.fullmatch(r"(.+\.py)(?::(\w+))?", source, re.DOTALL)):
            return None
        if not (file := Path(parts[1])).is_file():
            raise SnakeleagueError(f"{public(str(file))}: there is no such Python file")
        return cls(
            Identity(source, "function", source, snake_checksum(file)),
            f"{file}:{parts[2] or 'move'}",
        )

    def _found(self) -> Any:
        if not isinstance(self.source, str):
            return self.source
        file, _, name = self.source.rpartition(":")
        if name not in (found := _run(Path(file).resolve(), self.identity.sha256)):
            raise SnakeleagueError(f"{file} has no function or object {name!r}")
        return found[name]

    def agent_for(self, game: Game) -> Agent:
        name = self.identity.name
        with plugins.blaming(name):
            found = self._found()
            each = found if isinstance(found, list | tuple) else [found] * game.seats
            players = tuple(player() if isinstance(player, type) else player for player in each)
        if len(players) != game.seats:
            raise SnakeleagueError(f"{name} lists {len(players)} players for {game.seats} seats")
        for player in players:
            if not (_takes_state(player) or callable(getattr(player, "move", player))):
                raise SnakeleagueError(
                    f"{name} is no player: give a function, an object with a method `move`, or "
                    f"one of OpenSpiel's bots or policies, not a {type(player).__name__}"
                )
            if _takes_state(player) and not game.describe()["name"].startswith(OPENSPIEL):
                raise SnakeleagueError(f"{name} takes OpenSpiel's states: it needs {OPENSPIEL}NAME")
        return OwnAgent(name, players, game.encoding(game.encoders[0]))

    def with_parameters(self, parameters: Parameters) -> Self:
        raise SnakeleagueError(f"{self.identity.source} takes parameters only in Battlesnake")


OWN_KIND = PlayerKind("file.py:function", OwnEntrant.load)
