"""A server or a function as an agent, for games that the caller steps itself."""

import asyncio
import contextlib
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import cast

import msgspec
import numpy as np
from numpy.typing import NDArray

from snakeleague.arena.live import greet
from snakeleague.arena.outsiders import Call, Outsider
from snakeleague.arena.players import Entrant, agents_of
from snakeleague.arena.referee import Line
from snakeleague.battlesnake import wire
from snakeleague.battlesnake.batch import Simulator
from snakeleague.battlesnake.board import Board
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.games import Batch
from snakeleague.games.protocol import Indices
from snakeleague.play import Agent

TIMEOUT = 500
"""In milliseconds. After a late or bad answer the previous move stands, as in the arena."""


@dataclass
class _Game:
    info: wire.GameInfo
    turn: int = -1
    lines: dict[int, Line] = field(default_factory=dict)
    bodies: dict[int, bytes] = field(default_factory=dict)
    """The latest that each seat was sent."""


class _Remote:
    """It is asked for one move at a time. A game's /end is sent when another takes its place."""

    def __init__(self, runner: asyncio.Runner, call: Call) -> None:
        self._runner, self._call = runner, call
        self._games: dict[int, _Game] = {}

    async def end(self, index: int | None = None) -> None:
        for each in list(self._games) if index is None else [index]:
            if game := self._games.pop(each, None):
                for seat, line in game.lines.items():
                    await line.send("end", game.bodies[seat])

    async def _ask(self, batch: Simulator, index: int, seats: list[int]) -> list[int]:
        turn, names = int(batch.status.turn[index]), range(batch.status.live.shape[1])
        if index not in self._games or turn <= self._games[index].turn:
            await self.end(index)
            self._games[index] = _Game(wire.game_info(batch.rules, str(uuid.uuid4()), TIMEOUT))
        game = self._games[index]
        snakes = [
            wire.SnakeBody(id=f"snake-{i}", name=f"snake-{i}", health=0, body=[]) for i in names
        ]
        board, game.turn = (
            Board(batch.rules, batch.states[index : index + 1], game.info, snakes),
            turn,
        )
        for seat in seats:
            game.bodies[seat] = msgspec.json.encode(board.to_request(snakes[seat].id))
            if seat not in game.lines:
                game.lines[seat] = Line(self._call, TIMEOUT)
                await game.lines[seat].send("start", game.bodies[seat])
            await game.lines[seat].send("move", game.bodies[seat])
            if down := game.lines[seat].down:
                raise down
        return [game.lines[seat].move for seat in seats]

    def moves(
        self, batch: Batch, games: Indices, seats: Indices, noise: NDArray[np.float64]
    ) -> NDArray[np.int8]:
        moves = np.empty(len(games), np.int8)
        for index in np.unique(games).tolist():
            asking = self._ask(cast(Simulator, batch), index, seats[games == index].tolist())
            moves[games == index] = self._runner.run(asking)
        return moves


@contextlib.contextmanager
def as_agent(entrant: Entrant, game: Battlesnake) -> Iterator[Agent]:
    """Any arena player, for as long as this lasts."""
    if entrant.agent is not None:
        yield agents_of([entrant], game)[0]
        return
    outsiders: dict[int, Outsider] = {}
    seat = contextlib.AsyncExitStack()
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        try:
            runner.run(greet([entrant], outsiders))
            remote = _Remote(runner, runner.run(seat.enter_async_context(outsiders[0].seated(0))))
            seat.push_async_callback(remote.end)
            yield remote
        finally:
            runner.run(seat.aclose())
            for outsider in outsiders.values():
                runner.run(outsider.close())
