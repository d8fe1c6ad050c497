"""Which food is still there, by Bayes' rule. The values of `fog-1` depend on all of this.

Everybody sees food appear, and it must appear when too little is left. So a turn with new food
suggests that the old was eaten, and a turn without any shows that some is still there.
"""

from typing import Annotated

import numpy as np

from snakeleague.battlesnake.engine.state import State
from snakeleague.jit import inline
from snakeleague.jit.records import Array, Int

TRACKED = 8
"""The most food that a seat keeps track of."""
_SIZES = np.array([subset.bit_count() for subset in range(2**TRACKED)])
_IMPOSSIBLE = 1e-4
"""Not 0, as a seat may have forgotten some food, or missed a turn."""


class FoodBelief:
    """A probability for each subset of some food, in which bit i stands for food i."""

    foods: Int
    food_cell: Annotated[Array, "i2", TRACKED]
    food_seen: Annotated[Array, "i4", TRACKED]
    """The turn on which each was last seen."""
    chance: Annotated[Array, "f8", TRACKED]
    """That each is still there, as of the last `weigh_up`."""
    odds: Annotated[Array, "f8", 2**TRACKED]


@inline
def may_be_eaten(b: FoodBelief, food: int, probability: float) -> None:
    for subset in range(1 << b.foods):
        if subset >> food & 1:
            b.odds[subset ^ 1 << food] += b.odds[subset] * probability
            b.odds[subset] *= 1 - probability


@inline
def look_at(b: FoodBelief, food: int, there: bool) -> None:
    for subset in range(1 << b.foods):
        if (subset >> food & 1) != there:
            b.odds[subset ^ 1 << food] += b.odds[subset] * _IMPOSSIBLE
            b.odds[subset] = 0


@inline
def count_new(g: State, b: FoodBelief, new: int) -> None:
    """Take in that so much food has just appeared."""
    one_more = min(max(g.food_chance - 1, 0), 100) / 100
    for subset in range(1 << b.foods):
        missing = g.minimum_food - _SIZES[subset & 255]
        if missing > 0:
            likelihood = 1.0 if new >= missing else 0.0
        else:
            likelihood = 1 - one_more if new == 0 else one_more if new == 1 else 0.0
        b.odds[subset] *= likelihood + _IMPOSSIBLE


@inline
def weigh_up(b: FoodBelief) -> None:
    """Make the odds add up to 1, and work out each food's chance."""
    total = 0.0
    for subset in range(1 << b.foods):
        total += b.odds[subset]
    b.chance[:] = 0
    for subset in range(1 << b.foods):
        b.odds[subset] /= total
        for food in range(b.foods):
            b.chance[food] += b.odds[subset] * (subset >> food & 1)


@inline
def forget(b: FoodBelief, food: int) -> None:
    b.foods -= 1
    lower = (1 << food) - 1
    for subset in range(1 << b.foods):
        without = (subset & ~lower) << 1 | subset & lower
        b.odds[subset] = b.odds[without] + b.odds[without | 1 << food]
    for later in range(food, b.foods):
        b.food_cell[later], b.food_seen[later] = b.food_cell[later + 1], b.food_seen[later + 1]
        b.chance[later] = b.chance[later + 1]


@inline
def track(b: FoodBelief, cell: int, turn: int) -> None:
    """Add a food that is certainly there. If there is no room, the least likely one goes."""
    if b.foods == TRACKED:
        least = 0
        for food in range(TRACKED):
            least = food if b.chance[food] < b.chance[least] else least
        forget(b, least)
    for subset in range(1 << b.foods):
        b.odds[subset | 1 << b.foods], b.odds[subset] = b.odds[subset], 0
    b.food_cell[b.foods], b.food_seen[b.foods], b.chance[b.foods] = cell, turn, 1
    b.foods += 1
