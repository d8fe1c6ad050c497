"""The judge of one snake's moves, for `analyse` and `coach` alike.

It is given a request, and so knows only what the snake could know. Each move meets the same replies
and the same draws of food and hazards, and every position that follows is searched equally long.

A move's score lies halfway between its worst and its mean over the replies, as a rival may or may
not see through it. A move is a mistake if another scores clearly more, and no reply rewards the
risk. So neither a near tie nor one side of a guess is a mistake.
"""

import math
from collections import Counter
from statistics import fmean
from typing import Any, NamedTuple

from snakeleague.battlesnake.api import wire
from snakeleague.battlesnake.api.board import Board
from snakeleague.battlesnake.engine.state import MOVES
from snakeleague.coach.outlook import Joint, Outlook, score
from snakeleague.coach.position import alive, safe_moves
from snakeleague.coach.room import grid_for
from snakeleague.records.positions import board_of

LEAST_COST = 0.1
"""In score. A smaller loss is within the search's own error."""
BLUNDER_COST, BLUNDER_SHARE = 0.2, 0.75
"""A blunder costs this much, or this share of what the snake could have had."""
DRAWS = 4
"""Of food and hazards, after each joint move."""
_NEAR = 4
"""Every reply is tried of a rival whose head is within so many steps."""
_WORTH_A_RISK = 1 / 2
"""A move is a guess if it gains this share of its cost against some reply."""


class Option(NamedTuple):
    """The scores of one move."""

    score: float
    worst: float
    """Against the `punishment`."""
    punishment: Joint
    """The move itself, and the most harmful reply."""


def is_grave(cost: float, possible: float) -> bool:
    """Say whether a cost is that of a blunder, given the score that was `possible`."""
    return cost >= min(BLUNDER_COST, BLUNDER_SHARE * possible)


def place_on(after: Board, snake: str, living: int, simulations: int) -> float:
    """Return the place to expect after a turn that began with so many `living` snakes."""
    left = alive(after)
    if snake not in left:  # Snakes that die together share their places.
        return (len(left) + 1 + living) / 2 if living > 1 else 2
    return Outlook(after, simulations).place(snake) if len(left) > (living > 1) else 1


def _draws(request: wire.Request, count: int) -> list[Board]:
    """Return copies of a position that differ in the chance to come.

    If a royale zone is about to shrink, its sides take turns.
    """
    rules, first = request.rules, 1000 * request.turn
    shrinks = rules.royale and rules.shrink_every and (request.turn + 1) % rules.shrink_every == 0
    seeds = range(first, first + (8 * count if shrinks else count))
    boards = [board_of(request, seed) for seed in seeds]
    if shrinks:
        zones = [tuple(board.step({}).hazards) for board in boards]
        ranks = {board: zones[:index].count(zones[index]) for index, board in enumerate(boards)}
        boards.sort(key=ranks.__getitem__)
    return boards[:count]


class Judgement:
    """A table of scores, with a row for each move and a column for each reply of the rivals."""

    def __init__(self, request: wire.Request, simulations: int, draws: int = DRAWS) -> None:
        """The draws after one joint move share the `simulations`."""
        self.snake, self.simulations = request.asked().id, simulations
        self._draws = _draws(request, draws)
        self.board = board = self._draws[0]
        self.living = len(alive(board))
        self._scores: dict[tuple[str, ...], float] = {}
        favourites = Outlook(board, simulations).favourites
        replies = [favourites] + [
            favourites | {rival: reply}
            for rival in self._near()
            for reply in safe_moves(board, rival)
            if reply != favourites[rival]
        ]
        self._columns = [self.against(reply) for reply in replies]
        self.options: dict[str, Option] = {}
        for move in MOVES:
            row = [column[move] for column in self._columns]
            punishment = replies[row.index(min(row))] | {self.snake: move}
            self.options[move] = Option((min(row) + fmean(row)) / 2, min(row), punishment)

    def _near(self) -> list[str]:
        grid = grid_for(self.board.rules)
        heads = {snake: grid.cells(each.body[:1]) for snake, each in alive(self.board).items()}
        nearby = grid.within(heads.pop(self.snake), _NEAR)
        return [rival for rival, head in heads.items() if head & nearby]

    def _search(self, joint: Joint) -> float:
        """Draws that give the same position are searched as one, for all of their share."""
        boards, counts = dict[object, Board](), Counter[object]()
        for draw in self._draws:
            after = draw.step(joint)
            if not boards and self.snake not in alive(after):  # No draw can change that.
                return score(place_on(after, self.snake, self.living, 0), self.living)
            chance: object = tuple(after.food), tuple(after.hazards)
            boards[chance] = after
            counts[chance] += 1
        place = 0.0
        for chance, after in boards.items():
            share = counts[chance] / len(self._draws)
            simulations = math.ceil(share * self.simulations)
            place += share * place_on(after, self.snake, self.living, simulations)
        return score(place, self.living)

    def against(self, replies: Joint) -> dict[str, float]:
        """Give the score of each move, if the rivals play these `replies`."""
        scores = {}
        for move in MOVES:
            joint = replies | {self.snake: move}
            key = tuple(joint[snake] for snake in alive(self.board))
            if key not in self._scores:
                self._scores[key] = self._search(joint)
            scores[move] = self._scores[key]
        return scores

    def upside(self, move: str, other: str) -> float:
        """Return the most that `move` gains on the `other` against any reply."""
        return max(column[move] - column[other] for column in self._columns)

    def better_than(self, move: str) -> tuple[str, float]:
        """Return the move that scores most without passing up a guess, and what it gains."""
        gains = {move: 0.0}
        for other, option in self.options.items():
            gain = option.score - self.options[move].score
            if gain > 0 and self.upside(move, other) < _WORTH_A_RISK * gain:
                gains[other] = gain
        better = max(gains, key=gains.__getitem__)
        return better, gains[better]

    def is_blunder(self, move: str) -> bool:
        better, cost = self.better_than(move)
        return cost >= LEAST_COST and is_grave(cost, self.options[better].score)

    @property
    def acceptable(self) -> list[str]:
        """A doubtful move is among them, so that a test never fails on a matter of taste."""
        return [move for move in self.options if not self.is_blunder(move)]

    def document(self) -> dict[str, Any]:
        moves = {m: {"score": each.score, "worst": each.worst} for m, each in self.options.items()}
        return {"moves": moves, "acceptable": self.acceptable}
