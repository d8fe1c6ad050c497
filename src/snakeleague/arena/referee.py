"""One game in which some snakes are sent requests, run as the official engine runs it."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import AsyncExitStack
from dataclasses import dataclass

import numpy as np

from snakeleague.agents import Agent, choose_moves
from snakeleague.arena.outsiders.connections import Connections
from snakeleague.arena.outsiders.line import Line
from snakeleague.battlesnake.bodies import Scene
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.games import Moves
from snakeleague.records.arena.games import Record, records_of
from snakeleague.records.arena.plan import Fixtures, Plan


@dataclass(frozen=True)
class Referee:
    """Plays any game of a plan. Players are keyed by their number."""

    plan: Plan
    agents: Mapping[int, Agent]
    connections: Connections
    sequential: bool
    free: asyncio.Semaphore
    """Counts the games that may be played at once."""

    async def _send(self, lines: Mapping[int, Line], route: str, scene: Scene) -> None:
        bodies = [(line, scene.body(seat, asking=route == "move")) for seat, line in lines.items()]
        if self.sequential or len(bodies) == 1:
            for line, body in bodies:
                await line.send(route, body)
        else:
            await asyncio.gather(*(line.send(route, body) for line, body in bodies))

    async def _run(self, fixture: Fixtures, lines: Mapping[int, Line]) -> Record:
        players = fixture.seating[0].tolist()
        scene = self.plan.scene(fixture.numbers[0], players, self.connections.looks)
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
        for player in {players[seat] for seat, line in lines.items() if line.faults}:
            await self.connections.outsiders[player].check()
        return records_of(fixture, batch, np.stack(history))[0]

    def queue(self, number: int) -> Future[Record]:
        return self.connections.begin(self._record(number))

    async def _record(self, number: int) -> Record:
        """A game in which a snake was down has no record, and is a `DownError`."""
        fixture, lines = self.plan.fixtures([number]), {}
        async with self.free, AsyncExitStack() as stack:
            for seat, player in enumerate(fixture.seating[0].tolist()):
                if player in self.connections.outsiders:
                    seated = self.connections.outsiders[player].seated(int(fixture.keys[0, seat]))
                    lines[seat] = Line(await stack.enter_async_context(seated), self.plan.timeout)
            record = await self._run(fixture, lines)
        for seat, line in lines.items():
            line.sign(record.seats[seat])
        return record
