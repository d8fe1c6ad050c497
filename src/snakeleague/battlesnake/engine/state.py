"""One game as one flat record, and the geometry of its board.

A cell is the number 32 * (y + 1) + (x + 1). The board thus has a border on every side, which
is where a head lies after hitting a wall.

A bitboard is a set of cells: a vector with one lane per row and one bit per column. Boards up to
14x14 use 16 lanes of 16 bits, a single register; larger ones use 32 of 32. The two have
different record types, so Numba compiles each apart and small boards do not pay for large ones.
"""

import functools
from collections.abc import Callable
from typing import Annotated, Any

import numpy as np

from snakeleague.battlesnake.engine.settings import MAX_SIZE
from snakeleague.battlesnake.engine.settings import MAX_SNAKES as MAX_SNAKES
from snakeleague.jit import inline
from snakeleague.jit.random import STRIDE, below
from snakeleague.jit.records import Array, Flag, Int, reader, record_type
from snakeleague.jit.simd import (
    Vector,
    lane,
    load,
    lowest_bit,
    only_lane,
    slide_down,
    slide_up,
    splat,
)

FULL_HEALTH = 100

MOVES = ("up", "right", "down", "left")
"""Clockwise, so that adding one turns right."""
UP, NO_MOVE = 0, -1
DX = np.array([0, 1, 0, -1])
DY = np.array([1, 0, -1, 0])
ROW = 32

CAUSES = (
    "",
    "hazard",
    "out-of-health",
    "wall-collision",
    "snake-self-collision",
    "snake-collision",
    "head-collision",
)
ALIVE, HAZARD, STARVED, WALL, OWN_BODY, OTHER_BODY, HEAD_TO_HEAD = range(len(CAUSES))
NOBODY = -1

Bitboard = Annotated[Array, "row", "rows"]
PerSnake = Annotated[Array, "i2", MAX_SNAKES]


class State:
    """The fields of a game's record."""

    random: Annotated[np.uint64, "u8"]
    turn: Int
    snakes: Int
    width: Int
    height: Int
    wrapped: Flag
    constrictor: Flag
    royale: Flag
    snail: Flag
    food_chance: Int
    minimum_food: Int
    hazard_damage: Int
    shrink_every: Int

    cause: PerSnake
    health: PerSnake
    length: PerSnake
    head: PerSnake
    heading: PerSnake
    """The last move, or NO_MOVE while head and neck share a cell."""
    first: PerSnake
    """Where in its ring the head is."""
    inside: Bitboard
    food: Bitboard
    hazardous: Bitboard
    trunk: Annotated[Array, "row", MAX_SNAKES, "rows"]
    """Each snake's segments behind the head."""

    killer: PerSnake
    died: Annotated[Array, "i4", MAX_SNAKES]
    """The first turn that the snake did not live to see."""
    trail: PerSnake
    trail_copies: PerSnake
    """Snail mode: cells that gain hazards on the next turn, and how many each."""
    safe: Annotated[Array, "i4", 4]
    """Royale: how far each side has moved in, in the order of MOVES."""
    hazards: Annotated[Array, "i2", "cells"]
    """Copies per cell."""
    ring: Annotated[Array, "i2", MAX_SNAKES, "segments"]
    """Each body's cells in a circular buffer, so that a move writes one of them."""


@functools.cache
def sized(fields: type, width: int, height: int) -> np.dtype[np.void]:
    """The record type of `fields` with bitboards that fit a board."""
    rows = 16 if max(width, height) <= 14 else 32
    return record_type(fields, row=f"u{rows // 8}", rows=rows, cells=rows * ROW, segments=rows**2)


def reader_of(fields: type) -> Callable[[Array, State], Any]:
    """Make a function for kernels that sees bytes as a record of `fields`, sized for a game."""
    small = sized(State, 3, 3)

    def kind_for(state: np.dtype[np.void]) -> np.dtype[np.void]:
        side = 3 if state.itemsize == small.itemsize else MAX_SIZE
        return sized(fields, side, side)

    return reader(kind_for)


@inline
def cell_at(x: int, y: int) -> int:
    return (y + 1) * ROW + x + 1


@inline
def x_of(cell: int) -> int:
    return (cell & (ROW - 1)) - 1


@inline
def y_of(cell: int) -> int:
    return (cell >> 5) - 1


@inline
def has(cells: Array, cell: int) -> bool:
    return bool((cells[(cell >> 5) & 31] >> (cell & 31)) & 1)


@inline
def add(cells: Array, cell: int) -> None:
    cells[(cell >> 5) & 31] |= 1 << (cell & 31)


@inline
def remove(cells: Array, cell: int) -> None:
    cells[(cell >> 5) & 31] &= ~(1 << (cell & 31))


@inline
def next_cell(g: State, cells: Array, after: int) -> int:
    """Return the first of these cells with a higher number than `after`, or 0 if there is none."""
    row = after >> 5
    left = np.int64(cells[row]) & (-2 << (after & 31))
    while not left and row < g.height:
        row += 1
        left = np.int64(cells[row])
    return row * ROW + lowest_bit(int(left)) if left else 0


@inline
def bits(cells: Array) -> Vector:
    """A stored bitboard as a value."""
    return load(cells, 0)


@inline
def nothing(g: State) -> Vector:
    return splat(bits(g.inside), 0)


@inline
def just(g: State, cell: int) -> Vector:
    """The bitboard of one cell."""
    return only_lane(splat(bits(g.inside), 1 << (cell & 31)), cell >> 5)


@inline
def body(g: State, snake: int) -> Vector:
    """The cells of a snake, with its head."""
    return bits(g.trunk[snake]) | just(g, g.head[snake])


@inline
def touching(cells: Vector) -> Vector:
    """The cells next to these, never across an edge. Border cells are included."""
    one = splat(cells, 1)
    return slide_up(cells) | slide_down(cells) | (cells << one) | (cells >> one)


@inline
def with_two_neighbours(cells: Vector) -> Vector:
    """The cells that touch at least two of these, never across an edge."""
    one = splat(cells, 1)
    up, down, right, left = slide_up(cells), slide_down(cells), cells << one, cells >> one
    return (up & down) | (right & left) | ((up | down) & (right | left))


@inline
def spread(g: State, cells: Vector) -> Vector:
    """The cells one move away from these. Border cells are included."""
    reached = touching(cells)
    if g.wrapped:
        first_column, span = splat(cells, 2), splat(cells, g.width - 1)
        reached |= ((cells & first_column) << span) | ((cells >> span) & first_column)
        reached |= only_lane(splat(cells, lane(cells, 1)), g.height)
        reached |= only_lane(splat(cells, lane(cells, g.height)), 1)
    return reached


@inline
def neighbour(g: State, cell: int, move: int) -> int:
    """Where a move from a cell leads."""
    target = cell + DX[move & 3] + DY[move & 3] * ROW
    if g.wrapped and not has(g.inside, target):
        target -= DX[move & 3] * g.width + DY[move & 3] * g.height * ROW
    return int(target)


@inline
def segment(g: State, snake: int, index: int) -> int:
    """The cell of a body segment, counting from the head."""
    return int(g.ring[snake, (g.first[snake] + index) & (g.ring.shape[1] - 1)])


@inline
def tail(g: State, snake: int) -> int:
    return segment(g, snake, g.length[snake] - 1)


@inline
def tail_is_stacked(g: State, snake: int) -> bool:
    """Whether the tail's cell stays occupied on the next move."""
    return bool(g.length[snake] > 1) & (tail(g, snake) == segment(g, snake, g.length[snake] - 2))


@inline
def alive(g: State, snake: int) -> bool:
    return bool(g.cause[snake] == ALIVE)


@inline
def survivors(g: State) -> int:
    count = 0
    for snake in range(g.snakes):
        count += alive(g, snake)
    return count


@inline
def roll(g: State, limit: int) -> int:
    """The game's next random number, from 0 to `limit` - 1."""
    g.random += STRIDE
    return below(g.random, limit)
