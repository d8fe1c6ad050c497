"""Test positions. `NAME.json` is a plain /move body, and `NAME.answer.json` has the good moves."""

from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec

from snakeleague.battlesnake.api import wire
from snakeleague.battlesnake.api.board import Board
from snakeleague.battlesnake.api.corpses import for_a_move
from snakeleague.battlesnake.engine.state import MOVES
from snakeleague.errors import SnakeleagueError, check_version, located
from snakeleague.records.lines import MAX_LINE
from snakeleague.system.files import write_whole

VERSION = 1
_ANSWER = ".answer.json"
_UNREADABLE = msgspec.DecodeError, UnicodeError, RecursionError


class Answer(msgspec.Struct, kw_only=True):
    """One that a person writes needs only `acceptable`."""

    version: int = VERSION
    acceptable: Annotated[list[str], msgspec.Meta(min_length=1)]
    kind: str = ""
    """The kind of mistake that was made here."""
    grade: str = ""

    def __post_init__(self) -> None:
        if odd := [move for move in self.acceptable if move not in MOVES]:
            raise SnakeleagueError(f"the move {odd[0]!r:.30} is not up, down, left or right")


class Problem(NamedTuple):
    path: Path
    request: wire.Request
    answer: Answer


def _object_in(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_LINE:
        raise SnakeleagueError(f"past the limit of {MAX_LINE:,} bytes")
    return msgspec.json.decode(path.read_text("utf-8-sig"), type=dict[str, Any])


def is_position(path: Path) -> bool:
    """Tell whether the file is one request, as opposed to a game."""
    try:
        return path.is_file() and {"board", "you"} <= _object_in(path).keys()
    except (SnakeleagueError, *_UNREADABLE):
        return False


def board_of(request: wire.Request, seed: int = 0) -> Board:
    """Return the request's board, without the dead snakes that the ladder lists."""
    return Board.from_request(for_a_move(request), seed=seed)


def read_position(path: Path) -> wire.Request:
    with located(path, *_UNREADABLE):
        board = board_of(request := wire.parse_request(_object_in(path)))
        if board.snakes[board.seat(request.asked().id)].cause:
            raise SnakeleagueError("the snake `you` is dead, and has no move")
    return request


def _read_answer(path: Path) -> Answer:
    if not path.exists():
        raise SnakeleagueError(f'{path} is missing; it would hold {{"acceptable": ["up", ...]}}')
    with located(path, *_UNREADABLE):
        fields = _object_in(path)
        check_version("it", msgspec.convert(fields.get("version", VERSION), int), VERSION)
        return msgspec.convert(fields, Answer)


def read_problems(folder: Path) -> list[Problem]:
    """Read all test positions in a folder, in the order of their names."""
    if not folder.is_dir():
        raise SnakeleagueError(f"{folder} is not a folder")
    found = sorted(folder.glob("[!.]*.json"))
    files = [path for path in found if not path.name.endswith(_ANSWER)]
    if stray := {*found} - {*files} - {file.with_suffix(_ANSWER) for file in files}:
        raise SnakeleagueError(f"{min(stray)} has no position beside it")
    if not files:
        raise SnakeleagueError(f"{folder} holds no positions, as NAME.json and NAME{_ANSWER}")
    return [Problem(f, read_position(f), _read_answer(f.with_suffix(_ANSWER))) for f in files]


def write_problem(path: Path, body: dict[str, Any], answer: Answer) -> None:
    """Write a position and its answer. A file that exists stays: the user may have mended it."""
    for file, content in (path.with_suffix(_ANSWER), answer), (path, body):
        if not file.exists():
            write_whole(file, msgspec.json.encode(content) + b"\n")
