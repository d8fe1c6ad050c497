"""The records that fog adds to a game."""

from typing import Annotated

from snakeleague.battlesnake.encoders.observer import gap
from snakeleague.battlesnake.engine.state import (
    MAX_SNAKES,
    Bitboard,
    PerSnake,
    State,
)
from snakeleague.battlesnake.fog.food import (
    TRACKED,
    FoodBelief,
)
from snakeleague.jit import inline
from snakeleague.jit.records import Array, Int

NEVER = -(2**20)
"""The turn of something that has not happened."""

PerSnakeTurn = Annotated[Array, "i4", MAX_SNAKES]


class FoodLog:
    """When each food of one game appeared. No seat knows all of this."""

    food: Bitboard
    spawned: Annotated[Array, "i4", "cells"]


class Recollection(FoodBelief):
    """The fields of one seat's memory. Arrays by snake leave the seat's own place unused."""

    radius: Int
    """How far the seat sees. A seat with 0 keeps no memory."""
    turn: Int
    """Of its last look, or NEVER."""
    visible: Bitboard
    food: Bitboard
    """Where it takes food to be."""
    bodies: Annotated[Array, "row", MAX_SNAKES, "rows"]
    """Where it has seen each rival, as long as the tail may not have passed."""
    since: Annotated[Array, "i4", "cells"]
    """The turn on which a rival's head was on each of those cells."""
    timed: Bitboard
    """The segments in view whose `since` is known, and not estimated."""

    least: PerSnake
    """How long each rival must be."""
    expected: Annotated[Array, "f4", MAX_SNAKES]
    """How long it is likely to be, given the food that has gone."""
    length: PerSnake
    """A whole number near that, which fits the segments in view."""
    head: PerSnake
    """Where its head is, or may be."""
    head_seen: PerSnakeTurn
    tail_seen: PerSnakeTurn
    measured: PerSnakeTurn
    """When its length was last counted."""

    ate: PerSnake
    """1 if the rival's head is on a cell that was known to hold food a turn ago."""
    earlier_chance: Annotated[Array, "f8", TRACKED]
    scratch: Bitboard
    """These last three are working memory."""


@inline
def steps_between(g: State, cell: int, other: int) -> int:
    dx, dy = gap(g, cell, other)
    return abs(dx) + abs(dy)
