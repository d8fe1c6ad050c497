"""A recorded game with its gaps filled in: every move, and how each snake died."""

import itertools
import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from snakeleague.arena import RecordedGame
from snakeleague.arena.plan import MAX_TURNS
from snakeleague.arena.recorded import move_between
from snakeleague.battlesnake.board import Board, Snake
from snakeleague.battlesnake.positions import XY
from snakeleague.battlesnake.state import MOVES
from snakeleague.errors import SnakeleagueError

PALETTE = "#2a9d8f", "#e76f51", "#6c8ae4", "#e0a82e", "#b56bd6", "#58b849", "#e2679f", "#9a7b5b"
MAX_TEXT = 256
"""Of a name or a shout, as it is shown."""
_MOST_GUESSES = 256

_ENDS = {
    "hazard": "was worn down by a hazard",
    "out-of-health": "starved",
    "wall-collision": "hit a wall",
    "snake-self-collision": "ran into itself",
    "snake-collision": "ran into {}",
    "head-collision": "met the head of {}",
}


class Role(NamedTuple):
    """A snake as it is shown. Its name and its colour are those of no other."""

    name: str
    color: str


class Position(NamedTuple):
    board: Board
    moves: dict[str, str]
    """By snake id: the moves that were played, as far as they are known or can be inferred."""
    guessed: frozenset[str] = frozenset()
    """The snakes whose move is only the likeliest of several that fit."""


class Death(NamedTuple):
    snake: str
    turn: int
    """The first on which it is gone."""
    text: str
    """What happened, to follow its name."""


def alive(board: Board) -> dict[str, Snake]:
    return {snake.id: snake for snake in board.snakes if not snake.cause}


def safe_moves(board: Board, snake: str) -> list[str]:
    return [MOVES[move] for move in board.simulator().safe_moves(0, board.seat(snake))]


def cast_of(boards: list[Board]) -> dict[str, Role]:
    """By id. A snake keeps its own colour if that is a valid one that nobody else has."""
    entrants = {snake.id: snake for board in reversed(boards) for snake in board.entrants}
    order = dict.fromkeys(snake.id for board in boards for snake in board.entrants)
    looks = [entrants[snake].customizations for snake in order]
    colors = [((look and look.color) or "").lower() for look in looks]
    own = len(set(colors)) == len(colors) and all(re.fullmatch("#[0-9a-f]{6}", c) for c in colors)
    names = [(entrants[snake].name or snake)[:MAX_TEXT] for snake in order]
    cast, copies = {}, Counter[str]()
    for index, (snake, name) in enumerate(zip(order, names, strict=True)):
        copies[name] += 1
        cast[snake] = Role(
            f"{name} ({copies[name]})" if names.count(name) > 1 else name,
            colors[index] if own and colors != ["#888888"] else PALETTE[index % len(PALETTE)],
        )
    return cast


def _likeliest(board: Board, known: dict[str, str], survivors: set[str]) -> dict[str, str]:
    """Moves for the others that leave just these survivors. Moves that could have been safe are
    likelier than certain death, and going straight on is likelier than turning."""
    ranked = {}
    for snake in alive(board).values():
        if snake.id not in known:
            safe, neck = safe_moves(board, snake.id), snake.body[min(1, len(snake.body) - 1)]
            ahead = move_between(board.rules, neck, snake.body[0])
            back = move_between(board.rules, snake.body[0], neck)
            ranked[snake.id] = sorted(MOVES, key=lambda m: (m not in safe, m == back, m != ahead))
    ranks = itertools.product(range(len(MOVES)), repeat=len(ranked))
    for choice in sorted(ranks, key=sum)[:_MOST_GUESSES]:
        guess = {snake: moves[k] for (snake, moves), k in zip(ranked.items(), choice, strict=True)}
        if alive(board.step(known | guess, spawn=False)).keys() == survivors:
            return guess
    return {}


def _completed(board: Board, chosen: dict[str, str], after: Board) -> Position:
    before, moves = alive(board), dict(chosen)
    for snake in after.snakes:
        if snake.id in before and (
            move := move_between(board.rules, before[snake.id].body[0], snake.body[0])
        ):
            moves[snake.id] = move
    guess = _likeliest(board, moves, set(alive(after))) if len(moves) < len(before) else {}
    return Position(board, moves | guess, frozenset(guess))


def deaths_between(position: Position, after: Board, cast: dict[str, Role]) -> list[Death]:
    board, deaths = position.board, []
    gone = [snake for snake in alive(board) if snake not in alive(after)]
    known = after.turn == board.turn + 1 and len(position.moves) == len(alive(board))
    for snake in board.step(position.moves, spawn=False).snakes if gone else ():
        if snake.id in gone:
            text = "left the game"
            if known and snake.cause:
                text = _ENDS[snake.cause].format(snake.killer and cast[snake.killer].name)
            hedge = "probably " * (snake.id in position.guessed)
            deaths.append(Death(snake.id, after.turn, hedge + text))
    return deaths


def frame_of(board: Board, cast: dict[str, Role]) -> dict[str, Any]:
    """A position as the pages draw it. A cell is y * width + x."""

    def cells(points: list[XY]) -> list[int]:
        return [y * board.width + x for x, y in points if y < board.height]

    snakes = {
        snake.id: {"health": snake.health, "body": cells(snake.body)}
        | ({"shout": entrant.shout[:MAX_TEXT]} if entrant.shout else {})
        for snake, entrant in zip(board.snakes, board.entrants, strict=True)
        if not snake.cause
    }
    return {
        "turn": board.turn,
        "snakes": [snakes.get(snake) for snake in cast],
        "food": cells(board.food),
        "hazards": cells(list(dict.fromkeys(board.hazards))),
    }


@dataclass(frozen=True)
class Story:
    cast: dict[str, Role]
    positions: list[Position]
    deaths: list[Death]

    @classmethod
    def of(cls, game: RecordedGame) -> Self:
        turns = list(itertools.islice(game.turns(), MAX_TURNS + 2))
        if len(turns) > MAX_TURNS + 1:
            raise SnakeleagueError(f"the game is past the limit of {MAX_TURNS:,} turns")
        cast, positions, deaths = cast_of([turn.board for turn in turns]), [], []
        for (board, chosen), (after, _) in itertools.pairwise(turns):
            follows = after.turn == board.turn + 1
            positions.append(
                _completed(board, chosen, after) if follows else Position(board, chosen)
            )
            deaths += deaths_between(positions[-1], after, cast)
        return cls(cast, [*positions, Position(*turns[-1])], deaths)

    def between(self, first: int, last: int) -> Self:
        """Only the turns from `first` to `last`."""
        kept = [each for each in self.positions if first <= each.board.turn <= last]
        if not kept:
            known = self.positions[0].board.turn, self.positions[-1].board.turn
            raise SnakeleagueError("there is no such turn; the game has {} to {}".format(*known))
        return replace(self, positions=kept, deaths=[d for d in self.deaths if d.turn <= last])

    @property
    def outcome(self) -> str:
        last = self.positions[-1].board
        living = [self.cast[snake].name for snake in alive(last)]
        if len(self.cast) == 1 and not living:
            return f"It lived for {last.turn} turns."
        if len(living) > (len(self.cast) > 1):
            return f"Still undecided on turn {last.turn}."
        return f"{living[0]} won on turn {last.turn}." if living else f"Drawn on turn {last.turn}."

    def document(self) -> dict[str, Any]:
        """As `assets/viewer.js` takes it."""
        rules, seats = self.positions[0].board.rules, list(self.cast)
        return {
            "width": rules.width,
            "height": rules.height,
            "wrapped": rules.wrapped,
            "growing": rules.constrictor,
            "cast": [role._asdict() for role in self.cast.values()],
            "frames": [frame_of(position.board, self.cast) for position in self.positions],
            "deaths": [d._asdict() | {"snake": seats.index(d.snake)} for d in self.deaths],
            "outcome": self.outcome,
        }
