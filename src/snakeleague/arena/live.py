"""The event loop on which servers and functions play, several games at a time.

It has a thread of its own, so that no snake's clock runs while the caller handles a result.
"""

import asyncio
import threading
from collections.abc import Callable, Coroutine, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, TypeVar

from snakeleague.arena.functions import Function
from snakeleague.arena.outsiders import BadAnswerError, Outsider, looks_in
from snakeleague.arena.plan import Plan
from snakeleague.arena.players import Entrant
from snakeleague.arena.records import Record
from snakeleague.arena.referee import Referee
from snakeleague.arena.servers import Server
from snakeleague.battlesnake import wire
from snakeleague.errors import SnakeleagueError
from snakeleague.play import Agent

Result = TypeVar("Result")


async def greet(
    entrants: Sequence[Entrant], outsiders: dict[int, Outsider]
) -> dict[int, wire.Customizations]:
    """Fill `outsiders`, make sure that each is up, and return their looks."""
    looks = {}
    for number, (identity, agent, address) in enumerate(entrants):
        if agent is None:
            served = identity.kind == "url"
            try:
                outsiders[number] = (Server if served else Function)(address, identity.name)
                looks[number] = looks_in(await outsiders[number].greet())
            except BadAnswerError as error:
                what = "is down or not a Battlesnake; GET /" if served else "cannot be loaded"
                raise SnakeleagueError(f"{identity.source} {what}: {error}") from None
    return looks


async def _close(begun: Iterable[Future[Any]], outsiders: Mapping[int, Outsider]) -> None:
    """Abandon what was begun, let every /end go out, and hang up."""
    for work in list(begun):
        work.cancel()
    while tasks := asyncio.all_tasks() - {asyncio.current_task()}:
        await asyncio.gather(*tasks, return_exceptions=True)
    for outsider in outsiders.values():
        await outsider.close()
    await asyncio.get_running_loop().shutdown_default_executor()


@contextmanager
def live_games(
    plan: Plan,
    entrants: Sequence[Entrant],
    agents: Mapping[int, Agent],
    jobs: int,
    sequential: bool,
) -> Iterator[Callable[[int], Future[Record]]]:
    """Gives a function that queues a game by its number. Leaving abandons unfinished games."""
    loop, free = asyncio.new_event_loop(), asyncio.Semaphore(jobs)
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    outsiders: dict[int, Outsider] = {}
    begun: set[Future[Any]] = set()

    def begin(work: Coroutine[None, None, Result]) -> Future[Result]:
        begun.add(future := asyncio.run_coroutine_threadsafe(work, loop))
        future.add_done_callback(begun.discard)
        return future

    async def play(number: int) -> Record:
        async with free:
            return await referee.play(number)

    try:
        looks = begin(greet(entrants, outsiders)).result()
        referee = Referee(plan, agents, outsiders, looks, sequential)
        yield lambda number: begin(play(number))
    finally:
        asyncio.run_coroutine_threadsafe(_close(begun, outsiders), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
