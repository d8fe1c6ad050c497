"""A person's games against an agent, a move at a time."""

from collections import Counter
from types import NoneType
from typing import Any, Literal

import msgspec
import numpy as np

from snakeleague.battlesnake.api.board import Board
from snakeleague.battlesnake.engine.settings import Settings
from snakeleague.battlesnake.engine.state import MOVES
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.levels import LEVELS, LevelAgent
from snakeleague.coach.position import Position, alive, completed
from snakeleague.coach.story import Death, Story, cast_of, deaths_in
from snakeleague.errors import SnakeleagueError
from snakeleague.players import Agent, choose_moves
from snakeleague.players.playout import warm_up
from snakeleague.views.local import Actions
from snakeleague.views.standings import fault_note
from snakeleague.views.stories import story_data

YOU = "you"


class KeyPress(msgspec.Struct):
    game: int
    move: Literal["up", "down", "left", "right"]


class NewGame(msgspec.Struct):
    opponent: str


def _is_over(board: Board) -> bool:
    return board.over or YOU not in alive(board)


def _result(board: Board) -> str:
    living = alive(board)
    return "won" if YOU in living else "lost" if living else "drawn"


def _addressed(death: Death) -> Death:
    """The person's own is told in the second person."""
    text = death.text.replace("itself", "yourself").replace("was ", "were ")
    return death._replace(text=text) if death.snake == YOU else death


class HumanMatch:
    """The person has the first seat, and the opponent, or a level instead, all others."""

    def __init__(
        self, game: Settings, opponent: Agent, name: str, faults: list[str] | None = None
    ) -> None:
        """The opponent adds to `faults` what is wrong with each late or bad answer."""
        self._game, self._name, self._new_faults = game, name, [] if faults is None else faults
        self._faults, self._faulty = Counter[str](), set[int]()
        """This opponent's, and the games in which it made them."""
        self._levels: dict[str, Agent] = {
            each: LevelAgent(level) for each, level in LEVELS.items() if each != name
        }
        self.opponents = {name: opponent} | self._levels
        self._story: Story | None = None
        """The story of the latest position, and the one before it."""
        self._number = 0
        """Changes with the position, so that nobody moves in one that they have not seen."""
        self._results: list[tuple[str, int]] = []
        """Against this opponent, each with its last turn."""

    @property
    def actions(self) -> Actions:
        return {
            "resume": (NoneType, self.resume),
            "new": (NewGame, self.new_game),
            "step": (KeyPress, self.step),
        }

    def _shown(self, story: Story) -> dict[str, Any]:
        over = _is_over(story.positions[-1].board)
        answers = {"name": self._name, "faults": self._faults, "faulty_games": len(self._faulty)}
        return story_data(story) | {
            "faults": fault_note(answers | {"games": len(self._results) + (not over)}),
            "game": self._number,
            "opponent": self._name,
            "heading": story.positions[0].moves.get(YOU),
            "over": over,
            "results": self._results,
        }

    def resume(self, _: None) -> dict[str, Any]:
        """Return what a page that is opened or reloaded shows."""
        return self._shown(self._story) if self._story else self.new_game(NewGame(self._name))

    def new_game(self, wish: NewGame) -> dict[str, Any]:
        if (name := wish.opponent) not in self.opponents:
            raise SnakeleagueError(f"there is no opponent {name!r}")
        if name in self._levels:
            warm_up(Battlesnake(self._game), {0: self.opponents[name]})
        if name != self._name:
            self._name, self._results, self._faults, self._faulty = name, [], Counter(), set()
        ids = [YOU, *(f"{name} {seat}" for seat in range(1, self._game.seats))]
        rules = self._game.rules
        size = rules.width, rules.height
        board = Board.new(self._game.mode, size=size, snakes=ids, view_radius=rules.view_radius)
        self._story = Story(cast_of([board]), [Position(board, {})], [], viewer=YOU)
        self._number += 1
        return self._shown(self._story)

    def step(self, step: KeyPress) -> dict[str, Any]:
        if step.game != self._number:
            raise SnakeleagueError("another tab has played since; reload this one to go on here")
        if self._story is None or _is_over(board := self._story.positions[-1].board):
            raise SnakeleagueError("no game is being played; start a new one")
        seating = np.array([[-1] + [0] * (self._game.seats - 1)], np.int32)
        noise = np.random.default_rng().random(seating.shape)
        agents = {0: self.opponents[self._name]}
        played = choose_moves(board.simulator(), agents, seating, noise)[0][0]
        moves = {snake: MOVES[played[board.seat(snake)]] for snake in alive(board)}
        moves[YOU] = step.move
        after, cast = board.step(moves), self._story.cast
        before = completed(Position(board, moves), after)
        deaths = [*self._story.deaths, *map(_addressed, deaths_in(before, cast))]
        self._story = Story(cast, [before, Position(after, {})], deaths, viewer=YOU)
        self._number += 1
        if failed := bool(self._new_faults):
            self._faults.update(self._new_faults)
            self._faulty.add(len(self._results))
            self._new_faults.clear()
        if _is_over(after):
            result = _result(after)
            self._results.append(("void" if failed and result == "won" else result, after.turn))
        return self._shown(self._story)
