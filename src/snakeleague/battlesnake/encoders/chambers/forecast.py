"""A rough course of the rest of a constrictor game, from one flood fill that goes on past deaths.

All snakes spread out a cell a turn, and each keeps the cells that it reaches first: its chamber.
A snake that can spread no further lives for as many moves as its chamber has room for. Then its
body and its chamber come free, and the snakes beside them spread on.
"""

from typing import Annotated

from snakeleague.battlesnake.encoders.orientation import Oriented, note_options
from snakeleague.battlesnake.engine.state import (
    MAX_SNAKES,
    State,
    alive,
    bits,
    body,
    has,
    just,
    nothing,
    spread,
    with_two_neighbours,
)
from snakeleague.battlesnake.engine.territory import ACTIONS
from snakeleague.jit import inline
from snakeleague.jit.records import Array
from snakeleague.jit.simd import Vector, any_bit, count_bits, store

UNDECIDED = MAX_SNAKES * ACTIONS
"""The forecast in which nobody has chosen. Each other one is for an action of one snake."""
_NEVER = 1 << 14


class Forecasts(Oriented):
    """The forecasts of one position, and the memory in which one is worked out."""

    chamber: Annotated[Array, "row", UNDECIDED + 1, MAX_SNAKES, "rows"]
    """[forecast, snake] its cells when it first can spread no further."""
    room: Annotated[Array, "i2", UNDECIDED + 1, MAX_SNAKES]
    """The moves that it can make in those."""
    life: Annotated[Array, "i2", UNDECIDED + 1, MAX_SNAKES]
    """The moves that it can make with all that it inherits."""

    reached: Annotated[Array, "row", MAX_SNAKES, "rows"]
    fronts: Annotated[Array, "row", MAX_SNAKES, "rows"]


@inline
def forecast_of(snake: int, action: int) -> int:
    return snake * ACTIONS + action


@inline
def _moves_in(g: State, w: Forecasts, cells: Vector, start: int) -> int:
    """Estimate the longest path from `start`. It alternates colours, and ends in one dead end."""
    if g.wrapped:
        return count_bits(cells) - 1
    dead_end, kept = 0, with_two_neighbours(cells) | just(g, start)
    while any_bit(cells & ~kept):
        cells, dead_end = cells & kept, dead_end + 1
        kept = with_two_neighbours(cells) | just(g, start)
    count, even = count_bits(cells), count_bits(cells & bits(w.even))
    same = even if has(w.even, start) else count - even
    return min(2 * same - 1, 2 * (count - same)) + dead_end


@inline
def _spread_all(g: State, w: Forecasts, free: Vector) -> tuple[Vector, int]:
    """Give each snake the free cells that it alone touches. Return those left, and who gained."""
    wanted, contested, gained = nothing(g), nothing(g), 0
    for snake in range(g.snakes):
        front = spread(g, bits(w.reached[snake])) & free
        store(w.fronts[snake], 0, front)
        contested |= wanted & front
        wanted |= front
    for snake in range(g.snakes):
        front = bits(w.fronts[snake]) & ~contested
        store(w.reached[snake], 0, bits(w.reached[snake]) | front)
        gained |= any_bit(front) << snake
    return free & ~wanted, gained


@inline
def _bury(g: State, w: Forecasts, living: int) -> Vector:
    """Take their cells from all but the `living`, and return the cells that are then free."""
    free = bits(g.inside)
    for snake in range(g.snakes):
        if living >> snake & 1:
            free &= ~(bits(w.reached[snake]) | body(g, snake))
        else:
            store(w.reached[snake], 0, nothing(g))
    return free


@inline
def _forecast(g: State, w: Forecasts, index: int, mover: int, target: int) -> None:
    """Work out one forecast, in which `mover` goes to `target` first. Sets of snakes are bits."""
    room, life, living = w.room[index], w.life[index], 0
    for snake in range(g.snakes):
        store(w.reached[snake], 0, nothing(g))
        if alive(g, snake):
            living |= 1 << snake
            if snake != mover:
                store(w.reached[snake], 0, just(g, g.head[snake]))
    free, spreading = _spread_all(g, w, bits(w.open[1]) & ~just(g, target))
    if mover < MAX_SNAKES:
        store(w.reached[mover], 0, just(g, target))
        spreading |= 1 << mover
    moves, halted, unmeasured = 1, living & ~spreading, living
    while True:
        next_death = _NEVER
        for snake in range(g.snakes):
            if halted >> snake & 1:
                cells, start = bits(w.reached[snake]), target if snake == mover else g.head[snake]
                life[snake] = _moves_in(g, w, cells, start) + (snake == mover)
                if unmeasured >> snake & 1:
                    room[snake] = life[snake]
                    store(w.chamber[index, snake], 0, cells)
            if (living & ~spreading) >> snake & 1:
                next_death = min(next_death, life[snake] + 1)
        unmeasured &= ~halted
        if not spreading:
            moves = max(moves, next_death)
        if moves >= next_death and living & (living - 1):
            for snake in range(g.snakes):
                living &= ~((not spreading >> snake & 1 and life[snake] < moves) << snake)
            if living & (living - 1):  # The winner has no need of an inheritance.
                free = _bury(g, w, living)
        if not (spreading or living & (living - 1)):
            return
        free, gained = _spread_all(g, w, free)
        moves, halted, spreading = moves + 1, spreading & ~gained, gained & living


@inline
def note_forecasts(g: State, w: Forecasts) -> None:
    """Make the forecast for each safe action of each snake, and the undecided one."""
    note_options(g, w)
    for index in range(g.snakes * ACTIONS + 1):
        snake, action = index // ACTIONS, index % ACTIONS
        undecided = snake == g.snakes
        if undecided or (alive(g, snake) and w.options[snake] >> action & 1):
            mover, target = (MAX_SNAKES, 0) if undecided else (snake, int(w.targets[snake, action]))
            _forecast(g, w, UNDECIDED if undecided else index, mover, target)
