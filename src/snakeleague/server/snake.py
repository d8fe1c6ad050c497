"""Answering a move on time, however many are asked for at once."""

import asyncio
import logging
import time
from collections.abc import Callable

from snakeleague.battlesnake import wire
from snakeleague.battlesnake.player import BoardSizeError, Decision, Player
from snakeleague.battlesnake.search import Effort
from snakeleague.server.memory import Memories, Memory

_CROWD_FADE = 0.25
"""With each move."""

log = logging.getLogger(__name__)


class Snake:
    """`most` is the effort for a move that has time to spare."""

    def __init__(self, newest: Callable[[], Player], most: Effort) -> None:
        self.memories, self._most, self._thinking = Memories(newest), most, 0
        self._crowd = 0.0
        """The most searches at once lately. The first move of a wave finds none in flight yet."""

    async def _think(
        self, decision: Decision, memory: Memory, request: wire.Request, arrived: float
    ) -> None:
        """Searches take turns on the threads. The answer does not wait for a search's turn."""
        if not (self._most and memory.player.can_search):
            return
        self._crowd = max(self._thinking, self._crowd - _CROWD_FADE)
        effort = self._most.within(memory.clock.allowance(request, self._crowd))
        room = effort.simulations or effort.room // (self._thinking + 1) + 1
        if job := decision.plan(effort, arrived, room, memory.take_tree(request.turn - 1)):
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

    async def move(self, request: wire.Request, arrived: float) -> str:
        """`arrived` is the request's time by `time.perf_counter`."""
        memory = self.memories.recall(request)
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
        return move
