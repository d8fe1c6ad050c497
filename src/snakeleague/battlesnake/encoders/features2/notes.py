"""What `features-2` works out once for a position, whoever observes it."""

from typing import Annotated

from snakeleague.battlesnake.encoders.features2.prospects import Prospects
from snakeleague.battlesnake.encoders.observer import ONE, REACH
from snakeleague.battlesnake.encoders.orientation import FAR, note_options
from snakeleague.battlesnake.engine.state import (
    MAX_SNAKES,
    ROW,
    PerSnake,
    State,
    bits,
    cell_at,
    just,
    nothing,
    segment,
    spread,
)
from snakeleague.jit import inline
from snakeleague.jit.records import Array, Int
from snakeleague.jit.simd import Vector, any_bit, count_bits, store

MARGIN = REACH * ROW
WALL = ONE + 8


class Notes2(Prospects):
    """What is worked out once for a position, and then for one observer."""

    wait: Annotated[Array, "i1", 1024 + 2 * MARGIN]
    """The plane `blocked` for the whole board, from cell -MARGIN on."""
    to_food: Annotated[Array, "row", FAR + 1, "rows"]
    to_shelter: Annotated[Array, "row", FAR + 1, "rows"]
    """[t] the cells within t moves of it."""
    food_steps: Int
    shelter_steps: Int
    """How many of those are filled in."""
    fronts: Annotated[Array, "row", MAX_SNAKES, "rows"]
    areas: Annotated[Array, "row", MAX_SNAKES, "rows"]
    sizes: PerSnake
    foods: PerSnake
    food_moves: PerSnake

    foreign_bodies: Annotated[Array, "row", "rows"]


@inline
def _note_waits(g: State, w: Notes2) -> None:
    w.wait[: MARGIN + (g.height + 2 + REACH) * ROW] = WALL
    for y in range(g.height):
        first = MARGIN + cell_at(0, y)
        w.wait[first : first + g.width] = 0
    for rank in range(w.living):
        snake = w.by_length[rank] & 7
        for moves in range(1, g.length[snake]):
            cell = segment(g, snake, g.length[snake] - 1 - moves) & 1023
            w.wait[MARGIN + cell] = ONE if g.constrictor else min(12 + 2 * moves, ONE)


@inline
def _note_distances(g: State, w: Notes2, goals: Vector, within: Array) -> int:
    """Flood from the goals until every cell that a head can enter is met. Return the steps."""
    wanted = nothing(g)
    for rank in range(w.living):
        wanted |= just(g, g.head[w.by_length[rank] & 7])
    wanted = spread(g, wanted) & bits(w.open[1])
    passable, front, steps = bits(w.open[min(3, w.horizon)]), goals, 0
    while steps < FAR - 1 and any_bit(front):
        store(within[steps], 0, goals)
        front = spread(g, front) & passable & ~goals if any_bit(wanted & ~goals) else nothing(g)
        goals |= front
        steps += 1
    return steps


@inline
def moves_to(within: Array, steps: int, cells: Vector) -> int:
    """Count the moves to the goal of `_note_distances` by way of these cells, or give FAR."""
    missed = 0
    for step in range(steps):
        missed += not any_bit(bits(within[step]) & cells)
    return missed + 1 if missed < steps else FAR


@inline
def _note_areas(g: State, w: Notes2) -> None:
    """Who reaches which cell first. The longer snake takes a contested cell, equals share it."""
    for rank in range(w.living):
        store(w.fronts[rank], 0, just(g, g.head[w.by_length[rank] & 7]))
        store(w.areas[rank], 0, nothing(g))
    claimed, grown, moves = nothing(g), bits(g.inside), 0
    while any_bit(grown):
        moves += 1
        passable, grown, length = bits(w.open[min(moves, w.horizon)]), nothing(g), 0
        free = passable
        for rank in range(w.living):
            if g.length[w.by_length[rank] & 7] != length:
                free, length = passable & ~(claimed | grown), g.length[w.by_length[rank] & 7]
            front = spread(g, bits(w.fronts[rank])) & free
            store(w.fronts[rank], 0, front)
            store(w.areas[rank], 0, bits(w.areas[rank]) | front)
            grown |= front
        claimed |= grown
    for rank in range(w.living):
        snake, area = w.by_length[rank] & 7, bits(w.areas[rank])
        w.sizes[snake], w.foods[snake] = count_bits(area), count_bits(area & bits(g.food))
        exits = spread(g, just(g, g.head[snake])) & bits(w.open[1])
        w.food_moves[snake] = moves_to(w.to_food, w.food_steps, exits)


@inline
def note_bodies(g: State, w: Notes2) -> None:
    """Note each snake's options, and when each cell comes free."""
    note_options(g, w)
    w.assessed[:] = 0
    _note_waits(g, w)


@inline
def note_races(g: State, w: Notes2) -> None:
    """Note the ways to food and to shelter, and who gets where first."""
    w.food_steps = _note_distances(g, w, bits(g.food), w.to_food)
    if any_bit(bits(g.hazardous)):
        w.shelter_steps = _note_distances(g, w, bits(w.open[1]) & ~bits(g.hazardous), w.to_shelter)
    _note_areas(g, w)
