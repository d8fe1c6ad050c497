"""One game in which some snakes are sent requests, run as the official engine runs it."""

import asyncio
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import AsyncExitStack
from dataclasses import dataclass

import numpy as np

from snakeleague.arena.bodies import Scene
from snakeleague.arena.outsiders import BadAnswerError, Call, DownError, Outsider, move_in
from snakeleague.arena.plan import Fixtures, Plan
from snakeleague.arena.records import LETTERS, Record, Seat, records_of
from snakeleague.battlesnake import wire
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.state import UP
from snakeleague.games.protocol import Moves
from snakeleague.play import Agent, choose_moves


class Line:
    """The requests to one snake in one game, and how it answered them."""

    def __init__(self, call: Call, timeout: int) -> None:
        self._call, self._timeout = call, timeout
        self.move = UP
        self.down: DownError | None = None
        self.latency: list[float] = []
        self._letters: list[str] = []
        self._timeouts = 0
        self._faults: Counter[str] = Counter()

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
        if fault:
            self._faults[f"/{route}: {fault}"] += 1
        if route == "move":
            taken = round((time.perf_counter() - began) * 1000, 1)
            self.latency.append(max(taken, self._timeout) if late else taken)
            self._letters.append(LETTERS[self.move].upper() if fault else LETTERS[self.move])
            self._timeouts += late

    @property
    def faulty(self) -> bool:
        return bool(self._faults)

    def sign(self, seat: Seat) -> None:
        """Add to a seat's record what the simulator does not know."""
        seat.moves, seat.latency = "".join(self._letters), tuple(self.latency)
        seat.timeouts, seat.faults = self._timeouts, dict(self._faults) or None


@dataclass(frozen=True)
class Referee:
    """Plays any game of a plan. Players are keyed by their number."""

    plan: Plan
    agents: Mapping[int, Agent]
    outsiders: Mapping[int, Outsider]
    looks: Mapping[int, wire.Customizations]
    sequential: bool

    async def _send(self, lines: Mapping[int, Line], route: str, scene: Scene) -> None:
        bodies = [(line, scene.body(seat, asking=route == "move")) for seat, line in lines.items()]
        if self.sequential or len(bodies) == 1:
            for line, body in bodies:
                await line.send(route, body)
        else:
            await asyncio.gather(*(line.send(route, body) for line, body in bodies))

    async def _play_out(self, fixture: Fixtures, lines: Mapping[int, Line]) -> Record:
        players = fixture.seating[0].tolist()
        scene = Scene(self.plan, fixture.numbers[0], players, self.looks)
        history: list[Moves] = []
        batch = Battlesnake(self.plan.game).batch(1)
        batch.reset(np.arange(1), fixture.seeds)
        scene.show(batch.states[0])
        try:
            await self._send(lines, "start", scene)
            while not (batch.status.over[0] or any(line.down for line in lines.values())):
                acting = batch.status.acting[0].tolist()
                asked = {seat: line for seat, line in lines.items() if acting[seat]}
                moves: Moves = np.zeros(fixture.seating.shape, np.int8)
                if len(asked) < sum(acting):
                    # On a thread, so that thinking here is not charged to snakes in other games.
                    noise = fixture.noise(len(history))
                    moves, _ = await asyncio.to_thread(
                        choose_moves, batch, self.agents, fixture.seating, noise
                    )
                await self._send(asked, "move", scene)
                for seat, line in asked.items():
                    moves[0, seat] = line.move
                    scene.set_latency(seat, line.latency[-1])
                history.append(moves)
                batch.step(moves)
                scene.show(batch.states[0])
        finally:  # also for a game that is abandoned, so that servers can forget it
            await asyncio.shield(self._send(lines, "end", scene))
        for line in lines.values():
            if line.down:
                raise line.down
        for player in {players[seat] for seat, line in lines.items() if line.faulty}:
            await self.outsiders[player].check()
        return records_of(fixture, batch, np.stack(history))[0]

    async def play(self, number: int) -> Record:
        """A game in which a snake was down has no record, and is a `DownError`."""
        fixture, lines = self.plan.fixtures([number]), {}
        async with AsyncExitStack() as stack:
            for seat, player in enumerate(fixture.seating[0].tolist()):
                if player in self.outsiders:
                    seated = self.outsiders[player].seated(int(fixture.keys[0, seat]))
                    lines[seat] = Line(await stack.enter_async_context(seated), self.plan.timeout)
            record = await self._play_out(fixture, lines)
        for seat, line in lines.items():
            line.sign(record.seats[seat])
        return record
