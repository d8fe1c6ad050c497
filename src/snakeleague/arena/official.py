"""Reading files from `battlesnake play --output`: the game, a line a turn, then the verdict.

They hold no moves, so those are inferred from the heads.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from snakeleague.arena.recorded import SeenGame, Turn, move_between
from snakeleague.battlesnake import wire
from snakeleague.battlesnake.positions import points_of
from snakeleague.errors import SnakeleagueError
from snakeleague.ratings.read import MAX_LINE
from snakeleague.ratings.read.official import starts_official


def _was_late(snake: wire.SnakeBody, timeout: int) -> bool:
    with suppress(ValueError):
        return float(snake.latency or 0) >= timeout > 0
    return False


class OfficialGame(SeenGame):
    def see(self, request: wire.Request) -> None:
        if request.turn != len(self._turns):
            raise SnakeleagueError(f"expected turn {len(self._turns)}, not turn {request.turn}")
        self._add(request)
        if request.turn:
            self._infer_moves(self._turns[-2], request)

    def _infer_moves(self, before: Turn, after: wire.Request) -> None:
        """A snake that has just died is off the board, so its move shows only if it is `you`."""
        heads = {snake.id: snake.body[0] for snake in before.board.snakes}
        snakes = {snake.id: snake for snake in after.board.snakes}
        if after.you and after.you.body and after.you.id in heads:
            snakes.setdefault(after.you.id, after.you)
        for snake in snakes.values():
            if snake.id not in heads:
                raise SnakeleagueError(f"the snake {snake.id!r} was not on the board a turn ago")
            move = move_between(self.rules, heads[snake.id], points_of(snake.body)[0])
            if move is None:
                raise SnakeleagueError(f"the snake {snake.name!r} did not move by one cell")
            if not _was_late(snake, after.game.timeout):
                before.moves[snake.id] = move


def decode(text: bytes) -> dict[str, Any]:
    if len(text) == MAX_LINE:
        raise SnakeleagueError(f"past the limit of {MAX_LINE:,} bytes")
    try:
        return msgspec.json.decode(text.decode("utf-8-sig"), type=dict[str, Any])
    except UnicodeDecodeError:
        raise SnakeleagueError("not UTF-8 text") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise SnakeleagueError(
            f"{error}; a game file has one whole JSON object on each line"
        ) from None


def lines_of(path: Path) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank, with their numbers."""
    with path.open("rb") as file:
        for line, text in enumerate(iter(lambda: file.readline(MAX_LINE), b""), 1):
            if not text.isspace():
                yield line, text


@contextmanager
def at_line(path: Path, line: int) -> Iterator[None]:
    """Have errors name this place."""
    try:
        yield
    except SnakeleagueError as error:
        raise SnakeleagueError(f"{path}: line {line}: {error}") from None


def read_official(path: Path) -> Iterator[OfficialGame]:
    """The game in a file, or several that were joined end to end."""
    game, line = None, 0
    for line, text in lines_of(path):
        with at_line(path, line):
            record = decode(text)
            if starts_official(record):
                if game:
                    raise SnakeleagueError("a new game starts, and the one above has no end")
                game = OfficialGame()
            elif game is None:
                raise SnakeleagueError("not the start of a `battlesnake play --output` game")
            elif "isDraw" not in record:
                game.see(wire.parse_request(record))
            elif not game.names:
                raise SnakeleagueError("the game ends before any snake is seen")
            else:
                yield game
                game = None
    if game:
        raise SnakeleagueError(f"{path}: line {line}: the game is cut off before its verdict")
    if not line:
        raise SnakeleagueError(f"{path}: the file is empty")
