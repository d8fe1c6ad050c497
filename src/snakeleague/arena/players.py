"""What a PLAYER argument means: `[NAME=]SOURCE[,OPTION]...`."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

import msgspec

from snakeleague.battlesnake.champions import CHAMPION, Champions, champions
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.search import Effort, Search, check_searchable
from snakeleague.battlesnake.search.objective import AS_TRAINED
from snakeleague.battlesnake.settings import Settings
from snakeleague.errors import SnakeleagueError
from snakeleague.games import Game
from snakeleague.model import load_network
from snakeleague.play import Agent, Bot, Policy, check_fit
from snakeleague.ratings.read import tidy

MAX_PLAYERS, MAX_LABEL = 100, 200

_URL = re.compile(r"https?://", re.IGNORECASE)
_FUNCTION = re.compile(r"(.+\.py)(?::(\w+))?", re.DOTALL)
_OPTIONS = re.compile(r"(?:,sample|,(?:think-ms|simulations|threads|objective|draw)=[^,/=]*)*\Z")

Play = Literal["greedy", "sampled", "searched"]


class Identity(msgspec.Struct, frozen=True, omit_defaults=True):
    """A player as an arena folder describes it."""

    name: str
    kind: Literal["bot", "network", "url", "function"]
    source: str
    sha256: str = ""
    """Of a network's weights or a function's file, so that a changed one cannot resume."""
    play: Play | None = None
    """How a network picks its moves."""
    effort: Effort | None = None
    """Of its search."""


class Entrant(NamedTuple):
    """A player that is ready to be seated."""

    identity: Identity
    agent: Agent | None = None
    """For one that plays inside the simulator's batch. The others are sent requests."""
    address: str = ""
    """Of the others: a whole URL, password included, or `file.py:function`."""


def _exists(source: str) -> bool:
    function = _FUNCTION.fullmatch(source)
    return Path(function[1] if function else _OPTIONS.sub("", source)).exists()


def _split_label(argument: str) -> tuple[str | None, str]:
    """URLs and paths may hold `=` themselves, and then it starts no label."""
    label, _, source = argument.partition("=")
    if "=" not in _OPTIONS.sub("", argument) or _URL.match(argument) or _exists(argument):
        return None, argument
    if not 1 <= len(tidy(label)) <= MAX_LABEL:
        raise SnakeleagueError(f"the NAME in NAME=PLAYER must have 1 to {MAX_LABEL} characters")
    return tidy(label), source


def _url(source: str) -> Entrant:
    try:
        parts = urlsplit(source)
        if not parts.hostname or parts.port == 0:
            raise ValueError("it has no host or port")
    except ValueError as error:
        raise SnakeleagueError(f"{source!r} is not a valid URL: {error}") from None
    public = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    return Entrant(Identity(public, "url", public), address=source)


def _function(source: str, file: Path, function: str) -> Entrant:
    if not file.is_file():
        raise SnakeleagueError(f"{file}: there is no such Python file")
    digest = hashlib.sha256(file.read_bytes()).hexdigest()
    return Entrant(Identity(source, "function", source, digest), address=f"{file}:{function}")


def _own_way(options: str) -> tuple[bool, Effort]:
    """Whether it samples, and how it searches, from a text like `,think-ms=5,threads=2`."""
    own = dict(part.replace("think-", "think_").partition("=")[::2] for part in options.split(","))
    try:
        return "sample" in own, msgspec.convert(own, Effort, strict=False)
    except msgspec.ValidationError as error:
        raise SnakeleagueError(f"bad options {options!r}: {error}") from None


def _network(source: str, sample: bool, effort: Effort) -> Entrant:
    path = _OPTIONS.sub("", source)
    if path != CHAMPION and (not path or not Path(path).exists()):
        names = ", ".join([CHAMPION, *Battlesnake.bots])
        raise SnakeleagueError(
            f"{source!r} is not a player: give a built-in name ({names}), a checkpoint or run "
            "folder that exists, an http(s):// URL, or file.py:function. Only networks take "
            "options, which are ,sample ,think-ms=N ,simulations=N and ,threads=N"
        )
    if path != source:
        sample, effort = _own_way(source[len(path) :])
    if sample and effort:
        raise SnakeleagueError(f"{source} can sample or search, but not both")
    if not effort and effort.goal != AS_TRAINED:
        raise SnakeleagueError(f"{source}: an objective needs think-ms or simulations to act on")
    planner = Search(effort) if effort else None
    agent: Agent
    if path == CHAMPION:
        networks, agent = [each.network for each in champions()], Champions(not sample, planner)
    else:
        networks = [load_network(path)]
        agent = Policy(networks[0], not sample, planner=planner)
    digest = hashlib.sha256()
    for network in networks:
        if effort:
            check_searchable(network, effort.objective if path != CHAMPION else "trained")
        for name in sorted(network.weights):
            digest.update(network.weights[name].tobytes())
    play: Play = "searched" if effort else "sampled" if sample else "greedy"
    identity = Identity(source, "network", path, digest.hexdigest(), play, effort or None)
    return Entrant(identity, agent)


def _of_other_game(source: str, sample: bool, effort: Effort, game: Game) -> Entrant:
    if source in game.bots:
        return Entrant(Identity(source, "bot", source), Bot(source))
    if source == CHAMPION or not Path(_OPTIONS.sub("", source)).exists():
        raise SnakeleagueError(
            f"{source!r} is not a player of this game: give a built-in name "
            f"({', '.join(game.bots)}), or a checkpoint or run folder that exists"
        )
    return _network(source, sample, effort)


def _load(source: str, sample: bool, effort: Effort) -> Entrant:
    if source in Battlesnake.bots:
        return Entrant(Identity(source, "bot", source), Bot(source))
    if _URL.match(source):
        return _url(source)
    if function := _FUNCTION.fullmatch(source):
        return _function(source, Path(function[1]), function[2] or "move")
    return _network(source, sample, effort)


def load_entrants(
    arguments: Sequence[str],
    *,
    sample: bool = False,
    effort: Effort | None = None,
    game: Game | None = None,
) -> list[Entrant]:
    """The players, under distinct names: one that is repeated gains #2, #3 and so on.

    `game` is the one that they play, if that is not Battlesnake.
    """
    if not 1 <= len(arguments) <= MAX_PLAYERS:
        raise SnakeleagueError(f"an arena takes 1 to {MAX_PLAYERS} players, not {len(arguments)}")
    for argument in arguments:
        if argument.encode(errors="replace").decode() != argument:
            raise SnakeleagueError(f"the player {argument!r} is not UTF-8 text")
    parts = [_split_label(argument) for argument in arguments]
    taken = [label for label, _ in parts if label]
    if twice := [label for label in taken if taken.count(label) > 1]:
        raise SnakeleagueError(f"two players are named {twice[0]!r}")
    entrants = []
    for name, source in parts:
        way = source, sample, effort or Effort()
        entrant = _of_other_game(*way, game) if game else _load(*way)
        if name is None:
            name, copy = tidy(entrant.identity.name), 1
            while name in taken:
                copy += 1
                name = f"{tidy(entrant.identity.name)}#{copy}"
            taken.append(name)
        identity = msgspec.structs.replace(entrant.identity, name=name)
        entrants.append(entrant._replace(identity=identity))
    if (sample or effort) and not any(each.identity.kind == "network" for each in entrants):
        raise SnakeleagueError("only networks sample or search, and no player is one")
    return entrants


def usual_game(entrants: Sequence[Entrant], snakes: int | None) -> Settings:
    """The first network's own game, or else the standard one, with no more seats than players."""
    networks = [e.agent.network for e in entrants if isinstance(e.agent, Policy)]
    home = Settings.of_checkpoint(networks[0].game) if networks else Settings()
    seats = min(home.seats, max(len(entrants), 2)) if snakes is None else snakes
    mode = home.mode
    if mode in ("standard", "duel"):
        mode = "duel" if seats == 2 else "standard"
    return msgspec.structs.replace(home, mode=mode, snakes=seats, turn_limit=Settings().turn_limit)


def agents_of(entrants: Sequence[Entrant], game: Game) -> dict[int, Agent]:
    """The players that run in the batch, by number. A network must be able to read the game."""
    for entrant in entrants:
        if isinstance(entrant.agent, Policy):
            check_fit(entrant.agent.network, game, entrant.identity.source)
    return {number: e.agent for number, e in enumerate(entrants) if e.agent is not None}
