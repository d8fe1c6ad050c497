"""A person's games against any arena player, a move at a time."""

import asyncio
import contextlib
import random
from collections.abc import Iterator
from typing import Any, Literal

import msgspec
import numpy as np

from snakeleague.arena.batched import warm_up
from snakeleague.arena.live import greet
from snakeleague.arena.outsiders import Outsider
from snakeleague.arena.players import Entrant, agents_of
from snakeleague.arena.referee import Line
from snakeleague.battlesnake.board import Board
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.state import MOVES
from snakeleague.errors import SnakeleagueError
from snakeleague.play import choose_moves
from snakeleague.review.story import Position, Story, alive, cast_of, deaths_between

YOU = "you"
TIMEOUT = 500
"""In milliseconds, for a server's or a function's move."""


class Step(msgspec.Struct):
    move: Literal["up", "down", "left", "right"]


class Match:
    """The person has the first seat, and the opponent all others."""

    def __init__(self, game: Battlesnake, opponent: Entrant, runner: asyncio.Runner) -> None:
        self._game, self._runner, self._agents = game, runner, agents_of([opponent], game)
        name = opponent.identity.name
        self._ids = [YOU, *(f"{name} {seat}" for seat in range(1, game.seats))]
        self._outsiders: dict[int, Outsider] = {}
        self._lines: dict[str, Line] = {}
        self._seats = contextlib.AsyncExitStack()
        self._story: Story | None = None
        self._opponent = opponent

    def open(self) -> None:
        self._runner.run(greet([self._opponent], self._outsiders))
        warm_up(self._game, self._agents)

    def close(self) -> None:
        self._runner.run(self._leave())
        for outsider in self._outsiders.values():
            self._runner.run(outsider.close())

    async def _send(self, route: str, board: Board) -> None:
        asked = [snake for snake in self._lines if route != "move" or snake in alive(board)]
        bodies = {snake: msgspec.json.encode(board.to_request(snake)) for snake in asked}
        await asyncio.gather(*(self._lines[s].send(route, body) for s, body in bodies.items()))

    async def _leave(self) -> None:
        if self._story:
            await self._send("end", self._story.positions[-1].board)
        self._lines = {}
        await self._seats.aclose()

    async def _sit(self, board: Board) -> None:
        await self._leave()
        for outsider in self._outsiders.values():
            for snake in self._ids[1:]:
                call = await self._seats.enter_async_context(
                    outsider.seated(random.getrandbits(63))
                )
                self._lines[snake] = Line(call, TIMEOUT)
        await self._send("start", board)

    def new_game(self, _: object) -> dict[str, Any]:
        settings, rules = self._game.settings, self._game.rules
        board = Board.new(
            settings.mode,
            size=(rules.width, rules.height),
            snakes=self._ids,
            food_spawn_chance=rules.food_spawn_chance,
            minimum_food=rules.minimum_food,
            hazard_damage=rules.hazard_damage,
            shrink_every=rules.shrink_every,
        )
        self._runner.run(self._sit(board))
        self._story = Story(cast_of([board]), [Position(board, {})], [])
        return self._story.document()

    def step(self, step: Step) -> dict[str, Any]:
        """The story of the latest position alone."""
        if self._story is None or _is_over(board := self._story.positions[-1].board):
            raise SnakeleagueError("no game is being played; start a new one")
        seating = np.array([[-1] + [0] * (len(self._ids) - 1)], np.int32)
        noise = np.random.default_rng().random(seating.shape)
        numbers = choose_moves(board.simulator(), self._agents, seating, noise)[0][0].tolist()
        self._runner.run(self._send("move", board))
        played = dict(zip(self._ids, numbers, strict=True))
        played |= {snake: line.move for snake, line in self._lines.items()}
        moves = {snake: MOVES[played[snake]] for snake in alive(board)} | {YOU: step.move}
        after, cast = board.step(moves), self._story.cast
        deaths = self._story.deaths + deaths_between(Position(board, moves), after, cast)
        self._story = Story(cast, [Position(after, {})], deaths)
        return self._story.document() | {"over": _is_over(after)}


def _is_over(board: Board) -> bool:
    return board.over or YOU not in alive(board)


@contextlib.contextmanager
def matched(game: Battlesnake, opponent: Entrant) -> Iterator[Match]:
    runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
    with runner, contextlib.closing(Match(game, opponent, runner)) as match:
        match.open()
        yield match
