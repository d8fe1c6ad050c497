"""Answering a move on time, however many are asked for at once."""

import asyncio
import dataclasses
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from snakeleague.battlesnake.api import wire
from snakeleague.battlesnake.api.replies import Reply
from snakeleague.battlesnake.engine.state import MOVES
from snakeleague.errors import SnakeleagueError
from snakeleague.players import Effort
from snakeleague.players.description import sets_limits
from snakeleague.records.recorded import Lapse
from snakeleague.search.effort import MAX_THINK_MS
from snakeleague.server.memory import Memories, Memory
from snakeleague.server.player import BoardSizeError, Decision, Player

FOG_SIMULATIONS = 64
"""The default limit of a search under fog, whose guess is good only for the next few turns."""
_CROWD_FADE = 0.25
"""With each move."""
_SLACK = 1.25
"""A tree that is this much over its share of the nodes is still reused."""
_BRIEF_MS = 2
"""A search that is set this short runs in place, as handing it over would take much of its time."""
_MOST_PASSED_ON = 256
"""Requests that may wait for a served snake at once, each on a thread."""

log = logging.getLogger(__name__)


class ServedMove(NamedTuple):
    move: str
    shout: str = ""


class NoMoveError(SnakeleagueError):
    """A served snake answered late or badly. Any caller may read this, so only the log says how."""

    def __init__(self, late: bool) -> None:
        super().__init__(
            "the snake gave no move in time" if late else "the snake gave a bad answer"
        )
        self.lapse: Lapse = "timeout" if late else "bad answer"


class Responder:
    """`most` is the effort for a move with time to spare. Searches share `tree_size` nodes."""

    def __init__(self, newest: Callable[[], Player], most: Effort, tree_size: int = 0) -> None:
        self._tree_size = tree_size
        self.memories, self._most, self._thinking = Memories(newest), most, 0
        self._crowd = 0.0
        """The most searches at once lately. The first move of a wave finds none in flight yet."""
        self._waiters = ThreadPoolExecutor(_MOST_PASSED_ON)

    async def _think(
        self, decision: Decision, memory: Memory, request: wire.Request, arrived: float
    ) -> None:
        """Searches take turns on the threads. The answer does not wait for a search's turn."""
        if not (self._most and memory.player.entrant.networks):
            return
        self._crowd = max(self._thinking, self._crowd - _CROWD_FADE)
        effort = self._most.within(memory.clock.allowance(request, self._crowd))
        if request.rules.view_radius and self._most.think_ms == MAX_THINK_MS:
            effort = dataclasses.replace(effort, simulations=effort.simulations or FOG_SIMULATIONS)
        room = effort.simulations or effort.room // (self._thinking + 1) + 1
        earlier = memory.take_tree(request.turn - 1)
        if self._tree_size:  # A new tree has room for the earlier one's nodes besides its own.
            share = int(self._tree_size / (self._crowd + 1))
            earlier = earlier if earlier and earlier.nodes <= _SLACK * share else None
            room = max(min(room, share - (earlier.nodes if earlier else 0)), 1)
        job = decision.plan(effort, arrived, room, earlier)
        if job and 0 < self._most.think_ms <= _BRIEF_MS:
            job.run()
        elif job:
            self._thinking += 1
            try:
                left = arrived + effort.think_ms / 1000 - time.perf_counter()
                await asyncio.wait_for(asyncio.wrap_future(job.start()), left)
            except TimeoutError:
                pass
            finally:
                self._thinking -= 1
        if decision.tree:
            memory.keep_tree(request.turn, decision.tree)

    async def _passed_on(
        self, player: Player, route: str, request: wire.Request, arrived: float
    ) -> Reply:
        try:
            asked = self._waiters.submit(player.pass_on, route, request, arrived)
            reply = await asyncio.wrap_future(asked)
        except SnakeleagueError as error:
            reply = Reply(fault=f"/{route}: {error}")
        if reply.fault:
            name = player.entrant.identity.name
            log.error("%s failed to answer on turn %d at %s", name, request.turn, reply.fault)
        return reply

    async def start(self, request: wire.Request, arrived: float) -> None:
        """Begin a game afresh."""
        self.memories.forget(request)
        if not (player := self.memories.recall(request).player).entrant.batched:
            await self._passed_on(player, "start", request, arrived)

    async def move(self, request: wire.Request, arrived: float) -> ServedMove:
        """Answer a request that `arrived` at this time by `time.perf_counter`."""
        memory = self.memories.recall(request)
        if not memory.player.entrant.batched:
            reply = await self._passed_on(memory.player, "move", request, arrived)
            if reply.move is None:
                raise NoMoveError(reply.late)
            return ServedMove(MOVES[reply.move], reply.shout)
        try:
            decision = memory.player.decision(request)
        except BoardSizeError as error:
            if not memory.refused:
                log.error("refusing a game: %s", error)
            memory.refused = True
            raise
        try:
            await self._think(decision, memory, request, arrived)
            move = decision.move()
        except Exception as error:
            log.error("turn %d: the search failed with %r; the policy moves", request.turn, error)
            decision.tree = None
            move = decision.move()
        memory.clock.note(request.turn, 1000 * (time.perf_counter() - arrived))
        return ServedMove(move)

    async def end(self, request: wire.Request) -> None:
        if not (memory := self.memories.forget(request)):
            return
        if memory.player.entrant.batched:
            memory.player.end(request)
        else:
            await asyncio.wrap_future(self._waiters.submit(memory.player.end, request))


def most_effort(player: Player, think_ms: float | None) -> Effort:
    """Unless it was told how long, a network thinks for as long as the clock allows."""
    if think_ms is None and player.entrant.networks and not sets_limits(player.entrant.options):
        return dataclasses.replace(player.effort, think_ms=MAX_THINK_MS)
    return player.effort
