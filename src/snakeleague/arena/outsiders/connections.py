"""The event loop on which outsiders are asked.

It has a thread of its own, so that no snake's clock runs while the caller handles a result.
"""

import asyncio
import threading
from collections.abc import Coroutine, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, TypeVar

from snakeleague.agents import Entrant
from snakeleague.agents.resolver import COMMAND
from snakeleague.arena.outsiders.commands import StartedServer
from snakeleague.arena.outsiders.functions import Function, LocalFunction
from snakeleague.arena.outsiders.protocol import BadAnswerError, Outsider, looks_in
from snakeleague.arena.outsiders.servers import Server
from snakeleague.battlesnake import wire
from snakeleague.errors import SnakeleagueError

Answer = TypeVar("Answer")


class Connections:
    """To the entrants that are sent requests, by their numbers."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.outsiders: dict[int, Outsider] = {}
        self.looks: dict[int, wire.Customizations] = {}
        self._loop = loop
        self._begun: set[Future[Any]] = set()

    def begin(self, work: Coroutine[None, None, Answer]) -> Future[Answer]:
        self._begun.add(future := asyncio.run_coroutine_threadsafe(work, self._loop))
        future.add_done_callback(self._begun.discard)
        return future

    async def greet(self, number: int, entrant: Entrant) -> None:
        """Make sure that it is up."""
        identity, address = entrant.identity, entrant.address
        name, parameters = identity.name, entrant.parameters or {}
        what = "cannot be loaded"
        if not isinstance(address, str):
            self.outsiders[number] = LocalFunction(address, name)
        elif identity.kind == "function":
            self.outsiders[number] = Function(address, name, parameters)
        elif address.startswith(COMMAND):
            self.outsiders[number] = StartedServer(address.removeprefix(COMMAND), name, parameters)
            what = "did not start as a Battlesnake"
        else:
            self.outsiders[number] = Server(address, name)
            what = "is down or not a Battlesnake; GET /"
        try:
            self.looks[number] = looks_in(await self.outsiders[number].greet())
        except BadAnswerError as error:
            raise SnakeleagueError(f"{identity.source} {what}: {error}") from None

    def _lasting(self) -> list[asyncio.Task[None] | None]:
        return [outsider.background for outsider in self.outsiders.values()]

    async def close(self) -> None:
        """Abandon what was begun, let every /end go out, and hang up."""
        for work in list(self._begun):
            work.cancel()
        while tasks := asyncio.all_tasks() - {asyncio.current_task(), *self._lasting()}:
            await asyncio.gather(*tasks, return_exceptions=True)
        for outsider in self.outsiders.values():
            await outsider.close()
        await self._loop.shutdown_default_executor()


@contextmanager
def connected(entrants: Sequence[Entrant]) -> Iterator[Connections]:
    connections = Connections(loop := asyncio.new_event_loop())
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        for number, entrant in enumerate(entrants):
            if entrant.agent is None:
                connections.begin(connections.greet(number, entrant)).result()
        yield connections
    finally:
        asyncio.run_coroutine_threadsafe(connections.close(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
