"""What the champions' search makes of one position, in chances of winning."""

from typing import NamedTuple

import numpy as np

from snakeleague.battlesnake.board import Board
from snakeleague.battlesnake.champions import champion_for
from snakeleague.battlesnake.search import Tree
from snakeleague.battlesnake.search.objective import Goal
from snakeleague.battlesnake.state import MOVES
from snakeleague.review.position import alive

Chances = dict[str, float]
"""By the id of each living snake."""


class Appraisal(NamedTuple):
    chances: Chances
    favourites: dict[str, str]
    """The move that the search would play for each snake, unless the game is over."""


def appraise(board: Board, simulations: int, solo: bool) -> Appraisal:
    """A snake that is `solo` cannot win, and has its chances of living on instead."""
    living = alive(board)
    if len(living) <= (not solo):
        return Appraisal(dict.fromkeys(living, 1.0), {})
    champion = champion_for(board.rules, len(living), bool(board.hazards))
    position, goal = board.simulator().states, Goal("win", draw=0.0)
    tree = Tree(champion.network, board.rules, position, simulations, 0.5, goal=goal)
    tree.grow(simulations)
    best = {s: max(tree.options(board.seat(s)), key=lambda o: o.visits) for s in living}
    values = np.array([option.value for option in best.values()])
    # The snakes share a fixed sum, so a value counts by how far it is from their mean.
    span = 1 if solo else 2  # from a sure loss to a sure win
    even = 1.0 if solo else 1 / len(living) - values.mean() / span
    chances = np.clip(even + values / span, 0, 1)
    total = 1 if solo else chances.sum()
    return Appraisal(
        dict(zip(living, (chances / total).tolist(), strict=True)),
        {snake: MOVES[option.move] for snake, option in best.items()},
    )
