"""A person's games against an agent, a move at a time."""

from typing import Any, Literal

import msgspec
import numpy as np

from snakeleague.agents import Agent, choose_moves
from snakeleague.agents.playout import warm_up
from snakeleague.battlesnake.board import Board
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.levels import LEVELS, LevelAgent
from snakeleague.battlesnake.settings import Settings
from snakeleague.battlesnake.state import MOVES
from snakeleague.coach.position import Position, alive, completed
from snakeleague.coach.story import Story, cast_of, deaths_in
from snakeleague.errors import SnakeleagueError
from snakeleague.views.replay import story_data

YOU = "you"


class KeyPress(msgspec.Struct):
    game: int
    move: Literal["up", "down", "left", "right"]


class NewGame(msgspec.Struct):
    opponent: str


def _is_over(board: Board) -> bool:
    return board.over or YOU not in alive(board)


class Match:
    """The person has the first seat, and the opponent, or a level instead, all others."""

    def __init__(self, game: Settings, opponent: Agent, name: str) -> None:
        self._game, self._opponent = game, opponent
        self._levels: dict[str, Agent] = {
            each: LevelAgent(level) for each, level in LEVELS.items() if each != name
        }
        self.opponents = {name: opponent} | self._levels
        self._story: Story | None = None
        self._number = 0

    def new_game(self, wish: NewGame) -> dict[str, Any]:
        if (name := wish.opponent) not in self.opponents:
            raise SnakeleagueError(f"there is no opponent {name!r}")
        self._opponent = self.opponents[name]
        if name in self._levels:
            warm_up(Battlesnake(self._game), {0: self._opponent})
        ids = [YOU, *(f"{name} {seat}" for seat in range(1, self._game.seats))]
        size = self._game.rules.width, self._game.rules.height
        board = Board.new(self._game.mode, size=size, snakes=ids)
        self._story = Story(cast_of([board]), [Position(board, {})], [])
        self._number += 1
        return story_data(self._story) | {"game": self._number}

    def step(self, step: KeyPress) -> dict[str, Any]:
        """The story of the latest position alone."""
        if step.game != self._number:
            raise SnakeleagueError("another tab has started a game since; start a new one")
        if self._story is None or _is_over(board := self._story.positions[-1].board):
            raise SnakeleagueError("no game is being played; start a new one")
        seating = np.array([[-1] + [0] * (self._game.seats - 1)], np.int32)
        noise = np.random.default_rng().random(seating.shape)
        played = choose_moves(board.simulator(), {0: self._opponent}, seating, noise)[0][0]
        moves = {snake: MOVES[played[board.seat(snake)]] for snake in alive(board)}
        moves[YOU] = step.move
        after, cast = board.step(moves), self._story.cast
        deaths = self._story.deaths + deaths_in(completed(Position(board, moves), after), cast)
        self._story = Story(cast, [Position(after, {})], deaths)
        return story_data(self._story) | {"game": self._number, "over": _is_over(after)}
