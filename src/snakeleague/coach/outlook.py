"""What the champions' search makes of one position.

Moves are valued by finishing place, as the ladder pays. A weak snake has little chance to win
whatever it does, so its mistakes show only in its place.
"""

from collections.abc import Collection

import numpy as np

from snakeleague.battlesnake.api.board import Board
from snakeleague.battlesnake.champions import champion_for
from snakeleague.battlesnake.engine.state import MOVES
from snakeleague.battlesnake.search import new_tree
from snakeleague.coach.position import alive
from snakeleague.search.effort import Goal
from snakeleague.search.tree import Tree

Joint = dict[str, str]
"""A move for each living snake, by its id."""


def score(place: float, living: int) -> float:
    """Return the share of its rivals that a snake outlives, or a lone one's chance to live on."""
    return 1 - (place - 1) / places_at_stake(living)


def places_at_stake(living: int) -> int:
    """Count the places between a score of 0 and one of 1. A lone snake is second if it dies."""
    return max(living - 1, 1)


def _searched(board: Board, simulations: int, goal: Goal) -> tuple[Tree, int]:
    """Return the grown tree, and the number of snakes in its champion's own game."""
    champion = champion_for(board.rules, len(alive(board)), bool(board.hazards))
    position = board.simulator().states
    tree = new_tree(champion.network, board.rules, position, simulations, 0.5, goal=goal)
    tree.grow(simulations)
    return tree, champion.snakes


class Outlook:
    """The places to expect in an unfinished game, if all play well from here."""

    def __init__(self, board: Board, simulations: int) -> None:
        self._seats = {snake: board.seat(snake) for snake in alive(board)}
        self._tree, snakes = _searched(board, simulations, Goal("place"))
        self._places = max(snakes, len(self._seats))

    def _place(self, value: float) -> float:
        place = 1 - value if self._places == 1 else 1 + (1 - value) * (self._places - 1) / 2
        return min(max(place, 1), max(len(self._seats), 2))

    def favourite(self, snake: str) -> str:
        """Return the move that the search would play."""
        return MOVES[self._tree.best(self._seats[snake])[0]]

    @property
    def favourites(self) -> Joint:
        return {snake: self.favourite(snake) for snake in self._seats}

    def place(self, snake: str) -> float:
        return self._place(self._tree.best(self._seats[snake])[1])

    def scores(self, snake: str) -> dict[str, float]:
        """Give the score of each move that was searched."""
        edges = self._tree.edges(self._seats[snake])
        return {
            MOVES[move]: score(self._place(value), len(self._seats))
            for move, value in zip(edges["move"].tolist(), edges["mean"].tolist(), strict=True)
            if move >= 0
        }


def win_chances(
    board: Board, simulations: int, solo: bool, drawn: Collection[str]
) -> dict[str, float]:
    """Give each living snake's chance to win, or if it is `solo` its chance to live on.

    If no snake lives, those that have `drawn` share the win equally.
    """
    living = alive(board)
    if not living:
        return {snake: 1 / len(drawn) for snake in drawn}
    if len(living) == 1 and not solo:
        return dict.fromkeys(living, 1.0)
    tree, _ = _searched(board, simulations, Goal("win", draw=0.0))
    values = np.array([tree.best(board.seat(snake))[1] for snake in living])
    if solo:
        return dict.fromkeys(living, float(np.clip(1 + values[0], 0, 1)))
    # The snakes share a fixed sum, so a value counts by how far it is from their mean.
    chances = np.clip(1 / len(living) + (values - values.mean()) / 2, 0, 1)
    return dict(zip(living, (chances / chances.sum()).tolist(), strict=True))
