"""The files of an arena folder, and the results in them. The arena may still be playing."""

import uuid
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar

import msgspec

from snakeleague.errors import SnakeleagueError
from snakeleague.ratings.evidence import Evidence
from snakeleague.ratings.read.cells import tidy
from snakeleague.ratings.read.folders import ANCHOR as ANCHOR
from snakeleague.ratings.read.folders import Folder
from snakeleague.ratings.read.reading import Reading
from snakeleague.ratings.results import Results

PLAN_FILE, GAMES_FILE = "arena.json", "games.jsonl"
FORMAT, VERSION = "snakeleague-arena", 2
MAX_LINE = 4_000_000  # bytes

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class _Numbered(Protocol):
    number: int


Header = TypeVar("Header")
Line = TypeVar("Line", bound=_Numbered)


class CutOffError(SnakeleagueError):
    """The last line was still being written. It starts `offset` bytes into the file."""

    offset: int


class _Envelope(msgspec.Struct):
    format: object = None
    version: int = 0


def read_header(folder: Path, kind: type[Header]) -> Header:
    """A folder's arena.json, if it has a format that we know."""
    with (folder / PLAN_FILE).open("rb") as file:
        text = file.read(MAX_LINE).removeprefix(_BYTE_ORDER_MARK)
    try:
        envelope = msgspec.json.decode(text, type=_Envelope)
        if envelope.format != FORMAT or envelope.version < 1:
            raise SnakeleagueError(f"{PLAN_FILE} does not describe a snakeleague arena")
        if envelope.version > VERSION:
            raise SnakeleagueError(
                f"this arena has format {envelope.version}, and this snakeleague reads format "
                f"{VERSION}; upgrade snakeleague"
            )
        return msgspec.json.decode(text, type=kind)
    except _UNREADABLE as error:
        raise SnakeleagueError(f"{PLAN_FILE} is damaged: {error}") from None


def read_lines(folder: Path, kind: type[Line], check: Callable[[Line], None]) -> Iterator[Line]:
    """The games in a folder's games.jsonl. What `check` objects to is named by its line."""
    if not (folder / GAMES_FILE).exists():
        return
    decoder, count = msgspec.json.Decoder(kind), 0
    with (folder / GAMES_FILE).open("rb") as file:
        for line, text in enumerate(iter(lambda: file.readline(MAX_LINE), b""), 1):
            if text.isspace():
                continue
            try:
                if len(text) == MAX_LINE:
                    raise SnakeleagueError(f"past the limit of {MAX_LINE:,} bytes")
                game = decoder.decode(text.removeprefix(_BYTE_ORDER_MARK))
                if game.number != (count := count + 1):
                    raise SnakeleagueError(f"expected game {count}, not game {game.number}")
                check(game)
            except (SnakeleagueError, msgspec.ValidationError) as error:
                raise SnakeleagueError(f"{GAMES_FILE}, line {line}: {error}") from None
            except _UNREADABLE as error:
                if text.endswith(b"\n") or text.count(b'"seats"') > 1:
                    raise SnakeleagueError(f"{GAMES_FILE}, line {line}: {error}") from None
                cut = CutOffError(
                    f"{GAMES_FILE}, line {line}: the game is cut off; repeat the arena's command "
                    "to play it again"
                )
                cut.offset = file.tell() - len(text)
                raise cut from None
            yield game


class _Player(msgspec.Struct):
    name: str
    kind: str = ""
    source: str = ""
    sha256: str = ""
    play: str | None = None
    effort: dict[str, Any] | None = None

    def described(self, game: str) -> Hashable:
        """All that the folder knows of who this is."""
        if self.kind == "network":
            return self.kind, self.sha256, self.play, str(self.effort or "")
        return self.kind, game, self.sha256 or self.source


class _Plan(msgspec.Struct):
    players: list[_Player]
    seed: int = 0
    game: dict[str, Any] = {}
    other: dict[str, Any] | None = None


class _Seat(msgspec.Struct, gc=False):
    player: int
    place: int
    cause: str
    moves: str = ""
    faults: dict[str, int] | None = None


class _Game(msgspec.Struct, gc=False):
    number: int
    turns: int
    seats: list[_Seat]
    seed: int = 0
    trace: str = ""


def was_down(faults: Mapping[str, int] | None) -> bool:
    """Whether a seat of format 1 missed moves because its server was gone, not late or wrong."""
    if not faults or not any(fault.startswith("/move: ") for fault in faults):
        return False
    return any(
        fault.endswith(": the connection was refused")
        or fault.startswith("/end: the connection failed")
        for fault in faults
    )


def evidence_among(players: Iterable[Any]) -> Evidence:
    """For the games of these players, as arena.json describes them."""
    return Evidence(
        [
            tidy(player.name)
            for player in players
            if player.play == "sampled" or (player.kind, player.source) == ("bot", "random")
        ]
    )


def course_of(games: Sequence[Any], players: Sequence[Hashable]) -> tuple[Hashable, str]:
    """How a contest went and, if that is known, how it began; given its lines of games.jsonl."""
    start, _, course = games[0].trace.rpartition("-")
    seats = (
        (players[seat.player], game.turns, seat.place, seat.cause, seat.moves.lower())
        for game in games
        for seat in game.seats
    )
    return (course, frozenset(seats)), start


def id_of_game(seed: int, number: int, mode: str, names: list[str]) -> uuid.UUID:
    """The id under which snakes see a game. It repeats when the same game is played again."""
    return uuid.uuid5(uuid.NAMESPACE_OID, repr((seed, number, mode, names)))


def note_endings(folder: Path, reading: Reading) -> None:
    """So that its games are known again in an export, or in a server's record."""
    plan = read_header(folder, _Plan)
    for games in _contests(folder, len(plan.players), reading):
        for game in games:
            names = [plan.players[seat.player].name for seat in game.seats]
            known = str(id_of_game(plan.seed, game.number, plan.game.get("mode", ""), names))
            places = [seat.place for seat in game.seats]
            reading.note_ending(known, game.turns, list(map(tidy, names)), places)


def solo_places(ends: Sequence[tuple[int, str]]) -> list[int]:
    """Rank games played alone on one seed, each given as its turns and its cause of death."""
    lived = [turns + (not cause) for turns, cause in ends]
    return [1 + sum(other > own for other in lived) for own in lived]


def _contests(folder: Path, players: int, reading: Reading) -> Iterator[list[_Game]]:
    """Each game by itself, except that the players' solo games on one seed come together."""

    def check(game: _Game) -> None:
        if not game.seats or not all(0 <= seat.player < players for seat in game.seats):
            raise SnakeleagueError(f"the seats do not fit the players in {PLAN_FILE}")

    games: list[_Game] = []
    try:
        for game in read_lines(folder, _Game, check):
            games.append(game)
            if len(game.seats) > 1 or len(games) == players:
                yield games
                games = []
    except CutOffError as error:
        reading.warn(str(error))


def read_arena(path: Path, reading: Reading) -> Folder:
    """The games of the folder that holds this arena.json, less those that another folder had."""
    plan, results = read_header(path.parent, _Plan), Results()
    names, rules = [tidy(player.name) for player in plan.players], str(plan.other or plan.game)
    factory = str(plan.other.get("factory")) if plan.other else ""
    described = [player.described(factory) for player in plan.players]
    evidence, who = evidence_among(plan.players), list(zip(names, described, strict=True))
    for games in _contests(path.parent, len(names), reading):
        seats, first = [seat for game in games for seat in game.seats], games[0]
        players, places = [names[seat.player] for seat in seats], [seat.place for seat in seats]
        if len(first.seats) == 1:
            places = solo_places([(game.turns, game.seats[0].cause) for game in games])
        played = [(described[seat.player], seat.moves) for seat in seats]
        key = rules, first.seed, first.turns, first.trace, *players, *places, *played
        if any(was_down(seat.faults) for seat in seats):
            reading.leave_out("server_down", len(games))
        elif reading.is_new(key, len(games)):
            evidence.add(players, places, *course_of(games, who))
    evidence.discount(reading.courses[rules])
    reading.count(evidence, results)
    # What answers at a URL, or what a function imports, may have changed between two folders.
    provable = [player.kind in ("bot", "network") for player in plan.players]
    return Folder(results, {n: described[i] if provable[i] else None for i, n in enumerate(names)})
