"""A Python function as a player. It runs in processes of its own, which worker.py drives.

So it may hang or print without harm, and two versions of a snake may both have a `utils`.
"""

import asyncio
import json
import os
import signal
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from snakeleague.agents.parameters import Parameters
from snakeleague.arena.outsiders.protocol import (
    MAX_ANSWER,
    TOO_LONG,
    BadAnswerError,
    Call,
    DownError,
    Outsider,
)
from snakeleague.errors import SnakeleagueError
from snakeleague.system import plugins

_LOADING_SECONDS = 60
_SCRIPT = str(Path(__file__).with_name("worker.py"))


class _Worker:
    """One process. Like a server with one thread, it finishes a late answer before the next."""

    def __init__(self, process: asyncio.subprocess.Process, name: str) -> None:
        self.process, self._name = process, name
        self.busy = True  # it owes a line; the first is its greeting
        self.failure = ""

    async def _read(self) -> bytes:
        assert self.process.stdout
        try:
            line = await self.process.stdout.readline()
        except ValueError:
            self.failure = TOO_LONG
            raise BadAnswerError(self.failure) from None
        if not line:
            raise DownError(self._name, f"its process ended with code {await self.process.wait()}")
        self.busy = False
        return line

    async def answer(self) -> bytes:
        line = await self._read()
        if line.startswith(b"!"):
            raise BadAnswerError(line[1:].decode().strip())
        return line

    async def call(self, route: str, body: bytes) -> bytes:
        assert self.process.stdin
        if self.failure:
            raise BadAnswerError(self.failure)
        if self.busy:
            await self._read()
        self.busy = True
        self.process.stdin.write(route.encode() + b" " + body + b"\n")
        return await self.answer()

    async def kill(self) -> None:
        """End the process and any that the snake started."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        await self.process.communicate()


class Function(Outsider):
    """At `file.py:function`. A snake has a process for a whole game; one that hangs is replaced."""

    def __init__(self, address: str, name: str, parameters: Parameters) -> None:
        self._arguments, self._name = [*address.rsplit(":", 1), json.dumps(parameters)], name
        self._greeting = b""
        self._code: dict[str, str] = {}
        """A checksum for each of its files, so that a later process is the same snake."""
        self._workers: set[_Worker] = set()
        self._idle: list[_Worker] = []

    async def _launch(self) -> _Worker:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", _SCRIPT, *self._arguments),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            limit=MAX_ANSWER,
            env=os.environ | {"PYTHONHASHSEED": "0"},  # sets of moves keep their order
            start_new_session=True,  # Ctrl-C is for the arena alone
        )
        worker = _Worker(process, self._name)
        self._workers.add(worker)
        try:
            self._greeting = await asyncio.wait_for(worker.answer(), _LOADING_SECONDS)
            code = await worker.call("code", b"null")
            self.constants = json.loads(await worker.call("constants", b"null"))
        except TimeoutError:
            raise BadAnswerError(f"it did not load within {_LOADING_SECONDS} s") from None
        for file, digest in json.loads(code).items():
            if self._code.setdefault(file, digest) != digest:
                raise SnakeleagueError(f"{self._name} has changed since it began to play: {file}")
        return worker

    async def greet(self) -> bytes:
        self._idle.append(await self._launch())
        return self._greeting

    @asynccontextmanager
    async def seated(self, seed: int) -> AsyncIterator[Call]:
        try:
            worker = self._idle.pop() if self._idle else await self._launch()
            await worker.call("seed", b"%d" % seed)
        except BadAnswerError as error:
            raise DownError(self._name, f"it cannot be loaded again: {error}") from None
        yield worker.call
        if worker.busy or worker.failure:
            await worker.kill()
            self._workers.remove(worker)
        else:
            self._idle.append(worker)

    async def close(self) -> None:
        for worker in self._workers:
            await worker.kill()


class LocalFunction(Outsider):
    """A callable of this process: untimed, and its errors are raised."""

    def __init__(self, function: Any, name: str) -> None:
        """An object with a `move` method will do, and a class stands for an instance."""
        with plugins.blaming(name):
            made = function() if isinstance(function, type) else function
        self._function: Callable[..., Any] = getattr(made, "move", made)
        self._name = name
        if not callable(self._function):
            raise SnakeleagueError(f"{name} is no player: it has no method `move`")

    async def _call(self, route: str, body: bytes) -> bytes:
        with plugins.blaming(self._name):
            answer = self._function(json.loads(body)) if route == "move" else None
            return json.dumps({"move": answer} if isinstance(answer, str) else answer).encode()
