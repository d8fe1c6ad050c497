"""The files of an arena folder, and the results in them. The arena may still be playing."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Protocol, TypeVar

import msgspec

from snakeleague.errors import SnakeleagueError
from snakeleague.ratings.read.cells import tidy
from snakeleague.ratings.read.reading import Reading

PLAN_FILE, GAMES_FILE = "arena.json", "games.jsonl"
FORMAT, VERSION = "snakeleague-arena", 1
ANCHOR = "heuristic"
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
    format: str
    version: int


def read_header(folder: Path, kind: type[Header]) -> Header:
    """A folder's arena.json, if it has a format that we know."""
    with (folder / PLAN_FILE).open("rb") as file:
        text = file.read(MAX_LINE).removeprefix(_BYTE_ORDER_MARK)
    try:
        envelope = msgspec.json.decode(text, type=_Envelope)
        if envelope.format != FORMAT:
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


class _Plan(msgspec.Struct):
    players: list[_Player]


class _Seat(msgspec.Struct, gc=False):
    player: int
    place: int
    cause: str


class _Game(msgspec.Struct, gc=False):
    number: int
    turns: int
    seats: list[_Seat]


def solo_places(ends: Sequence[tuple[int, str]]) -> list[int]:
    """Rank games played alone on one seed, each given as its turns and its cause of death."""
    lived = [turns + (not cause) for turns, cause in ends]
    return [1 + sum(other > own for other in lived) for own in lived]


def read_arena(path: Path, reading: Reading) -> None:
    """Add the games of the folder that holds this arena.json."""
    names = [tidy(player.name) for player in read_header(path.parent, _Plan).players]

    def check(game: _Game) -> None:
        if not game.seats or not all(0 <= seat.player < len(names) for seat in game.seats):
            raise SnakeleagueError(f"the seats do not fit the players in {PLAN_FILE}")

    alone: list[tuple[int, str]] = []  # players take turns at a solo game, in their order
    try:
        for game in read_lines(path.parent, _Game, check):
            players = [names[seat.player] for seat in game.seats]
            places = [seat.place for seat in game.seats]
            if len(game.seats) == 1:
                alone.append((game.turns, game.seats[0].cause))
                if len(alone) < len(names):
                    continue
                players, places, alone = names, solo_places(alone), []
            reading.results.add_game(players, places)
            if ANCHOR in players and len(set(players)) > 1:
                reading.anchor = ANCHOR
    except CutOffError as error:
        reading.warn(str(error))
