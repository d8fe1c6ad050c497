"""An arena folder: `arena.json` holds the plan, and `games.jsonl` gains a line for each game."""

import codecs
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from snakeleague.battlesnake.engine.state import CAUSES
from snakeleague.errors import SnakeleagueError, check_version, located
from snakeleague.players.parameters import as_options, parameters_in
from snakeleague.ratings import Sprt
from snakeleague.records import GAMES_FILE, PLAN_FILE
from snakeleague.records.arena.games import Record
from snakeleague.records.arena.plan import Plan
from snakeleague.records.arena.weighing import By
from snakeleague.records.lines import MAX_LINE, lines_of
from snakeleague.records.versioned import Stated
from snakeleague.system.files import locked, write_whole
from snakeleague.system.text import plural

FORMAT, VERSION = "snakeleague-arena", 3
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class CutOffError(SnakeleagueError):
    """The last line was still being written. It has `size` bytes."""

    size: int


def read_plan(folder: Path) -> Plan:
    if not (path := folder / PLAN_FILE).is_file():
        raise SnakeleagueError(f"{folder} is not an arena folder: it holds no {PLAN_FILE}")
    with path.open("rb") as file:
        text = file.read(MAX_LINE).removeprefix(codecs.BOM_UTF8)
    try:
        stated = msgspec.json.decode(text, type=Stated)
        if stated.format != FORMAT or stated.version < 1:
            raise SnakeleagueError(f"{path} does not describe a snakeleague arena")
        check_version(folder, stated.version, VERSION)
        return msgspec.json.decode(text, type=Plan)
    except _UNREADABLE as error:
        raise SnakeleagueError(f"{path} is damaged: {error}") from None


class Requested(msgspec.Struct, frozen=True):
    """What the latest command asked for. The same games may be resumed with another request."""

    games: Annotated[int, msgspec.Meta(ge=1)] | None = None
    """In all. It is None for an SPRT without a cap, and unknown before format 3."""
    sprt: Sprt | None = None
    by: By = "payoff"


def _header(folder: Path) -> bytes:
    return (folder / PLAN_FILE).read_bytes().removeprefix(codecs.BOM_UTF8)


def _write_header(folder: Path, header: dict[str, Any]) -> None:
    write_whole(folder / PLAN_FILE, msgspec.json.format(msgspec.json.encode(header)) + b"\n")


def read_request(folder: Path) -> Requested:
    """Return the latest command's request, in a folder whose plan has been read."""
    with located(f"{folder / PLAN_FILE} is damaged", *_UNREADABLE):
        return msgspec.json.decode(_header(folder), type=Requested)


def note_request(folder: Path, request: Requested) -> None:
    if request != read_request(folder):
        noted = {"version": VERSION, **msgspec.structs.asdict(request)}
        _write_header(folder, msgspec.json.decode(_header(folder)) | noted)


def _check(record: Record, number: int, plan: Plan) -> None:
    seats = plan.seatings.shape[2]
    if record.number != number:
        raise SnakeleagueError(f"expected game {number}, not game {record.number}")
    if len(record.seats) != seats:
        raise SnakeleagueError(f"the game has {plural(len(record.seats), 'seat')}, not {seats}")
    for seat in record.seats:
        if seat.player >= len(plan.players) or seat.cause not in CAUSES:
            raise SnakeleagueError("a seat has an unknown player or cause of death")
        if not 1 <= seat.place <= seats:
            raise SnakeleagueError(f"there is no place {seat.place} among {plural(seats, 'snake')}")
        if (seat.payoff is None) != (plan.stake is None):
            raise SnakeleagueError("a seat has a payoff just if the game has a stake")
        if len(seat.latency) not in (0, len(seat.moves)):
            raise SnakeleagueError("a seat's moves and latencies differ in number")
        if not (seat.faults or seat.moves.islower() or plan.other):
            raise SnakeleagueError("a seat with no faults needs its moves in small letters")


def read_records(folder: Path, plan: Plan) -> Iterator[Record]:
    """Yield the stored games in order. An unfinished last line is a `CutOffError`."""
    path, decoder = folder / GAMES_FILE, msgspec.json.Decoder(Record)
    for number, (line, text) in enumerate(lines_of(path) if path.exists() else (), 1):
        try:
            _check(record := decoder.decode(text.removeprefix(codecs.BOM_UTF8)), number, plan)
        except (SnakeleagueError, *_UNREADABLE) as error:
            parsed = isinstance(error, SnakeleagueError | msgspec.ValidationError)
            if parsed or text.endswith(b"\n") or text.count(b'"seats"') > 1:
                raise SnakeleagueError(f"{path}: line {line}: {error}") from None
            cut = CutOffError(
                f"{path}: line {line}: the game is cut off; repeat the arena's command to play "
                "it again"
            )
            cut.size = len(text)
            raise cut from None
        yield record


def _terms(plan: Plan) -> dict[str, Any]:
    """What must stay the same for a tournament to resume. Files may move."""
    terms: dict[str, Any] = {"the players": [player.name for player in plan.players]}
    for player in plan.players:
        what = f"a {player.kind} with checksum {player.sha256[:12]}" if player.sha256 else None
        given = as_options(parameters_in(player.source)) if player.kind == "function" else ""
        parts = what or player.source, given, player.play, str(player.effort or "")
        terms[f"the player {player.name!r}"] = " ".join(filter(None, parts))
    terms |= plan.describe_game()
    return terms | {"seed": plan.seed, "gauntlet": plan.gauntlet, "timeout": plan.timeout}


def with_stored_opening(folder: Path | None, plan: Plan) -> Plan:
    """A tournament goes on with the openings that it began with."""
    if plan.other and folder and (folder / PLAN_FILE).exists() and (old := read_plan(folder).other):
        return replace(plan, other=replace(plan.other, opening=old.opening))
    return plan


def _begin_or_check(folder: Path, plan: Plan, unchanged: bool) -> None:
    if (folder / PLAN_FILE).exists():
        stored = _terms(read_plan(folder))
        for term, value in _terms(plan).items():
            if stored.get(term) != value:
                raise SnakeleagueError(
                    f"{folder} holds another tournament. It has {term}: {stored.get(term)}, and "
                    f"this one has {value}. Repeat its command to resume it, or change --out"
                )
        # What answers at a URL, or what a function reads and imports, leaves no checksum.
        outsiders = [player.name for player in plan.players if player.kind in ("url", "function")]
        games = folder / GAMES_FILE
        if outsiders and not unchanged and games.exists() and games.stat().st_size:
            raise SnakeleagueError(
                f"{folder} holds games of {', '.join(outsiders)}, which may have changed since. "
                "Give another --out to test it as it is now or, if it is unchanged, --resume to "
                "go on"
            )
        return
    header = {"format": FORMAT, "version": VERSION, **msgspec.to_builtins(plan)}
    del header["game"], header["other"]
    header["other" if plan.other else "game"] = plan.describe_game()
    _write_header(folder, header)


@contextmanager
def keeping(
    folder: Path, plan: Plan, resume: Callable[[Record], None], unchanged: bool
) -> Iterator[Callable[[Record], None]]:
    """Hand the games stored so far to `resume`, and give a function that stores one more.

    `unchanged` is the user's word that servers and functions are those that played before.
    """
    if folder.exists() and not folder.is_dir():
        raise SnakeleagueError(f"{folder} is a file, and --out takes a folder")
    if not (folder / PLAN_FILE).exists() and any(folder.glob("[!.]*")):
        raise SnakeleagueError(f"{folder} holds other files; give --out a new or empty folder")
    with locked(folder, f"another arena is playing in {folder}"):
        _begin_or_check(folder, plan, unchanged)
        path = folder / GAMES_FILE
        try:
            for record in read_records(folder, plan):
                resume(record)
        except CutOffError as cut:
            os.truncate(path, path.stat().st_size - cut.size)
        with path.open("a+b", buffering=0) as file:

            def append(line: bytes) -> None:
                try:
                    while line:
                        line = line[file.write(line) :]
                except OSError as error:
                    raise OSError(error.errno, error.strerror, str(path)) from error

            file.seek(max(file.tell() - 1, 0))
            if file.read() not in (b"", b"\n"):
                append(b"\n")
            yield lambda record: append(msgspec.json.encode(record) + b"\n")
            os.fsync(file.fileno())
