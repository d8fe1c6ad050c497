"""Players that are sent requests, and what their answers must look like."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Any

from snakeleague.battlesnake import wire
from snakeleague.battlesnake.state import MOVES
from snakeleague.errors import SnakeleagueError

MAX_ANSWER = 2**20
TOO_LONG = f"the answer is longer than {MAX_ANSWER:,} bytes"
_JSON = json.JSONDecoder(parse_constant=int)  # which refuses NaN, as JSON does

Call = Callable[[str, bytes], Awaitable[bytes]]
"""Send a body to "start", "move" or "end", and get the answer. The caller sets the deadline."""


class BadAnswerError(Exception):
    """The snake gave no usable answer. The message says why."""


class DownError(SnakeleagueError):
    """The snake is not there to answer, so its game says nothing of how it plays."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f"{name} is down: {cause}")


class Outsider:
    """A server or a Python function."""

    constants: Mapping[str, float] = {}
    """Once it is greeted: the values that its own code gives to its parameters, if they show."""
    background: asyncio.Task[None] | None = None
    """Work that goes on until it is closed."""

    async def _call(self, route: str, body: bytes) -> bytes:
        raise NotImplementedError

    async def greet(self) -> bytes:
        """Its answer to `GET /`."""
        return b"{}"

    async def check(self) -> None:
        """After a game with late or bad answers, raise a `DownError` unless it is still up."""

    def seated(self, seed: int) -> AbstractAsyncContextManager[Call]:
        """The line to one of its snakes, for one game."""
        return nullcontext(self._call)

    async def close(self) -> None: ...


def _fields(answer: bytes) -> dict[str, Any]:
    """The official engine matches the names of fields in any case, and lets broken text pass."""
    try:
        fields = _JSON.decode(answer.decode(errors="replace"))
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise BadAnswerError("the answer is not a JSON object")
    return {name.lower(): value for name, value in fields.items()}


def looks_in(answer: bytes) -> wire.Customizations:
    """The colour, head and tail in an answer to `GET /`."""
    fields = _fields(answer)
    looks = (fields.get(name) for name in ("color", "head", "tail"))
    texts = (look[:100] if isinstance(look, str) else "" for look in looks)
    return wire.Customizations(*(text.encode(errors="replace").decode() for text in texts))


def move_in(answer: bytes) -> int:
    """The move in an answer to `/move`, as an index into MOVES."""
    fields = _fields(answer)
    if fields.get("move") not in MOVES:
        raise BadAnswerError(f"the move {fields.get('move')!r:.30} is not up, down, left or right")
    if not isinstance(fields.get("shout"), str | None):
        raise BadAnswerError("the shout is not a string")
    return MOVES.index(fields["move"])
