"""The requests to one snake in one game."""

import asyncio
import time
from collections import Counter

from snakeleague.arena.outsiders.protocol import BadAnswerError, Call, DownError, move_in
from snakeleague.battlesnake.state import UP
from snakeleague.records.arena.games import LETTERS, Seat


class Line:
    """It notes how the snake answered."""

    def __init__(self, call: Call, timeout: int) -> None:
        self._call, self._timeout = call, timeout
        self.move, self.fault = UP, ""
        """`fault` is what was wrong with the latest answer."""
        self.down: DownError | None = None
        self.latency: list[float] = []
        self._letters: list[str] = []
        self._timeouts = 0
        self.faults: Counter[str] = Counter()

    async def send(self, route: str, body: bytes) -> None:
        """After a late or bad answer to "move", the previous move stands."""
        began, fault, late = time.perf_counter(), "", False
        try:
            async with asyncio.timeout(self._timeout / 1000):
                answer = await self._call(route, body)
            if route == "move":
                self.move = move_in(answer)
        except TimeoutError:
            fault, late = f"no answer within {self._timeout} ms", True
        except BadAnswerError as error:
            fault = str(error)
        except DownError as error:
            self.down = self.down or error
        self.fault = fault
        if fault:
            self.faults[f"/{route}: {fault}"] += 1
        if route == "move":
            taken = round((time.perf_counter() - began) * 1000, 1)
            self.latency.append(max(taken, self._timeout) if late else taken)
            self._letters.append(LETTERS[self.move].upper() if fault else LETTERS[self.move])
            self._timeouts += late

    def sign(self, seat: Seat) -> None:
        """Add to a seat's record what the simulator does not know."""
        seat.moves, seat.latency = "".join(self._letters), tuple(self.latency)
        seat.timeouts, seat.faults = self._timeouts, dict(self.faults) or None
