"""Games that `serve --record` keeps: a header, then a line for each request and our answer.

A server sees only the turns on which it is asked, so a record may start late, have gaps, and stop
before the game does.
"""

import hashlib
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import astuple, replace

from snakeleague.arena.official import at_line, decode, lines_of
from snakeleague.arena.recorded import SeenGame, move_between
from snakeleague.battlesnake import wire
from snakeleague.battlesnake.corpses import living
from snakeleague.battlesnake.positions import points_of
from snakeleague.errors import SnakeleagueError

FORMAT, VERSION = "served-game", 1
MAX_BYTES = 2**26
"""A record that has reached this size gains no more lines."""

log = logging.getLogger(__name__)


class _Header(msgspec.Struct):
    format: str
    version: int


class _Line(msgspec.Struct):
    request: wire.Request
    move: Literal["up", "down", "left", "right"] | None = None
    """None for /end."""


class Recorder:
    """Writes a file for each of our snakes in each game."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder

    def note(self, request: wire.Request, move: str | None) -> None:
        """A full disk costs the record, and not the game."""
        digest = hashlib.sha256(repr((request.game.id, request.you and request.you.id)).encode())
        stem = re.sub(r"[^a-zA-Z0-9-]", "", request.game.id)[:36]
        path = self._folder / f"game-{stem}-{digest.hexdigest()[:8]}.jsonl"
        try:
            if move or path.exists():
                with path.open("ab") as file:
                    if not file.tell():
                        file.write(msgspec.json.encode(_Header(FORMAT, VERSION)) + b"\n")
                    if file.tell() < MAX_BYTES:
                        file.write(msgspec.json.encode({"request": request, "move": move}) + b"\n")
        except OSError as error:
            log.error("cannot record the game: %s", error)


class ServedGame(SeenGame):
    """Snakes that live when the record stops share the first place."""

    def _survivors(self, request: wire.Request) -> list[wire.SnakeBody]:
        """A turn after the last position. The official arena goes on listing the dead."""
        before, moves = self._turns[-1]
        heads = {snake.id: snake.body[0] for snake in before.snakes if not snake.cause}
        listed = [snake for snake in request.board.snakes if snake.id in heads and snake.body]
        for snake in listed:
            if move := move_between(self.rules, heads[snake.id], points_of(snake.body)[0]):
                moves[snake.id] = move
        if len(listed) < len(heads):
            return listed
        dead = {snake.id for snake in before.step(moves, spawn=False).snakes if snake.cause}
        return [snake for snake in listed if snake.id not in dead]

    def see(self, request: wire.Request, move: str | None) -> None:
        last = self._turns[-1].board.turn if self._turns else -2
        if request.turn == last + 1:
            snakes = self._survivors(request)
        elif request.turn > last and move:
            snakes = living(request, request.asked())
        else:  # A repeated request, or the end of a game that went on without us.
            return
        self._add(replace(request, board=replace(request.board, snakes=snakes)))
        if move and any(snake.id == request.asked().id for snake in snakes):
            self._turns[-1].moves[request.asked().id] = move


def is_served(path: Path) -> bool:
    for line, text in lines_of(path):
        with at_line(path, line):
            return decode(text).get("format") == FORMAT
    return False


def read_served(path: Path) -> Iterator[ServedGame]:
    game = ServedGame()
    for index, (line, text) in enumerate(lines_of(path)):
        with at_line(path, line):
            try:
                if index:
                    game.see(*astuple(msgspec.convert(decode(text), _Line)))
                elif (version := msgspec.convert(decode(text), _Header).version) > VERSION:
                    raise SnakeleagueError(
                        f"format version {version}, and this snakeleague reads up to {VERSION}: "
                        "upgrade it"
                    )
            except msgspec.ValidationError as error:
                raise SnakeleagueError(f"not a line from `serve --record`: {error}") from None
    if not game.names:
        raise SnakeleagueError(f"{path}: line 1: the game is cut off before its first move")
    yield game
