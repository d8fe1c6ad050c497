"""An outsider for callers that step their own games, and are not asynchronous."""

import asyncio
import contextlib
import math
import uuid
from collections.abc import Hashable, Iterable, Iterator
from typing import cast

import numpy as np
from numpy.typing import NDArray

from snakeleague.agents import Agent, Entrant
from snakeleague.arena.outsiders.connections import Connections, connected
from snakeleague.arena.outsiders.line import Line
from snakeleague.arena.outsiders.protocol import Call
from snakeleague.arena.outsiders.servers import Server
from snakeleague.battlesnake import wire
from snakeleague.battlesnake.batch import Simulator
from snakeleague.battlesnake.bodies import Scene, blank_snakes
from snakeleague.games import Batch, Game, Indices, Moves

TIMEOUT = 500
"""In milliseconds."""


class Remote:
    """One outsider in many games, each known by a key. It is sent /start before a first /move."""

    def __init__(self, connections: Connections, most: float = math.inf) -> None:
        """Past `most` games, it forgets the oldest."""
        self._connections, self._most = connections, most
        self._outsider = outsider = connections.outsiders[0]
        self._turn = contextlib.nullcontext() if isinstance(outsider, Server) else asyncio.Lock()
        self._seat, self._lines = contextlib.AsyncExitStack(), dict[Hashable, Line]()
        self._call: Call | None = None

    async def _send(self, route: str, key: Hashable, body: bytes, timeout: int) -> Line | None:
        async with self._turn:
            if route == "end":
                if line := self._lines.pop(key, None):
                    await line.send(route, body)
                return line
            if not self._call:
                self._call = await self._seat.enter_async_context(self._outsider.seated(0))
            if not (line := self._lines.get(key)):
                line = self._lines[key] = Line(self._call, timeout)
                if len(self._lines) > self._most:
                    del self._lines[next(iter(self._lines))]
                await line.send("start", body)
            await line.send(route, body)
            if line.down:  # The next request starts afresh, with a new process for a function.
                self._call, self._lines = None, {}
                await self._seat.aclose()
                raise line.down
            return line

    def move(self, key: Hashable, body: bytes, timeout: int = TIMEOUT) -> Line:
        """The game's line, which holds the answer."""
        return cast(Line, self._connections.begin(self._send("move", key, body, timeout)).result())

    def end(self, key: Hashable, body: bytes) -> None:
        self._connections.begin(self._send("end", key, body, TIMEOUT)).result()


class _RemoteAgent:
    """After a late or bad answer the previous move stands, as in the arena.

    A game's /end is sent when another takes its place.
    """

    def __init__(self, remote: Remote) -> None:
        self._remote = remote
        self._games: dict[int, tuple[Scene, int]] = {}
        """By index in the batch: the last position that was shown, and its turn."""

    def end(self, indices: Iterable[int] | None = None) -> None:
        for index in [*self._games] if indices is None else indices:
            scene, _ = self._games.pop(index)
            for seat in range(len(scene.snakes)):
                self._remote.end((index, seat), scene.body(seat))

    def _shown(self, batch: Simulator, index: int) -> Scene:
        turn = int(batch.status.turn[index])
        if index in self._games and turn <= self._games[index][1]:
            self.end([index])
        if index in self._games:
            scene = self._games[index][0]
        else:
            snakes = blank_snakes(f"snake-{seat}" for seat in range(batch.positions.snakes))
            game = wire.game_info(batch.rules, str(uuid.uuid4()), TIMEOUT)
            scene = Scene(batch.rules, game, snakes)
        self._games[index] = scene, turn
        scene.show(batch.states[index])
        return scene

    def moves(
        self, batch: Batch, games: Indices, seats: Indices, noise: NDArray[np.float64]
    ) -> Moves:
        simulator = cast(Simulator, batch)
        scenes = {game: self._shown(simulator, game) for game in dict.fromkeys(games.tolist())}
        slots = zip(games.tolist(), seats.tolist(), strict=True)
        lines = [self._remote.move((game, seat), scenes[game].body(seat)) for game, seat in slots]
        return np.array([line.move for line in lines], np.int8)


@contextlib.contextmanager
def as_agent(entrant: Entrant, game: Game) -> Iterator[Agent]:
    """Any player, for as long as this lasts."""
    if entrant.agent:
        yield entrant.agent_for(game)
        return
    with connected([entrant]) as connections:
        agent = _RemoteAgent(Remote(connections))
        try:
            yield agent
        finally:
            agent.end()
