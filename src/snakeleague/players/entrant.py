"""The one interface of every kind of player."""

import dataclasses
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, Self

import msgspec

from snakeleague.errors import SnakeleagueError
from snakeleague.games import Batch, Game
from snakeleague.model import Network
from snakeleague.players.description import OPTION_NAMES
from snakeleague.players.parameters import Parameters
from snakeleague.players.privacy import COMMAND
from snakeleague.players.protocol import Agent, Policy
from snakeleague.players.remote.protocol import Remote
from snakeleague.search.effort import Effort
from snakeleague.system.text import pasteable

OnFault = Callable[[str], object]
"""It is told what was wrong with each late or bad answer."""


class Identity(msgspec.Struct, frozen=True, omit_defaults=True):
    """All that may be shown and stored of a player. It never holds a key or a password."""

    name: str
    kind: Literal["bot", "network", "url", "function"]
    source: str
    sha256: str = ""
    """A checksum of what decides its moves, so that a changed player cannot resume."""
    play: Literal["greedy", "sampled", "searched"] | None = None
    """How a network picks its moves."""
    effort: Effort | None = None
    """How it searches."""


@dataclass(frozen=True)
class Entrant:
    """A player that is ready to be seated.

    A kind of player either has `agent_for`, or is not `batched` and has `connect` and `seated`.
    Every other member says by default that the player lacks it.
    """

    identity: Identity
    _: KW_ONLY
    options: str = ""
    """Those that it was given after commas."""
    effort: Effort = dataclasses.field(default_factory=Effort)
    """How a network searches, or would if it were given time."""
    parameters: Parameters = dataclasses.field(default_factory=dict)
    """A Python file's constants, or a command's environment variables."""

    batched: ClassVar[bool] = True
    """It moves for many games at once in this process. Any other is sent requests."""

    def agent_for(self, game: Game) -> Agent:
        """Return the agent that plays this game inside a batch."""
        raise self._clone_it("answers one request at a time, too slowly to train against")

    def connect(self) -> AbstractContextManager[Remote]:
        """Start a player that is sent requests, or see that it is up."""
        raise SnakeleagueError(f"{self.identity.source} is not sent requests")

    def seated(self, game: Game, on_fault: OnFault | None = None) -> AbstractContextManager[Agent]:
        """Give an agent for as long as the context lasts, however slowly the player answers."""
        return nullcontext(self.agent_for(game))

    @property
    def networks(self) -> Sequence[Network]:
        """The networks that it plays by. A player with any takes the search options."""
        return ()

    def networks_in(self, game: Game) -> Sequence[Network]:
        """Return those of its networks that it may play this game by."""
        return self.networks

    @property
    def trained_on(self) -> dict[str, Any] | None:
        """The description of the game that it was made for, if there is just one."""
        return None

    @property
    def checkpoint(self) -> Path | None:
        """The file that holds it, if it is a single network."""
        return None

    @property
    def main_network(self) -> str | None:
        """The source of the network that is most like it."""
        return None

    @property
    def has_secret(self) -> bool:
        """Whether its source looks as if it held a key or a password."""
        return False

    def network_for(self, game: Game) -> Network:
        """Return the one network that stands for it in this game."""
        raise self._clone_it("has no weights for a run to keep or to start from")

    def policy_at(self, batch: Batch, draw: float) -> Policy | None:
        """Return the bare policy that moves in a batch of one position, if a network does.

        `draw` is in [0, 1), and the same throughout a game.
        """
        return None

    def with_search(self, game: Game, sample: bool, effort: Effort) -> Self:
        """Return the same player, with its networks picking their moves in this way."""
        return self

    def with_parameters(self, parameters: Parameters) -> Self:
        """Return the same snake with these parameters as well."""
        raise SnakeleagueError(
            f"{self.identity.source} takes no parameters, such as {', '.join(parameters)}: only "
            f"a Python file and {COMMAND}COMMAND do. Networks take {OPTION_NAMES}"
        )

    def known_as(self, **changes: Any) -> Self:
        """Return the same player with these fields of its identity changed."""
        return dataclasses.replace(self, identity=msgspec.structs.replace(self.identity, **changes))

    def _clone_it(self, lack: str, named: str = "") -> SnakeleagueError:
        source = self.identity.source
        return SnakeleagueError(
            f"{source} {lack}. Make a checkpoint of it first: "
            f"snakeleague imitate {named or pasteable(source)} --out clone.safetensors"
        )


@dataclass(frozen=True)
class AgentEntrant(Entrant):
    """A player that is one agent in every game, as a bot is."""

    agent: Agent

    def agent_for(self, game: Game) -> Agent:
        return self.agent


class PlayerKind(NamedTuple):
    """A way to name a player. A game lists its own, and a plugin may be one."""

    example: str
    load: Callable[[Any], Entrant | None]
    """It is given a source, and returns None for one of another kind."""
