"""One position, for people: built from a request or a fresh start, stepped, and read back."""

import functools
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import msgspec
import numpy as np

from snakeleague.battlesnake.api import wire
from snakeleague.battlesnake.api.bodies import Scene, blank_snakes
from snakeleague.battlesnake.api.coordinates import (
    XY,
    body_of,
    food_of,
    hazards_of,
    record_of,
)
from snakeleague.battlesnake.engine.batch import Simulator, blank_states
from snakeleague.battlesnake.engine.positions import copied
from snakeleague.battlesnake.engine.settings import Rules, Settings
from snakeleague.battlesnake.engine.state import CAUSES, MOVES, NO_MOVE, NOBODY
from snakeleague.battlesnake.fog.batch import Fog, FoggedSimulator
from snakeleague.errors import SnakeleagueError
from snakeleague.jit.records import Array


@dataclass(frozen=True)
class Snake:
    """A snake as it is, or as it died."""

    id: str
    name: str
    health: int
    body: list[XY]
    """Head first. Stacked segments repeat."""
    cause: str
    """The official name of its cause of death, or "" while it lives."""
    killer: str | None
    """The id of the snake that it ran into, which may be its own."""


def _stream(seed: int | None) -> int:
    return random.getrandbits(64) if seed is None else seed % 2**64


class Board:
    """An immutable position. Make one with `Board.new` or `Board.from_request`."""

    sent: wire.Request | None = None
    """The fogged request that is all that is known of the position, if that is so."""

    def __init__(
        self,
        rules: Rules,
        states: Array,
        game: wire.GameInfo,
        entrants: Sequence[wire.SnakeBody],
        fog: Fog | None = None,
    ) -> None:
        """`states` is an array of one record; `entrants` lend each snake its id, name and looks."""
        self.rules, self._states, self._game, self.entrants = rules, states, game, entrants
        self.width, self.height, self._fog = rules.width, rules.height, fog

    @classmethod
    def of(
        cls, batch: Simulator, index: int, game: wire.GameInfo, entrants: Sequence[wire.SnakeBody]
    ) -> Self:
        """Copy the position of one game of a batch."""
        one = slice(index, index + 1)
        fog = batch.fog.copy(one) if isinstance(batch, FoggedSimulator) else None
        return cls(batch.rules, copied(batch.states[one]), game, entrants, fog)

    @classmethod
    def new(
        cls,
        mode: str = "standard",
        *,
        size: int | tuple[int, int] | None = None,
        snakes: int | Sequence[str] | None = None,
        seed: int | None = None,
        food_spawn_chance: int = 15,
        minimum_food: int = 1,
        hazard_damage: int = 14,
        shrink_every: int = 25,
        view_radius: int | None = None,
    ) -> Self:
        """An official start. `size` may be (width, height), and `snakes` a number or their ids."""
        width, height = size if isinstance(size, tuple | list) else (size, size)
        settings = Settings(
            mode=mode,
            size=width,
            height=height,
            snakes=len(snakes) if isinstance(snakes, Sequence) else snakes,
            food_spawn_chance=food_spawn_chance,
            minimum_food=minimum_food,
            hazard_damage=hazard_damage,
            shrink_every=shrink_every,
            view_radius=view_radius,
        )
        numbered = [f"snake-{seat}" for seat in range(settings.seats)]
        ids = snakes if isinstance(snakes, Sequence) else numbered
        if len(set(ids)) < len(ids):
            raise SnakeleagueError("two snakes have the same id")
        rules, seed = settings.rules, _stream(seed)
        kind = FoggedSimulator if rules.view_radius else Simulator
        simulator = kind(rules, blank_states(rules, len(ids), 1))
        simulator.reset(np.arange(1), np.array([seed], np.uint64))
        game = wire.game_info(rules, f"game-{seed}")
        return cls.of(simulator, 0, game, blank_snakes(ids))

    @classmethod
    def from_request(cls, body: dict[str, Any] | wire.Request, *, seed: int | None = None) -> Self:
        """The position in a /start, /move or /end body. `seed` fixes the chance events to come."""
        request = body if isinstance(body, wire.Request) else wire.parse_request(body)
        rules = request.rules
        rules.refuse_fog("rebuilding a position from a request")
        states = record_of(request, rules)
        states["random"] = _stream(seed)
        game = wire.game_info(rules, request.game.id, request.game.timeout)
        game.ruleset.version, game.source = request.game.ruleset.version, request.game.source
        return cls(rules, states, game, request.board.snakes)

    @classmethod
    def as_sent(cls, request: wire.Request) -> Self:
        """Return as much of a position as a fogged request shows. It cannot be stepped."""
        rules = request.rules
        board = cls(rules, record_of(request, rules), request.game, request.board.snakes)
        board.sent = request
        return board

    @property
    def turn(self) -> int:
        return int(self._states[0]["turn"])

    @property
    def food(self) -> list[XY]:
        return food_of(self._states[0])

    @property
    def hazards(self) -> list[XY]:
        """List each hazard once per copy. Next turn's snail trails are at (x, y + height)."""
        return hazards_of(self._states[0])

    @functools.cached_property
    def snakes(self) -> list[Snake]:
        """List all snakes in their first order, the dead included."""
        g, snakes = self._states[0], []
        for index, entrant in enumerate(self.entrants):
            killer = g["killer"][index]
            snakes.append(
                Snake(
                    id=entrant.id,
                    name=entrant.name or "",
                    health=int(g["health"][index]),
                    body=body_of(g, index),
                    cause=CAUSES[g["cause"][index]],
                    killer=None if killer == NOBODY else self.entrants[killer].id,
                )
            )
        return snakes

    @property
    def over(self) -> bool:
        """Whether at most one snake is left; or none, if the board never had more than one."""
        return sum(not snake.cause for snake in self.snakes) <= (len(self.snakes) > 1)

    def seat(self, snake_id: str) -> int:
        """A snake's position in `snakes`."""
        ids = [entrant.id for entrant in self.entrants]
        if snake_id not in ids:
            raise SnakeleagueError(f"there is no snake {snake_id!r} on the board, only {ids}")
        return ids.index(snake_id)

    def simulator(self, *, spawn: bool = True) -> Simulator:
        """A batch of one game that holds a copy of this position."""
        if self.sent:
            self.rules.refuse_fog("playing on from a recorded request")
        states = copied(self._states)
        if self._fog:
            return FoggedSimulator(self.rules, states, fog=self._fog.copy(), spawn=spawn).resumed()
        return Simulator(self.rules, states, spawn=spawn).resumed()

    def step(self, moves: Mapping[str, object], *, spawn: bool = True) -> Self:
        """The position one turn later. Without `spawn`, no random food is added.

        A snake whose move is missing, or is not one of the four lower-case words, goes straight on.
        """
        numbers = np.full((1, len(self.entrants)), NO_MOVE, np.int8)
        for snake_id, move in moves.items():
            numbers[0, self.seat(snake_id)] = MOVES.index(move) if move in MOVES else NO_MOVE
        simulator = self.simulator(spawn=bool(spawn))
        simulator.step(numbers)
        return self.of(simulator, 0, self._game, self.entrants)

    def to_request(self, snake_id: str) -> dict[str, Any]:
        """The body that the official engine would send to a snake, which may be dead."""
        scene = Scene(self.rules, self._game, self.entrants)
        scene.show(self.simulator())
        return dict(msgspec.to_builtins(scene.request(self.seat(snake_id))))

    def __repr__(self) -> str:
        living = [snake.id for snake in self.snakes if not snake.cause]
        return f"<Board {self.width}x{self.height}, turn {self.turn}, alive {living}>"
