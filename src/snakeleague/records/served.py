"""Games that `serve --record` keeps: a header, then a line for each request and our answer.

A server sees only the turns on which it is asked, so a record may start late, have gaps, and stop
before the game does. After our snake's death it sees nothing until /end.
"""

import hashlib
import logging
import re
import tempfile
from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from snakeleague.battlesnake.api import corpses, wire
from snakeleague.battlesnake.api.board import Board
from snakeleague.battlesnake.api.wire import points_of
from snakeleague.errors import SnakeleagueError, check_version, located
from snakeleague.records.game_files import SERVED
from snakeleague.records.lines import decode, lines_of
from snakeleague.records.official import from_go_cli
from snakeleague.records.recorded import NO_END, Lapse, SeenGame, can_be_won, move_between

FORMAT, VERSION = SERVED, 2
MAX_BYTES = 2**26
"""A record that has reached this size gains no more lines."""
_CUT = "The rest of the record is cut off after turn {}."
_LINE_START = b'{"request":'

log = logging.getLogger(__name__)


class _Header(msgspec.Struct):
    format: str
    version: int


class _Line(msgspec.Struct):
    request: wire.Request
    move: Literal["up", "down", "left", "right"] | None = None
    """None for /end."""
    lapse: Lapse | None = None
    """Why the served snake gave no move, so that `move` is its last one again."""


class Recorder:
    """Writes a file for each of our snakes in each game."""

    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            raise SnakeleagueError(f"cannot record games in {folder}: {error.strerror}") from error
        self._folder = folder

    def note(self, request: wire.Request, move: str | None, lapse: Lapse | None = None) -> None:
        """Append a request and our answer. A full disk costs the record, and not the game."""
        line = {"request": request, "move": move} | ({"lapse": lapse} if lapse else {})
        digest = hashlib.sha256(repr((request.game.id, request.you and request.you.id)).encode())
        stem = re.sub(r"[^a-zA-Z0-9-]", "", request.game.id)[:36]
        path = self._folder / f"game-{stem}-{digest.hexdigest()[:8]}.jsonl"
        try:
            if move or path.exists():
                with path.open("ab") as file:
                    if not file.tell():
                        file.write(msgspec.json.encode(_Header(FORMAT, VERSION)) + b"\n")
                    if file.tell() < MAX_BYTES:
                        file.write(msgspec.json.encode(line) + b"\n")
        except OSError as error:
            log.error("cannot record the game: %s", error)

    def note_lapse(self, request: wire.Request, lapse: Lapse) -> None:
        """Record that the snake gave no move, so that the engine plays its last one again."""
        body = points_of(request.asked().body[:2])
        ahead = move_between(request.rules, body[-1], body[0]) if body else None
        self.note(request, ahead or "up", lapse)


def _as_decided(end: wire.Request) -> wire.Request:
    """The Go CLI notices the end a turn late. It asks the winner again, and moves nobody."""
    if not from_go_cli(end.game):
        return end
    winners = [replace(snake, latency="0") for snake in end.board.snakes]
    you = next((snake for snake in winners if end.you and snake.id == end.you.id), end.you)
    return replace(end.with_snakes(winners), turn=end.turn - 1, you=you)


def _left_after_gap(end: wire.Request) -> list[wire.SnakeBody] | None:
    """Who lives at the end of turns that we did not see. None if the ladder's corpses hide it."""
    snakes = end.board.snakes
    if len(snakes) < 2 or all(snake.id != end.asked().id for snake in snakes):
        return snakes
    heard = [snake for snake in snakes if snake.milliseconds]
    if left := corpses.survivors(end, heard):
        return left
    return None if any(corpses.may_live(end, s) for s in snakes if s not in heard) else []


class ServedGame(SeenGame):
    """Snakes that live when the record stops share the first place.

    Those that die unseen after ours share a place too, between ours and the winner's.
    """

    id = ""
    ended = False
    """The record shows how the game ended, and so `places` are final."""

    def _note_moves(self, request: wire.Request) -> list[wire.SnakeBody]:
        """Note the moves of the snakes that are one step on, and return those snakes."""
        board, moves = self._turns[-1]
        self._note_latencies(request)
        you, movers = request.you, []
        for snake in {s.id: s for s in [you, *request.board.snakes] if s}.values():
            if move := self._next_move(snake):
                movers.append(snake)
                if moves.get(snake.id, move) != move:  # Our answer did not arrive.
                    self._note_timeout(snake)
                moves[snake.id] = move
        for lapsed in self.remarks.lapses.get(board.turn, ()):
            moves.pop(lapsed, None)
        return movers

    def see(self, line: _Line, later: wire.Request | None) -> None:
        """Take in a request for a move with our answer, given the next such request."""
        request = line.request
        corpses.check_listed(request)
        self.id, you, movers = request.game.id, request.asked(), None
        self.remarks.ours = you.id
        frozen = set(map(corpses.pose, later.board.snakes)) if later else set()
        snakes = [
            s for s in request.board.snakes if s.id == you.id or corpses.pose(s) not in frozen
        ]
        if self._turns:
            last = self._turns[-1].board
            gone = self.names.keys() - {snake.id for snake in last.snakes}
            snakes = [snake for snake in snakes if snake.id not in gone]
            if request.turn == last.turn + 1:
                movers = self._note_moves(request)
        self._add(request.with_snakes(corpses.living(request.with_snakes(snakes), movers)))
        self.ended = len(self._turns[-1].board.snakes) <= can_be_won(self.rules, len(self.names))
        if not self.ended and any(snake.id == you.id for snake in snakes):
            if line.lapse:
                self.remarks.lapses.setdefault(request.turn, {})[you.id] = line.lapse
            else:
                self._turns[-1].moves[you.id] = line.move or ""

    def _note_doomed(self, dead: list[wire.SnakeBody]) -> None:
        """They died of the last moves that we saw. An equal next to a fatal head may have too."""
        last = self._turns[-1].board
        ids = self.remarks.doomed[last.turn] = {snake.id for snake in dead}
        heads = {points_of(s.body)[0]: len(last.snakes[last.seat(s.id)].body) for s in dead}
        for snake in last.snakes if dead else ():
            met = any(
                length == len(snake.body) and move_between(self.rules, snake.body[0], head)
                for head, length in heads.items()
            )
            self._last_seen[snake.id] += not (met or snake.id in ids)

    def end(self, request: wire.Request) -> None:
        corpses.check_listed(request)
        last = self._turns[-1].board
        if self.ended or request.turn <= last.turn:
            return
        if request.turn > last.turn + 1:
            request = _as_decided(request)
        movers = self._note_moves(request)
        if request.turn == last.turn + 1:
            if not movers and request.board.snakes:  # A winner that we saw only after its win.
                return
            left = corpses.survivors(request, (s for s in request.board.snakes if s in movers))
        else:
            self._note_doomed(movers)
            known = {snake.id for snake in last.snakes} - self.remarks.doomed[last.turn]
            if (listed := _left_after_gap(request)) is None:
                self.remarks.stop = "The record does not show who won: it stops on turn {}."
                return
            left = [snake for snake in listed if snake.id in known]
        self._add(request.with_snakes(left))
        self.remarks.stop, self.ended = "Stopped undecided on turn {}.", True


class FoggedGame(ServedGame):
    """It holds only what our snake saw, which is enough to watch it and for nothing else."""

    @property
    def places(self) -> dict[str, int]:
        self.rules.refuse_fog("telling the places from a server's record")
        return super().places

    def _board_of(self, request: wire.Request) -> Board:
        return Board.as_sent(request)

    def see(self, line: _Line, later: wire.Request | None) -> None:
        request, you = line.request.with_you(), line.request.asked().id
        self.id, self.remarks.ours = request.game.id, you
        self._add(request)
        if line.lapse:
            self.remarks.lapses[request.turn] = {you: line.lapse}
        else:
            self._turns[-1].moves[you] = line.move or ""

    def end(self, request: wire.Request) -> None:
        if request.turn > self._turns[-1].board.turn:
            self._add(request)
            self.remarks.stop, self.ended = "Stopped undecided on turn {}.", True


def _is_cut(text: bytes) -> bool:
    """It begins as our lines do, and does not reach their last key and line break."""
    begun = _LINE_START.startswith(text[: len(_LINE_START)].rstrip(b"\0\r\n"))
    return begun and not (b'"move":' in text and text.endswith(b"\n"))


def _entries(path: Path) -> Iterator[tuple[int, _Header | _Line | None]]:
    """By line number. None stands for a last line that was never finished."""
    entry = None
    for (line, text), (following, _) in pairwise(chain(lines_of(path), [(0, b"")])):
        if entry:  # If the disk had room again, a whole line follows the cut one without a break.
            text = text[max(text.rfind(_LINE_START), 0) :]
        with located(f"{path}: line {line}"):
            try:
                fields = decode(text)
            except SnakeleagueError:
                if following or not entry or not _is_cut(text):
                    raise
                yield line, None
                return
            kind: type[_Header | _Line] = _Line if entry and "format" not in fields else _Header
            with located("not a line from `serve --record`", msgspec.ValidationError):
                entry = msgspec.convert(fields, kind)
            if isinstance(entry, _Header):
                check_version("the record", entry.version, VERSION)
        yield line, entry


def _game_of(path: Path, lines: dict[int | None, tuple[int, _Line]], cut: bool) -> ServedGame:
    """`lines` are by turn, with /end under None. A slow answer may have been written late."""
    asked = [lines[turn] for turn in sorted(turn for turn in lines if turn is not None)]
    with located(f"{path}: line {asked[0][0]}"):
        game = FoggedGame() if asked[0][1].request.rules.view_radius else ServedGame()
    game.remarks.stop = _CUT if cut else NO_END
    for index, (line, entry) in enumerate(asked, 1):
        later = asked[index][1].request if index < len(asked) else None
        with located(f"{path}: line {line}"):
            game.see(entry, later)
    if not game.rules.view_radius:
        game.note_outages([entry.request for _, entry in asked])
    if None in lines:
        with located(f"{path}: line {lines[None][0]}"):
            game.end(lines[None][1].request)
    return game


def read_served(path: Path) -> Iterator[ServedGame]:
    """Yield a record's games: several if files were joined, or if an engine used an id again."""
    games: list[dict[int | None, tuple[int, _Line]]] = []
    entry = None
    for line, entry in _entries(path):
        if isinstance(entry, _Header):
            games.append({})
        elif entry:
            turn = entry.request.turn if entry.move else None
            if turn == 0 and (None in games[-1] or (0 in games[-1] and len(games[-1]) > 1)):
                games.append({})
            games[-1].setdefault(turn, (line, entry))
    games = [lines for lines in games if lines.keys() - {None}]
    if not games:
        raise SnakeleagueError(f"{path}: line 1: the game is cut off before its first move")
    for lines in games:
        yield _game_of(path, lines, cut=entry is None and lines is games[-1])
