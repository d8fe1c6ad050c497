"""A server that is started from the user's shell command, and ended again."""

import asyncio
import os
import signal
import time
from contextlib import suppress

from snakeleague.agents.parameters import Parameters
from snakeleague.arena.outsiders.protocol import BadAnswerError, DownError
from snakeleague.arena.outsiders.servers import Server
from snakeleague.errors import SnakeleagueError
from snakeleague.system.listening import listen

_STARTING_SECONDS, _ENDING_SECONDS, _PAUSE = 120, 3, 0.02
_LAST_WORDS = 300
"""Bytes of its output that an error quotes."""
_SCRIPT = 'exec 3<&0 </dev/null; (read _ <&3; kill 0) >/dev/null 2>&1 & exec sh -c "$1" 3<&-'
"""Our end of its input closes even if we are killed, and that ends its whole process group."""


class StartedServer(Server):
    """Its environment has its parameters, and the `PORT` that it must listen on."""

    def __init__(self, command: str, name: str, parameters: Parameters) -> None:
        if "PORT" in parameters:
            raise SnakeleagueError("PORT is no parameter: each server is given a free one")
        with listen("127.0.0.1", 0) as free:
            self._port = free.getsockname()[1]
        super().__init__(f"http://127.0.0.1:{self._port}", name)
        self._command, self._output = command, b""
        given = {**parameters, "PORT": self._port}
        self._variables = {key: str(value) for key, value in given.items() if value is not None}
        self._process: asyncio.subprocess.Process | None = None

    async def _drain(self, output: asyncio.StreamReader) -> None:
        while part := await output.read(2**16):
            self._output = (self._output + part)[-_LAST_WORDS:]

    async def greet(self) -> bytes:
        self._process = process = await asyncio.create_subprocess_exec(
            *("sh", "-c", _SCRIPT, "sh", self._command),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            env=os.environ | self._variables,
            start_new_session=True,
        )
        assert process.stdout
        self.background = asyncio.create_task(self._drain(process.stdout))
        deadline = time.monotonic() + _STARTING_SECONDS
        while process.returncode is None and time.monotonic() < deadline:
            with suppress(DownError):
                return await super().greet()
            await asyncio.sleep(_PAUSE)
        await asyncio.wait([self.background], timeout=_PAUSE)
        code, said = process.returncode, " ".join(self._output.decode(errors="replace").split())
        end = f"within {_STARTING_SECONDS} s" if code is None else f"and ended with code {code}"
        raise BadAnswerError(f"it did not listen on $PORT {end}" + (said and f": {said}"))

    async def close(self) -> None:
        await super().close()
        if (process := self._process) and process.stdin and self.background:
            process.stdin.close()
            await asyncio.wait([self.background], timeout=_ENDING_SECONDS)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            self.background.cancel()
            with suppress(TimeoutError):  # What has left its process group may hold the pipe.
                await asyncio.wait_for(process.wait(), _ENDING_SECONDS)
