"""What the compiled encoders have in common. Their values depend on all of it."""

from typing import Annotated, Any

import numpy as np

from snakeleague.battlesnake.engine.state import (
    Bitboard,
    PerSnake,
    State,
    bits,
    just,
    nothing,
    spread,
    x_of,
    y_of,
)
from snakeleague.battlesnake.engine.territory import ACTIONS, Survey
from snakeleague.jit import inline
from snakeleague.jit.records import Array
from snakeleague.jit.simd import any_bit, count_bits

ONE = 32
"""The stored value that a network reads as 1."""
RIVALS = 3
"""How many other snakes are described, nearest first. All of them shape the territory."""
REACH = 4
"""The window holds the cells within this many moves of the head."""
SPAN, WINDOW = range(-REACH, REACH + 1), 2 * REACH * (REACH + 1)

OFFSETS = [(r, a) for a in SPAN for r in SPAN if 0 < abs(r) + abs(a) <= REACH]
"""The offsets of the window's cells, as (right, ahead)."""

Value = Annotated[int, "i1"]
PerAction = Annotated[Array, "i1", ACTIONS]
PerSeen = Annotated[Array, "i1", 1 + RIVALS]
PerRival = Annotated[Array, "i1", RIVALS]
PerCell = Annotated[Array, "i1", WINDOW]


class Observer(Survey):
    even: Bitboard
    seen: PerSnake
    """The observer, then its rivals by distance."""
    distances: PerSnake


@inline
def gap(g: State, source: int, target: int) -> tuple[int, int]:
    """The shortest way from one cell to another, in columns and rows."""
    dx, dy = x_of(target) - x_of(source), y_of(target) - y_of(source)
    if g.wrapped:
        dx -= g.width * ((2 * dx > g.width) - (2 * dx < -g.width))
        dy -= g.height * ((2 * dy > g.height) - (2 * dy < -g.height))
    return dx, dy


@inline
def distance(g: State, snake: int, other: int) -> int:
    dx, dy = gap(g, g.head[snake], g.head[other])
    return abs(dx) + abs(dy)


@inline
def to_centre(g: State, cell: int) -> tuple[int, int]:
    """Return a cell's distance from the centre of the board, in half cells."""
    if g.wrapped and not g.royale:
        return 0, 0
    dx = g.width - 1 + g.safe[3] - g.safe[1] - 2 * x_of(cell)
    return dx, g.height - 1 + g.safe[2] - g.safe[0] - 2 * y_of(cell)


@inline
def held(value: int, limit: int) -> int:
    return min(max(value, -limit), limit)


@inline
def rank_rivals(g: State, w: Observer, me: int) -> None:
    w.seen[0], w.seen[1], w.distances[0] = me, me, -1
    count = 1
    for rank in range(w.living):
        snake = w.by_length[rank] & 7
        if snake != me:
            place, apart = count, distance(g, me, snake)
            while w.distances[place - 1] > apart:
                w.seen[place], w.distances[place] = w.seen[place - 1], w.distances[place - 1]
                place -= 1
            w.seen[place], w.distances[place] = snake, apart
            count += 1


@inline
def note_threats(g: State, w: Observer, f: Any, action: int, target: int) -> None:
    """Fill in which heads can enter an action's cell too, and the ways on from it."""
    me, cell = w.seen[0] & 7, just(g, target)
    f.safe[action] = ONE
    threatened = nothing(g)
    for slot in range(1, w.living):
        rival = w.seen[slot] & 7
        if w.distances[slot] > 4:
            break
        reach = spread(g, just(g, g.head[rival])) & bits(w.open[1])
        longer_by = g.length[rival] - g.length[me]
        f.meets[action, held(longer_by, 1) + 1] |= ONE * any_bit(reach & cell)
        if longer_by >= 0:
            threatened |= spread(g, reach & ~cell)
    exits = spread(g, cell) & bits(w.open[min(2, w.horizon)])
    f.exits[action] = 10 * count_bits(exits)
    f.quiet_exits[action] = 10 * count_bits(exits & ~threatened)


@inline
def note_game(g: State, w: Observer, f: Any) -> None:
    """Fill in the rules, and how full the board is."""
    cells = np.int32(g.width * g.height)
    f.length = min(g.length[w.seen[0] & 7], 127)
    f.crowding = int(count_bits(bits(w.bodies)) * 2 * ONE // cells)
    f.board_size = g.width + g.height - 22
    f.food = min(3 * count_bits(bits(g.food)), 2 * ONE)
    if any_bit(bits(g.hazardous)):
        f.hazard_share = int(count_bits(bits(g.hazardous)) * ONE // cells)
        f.hazard_damage = held(g.hazard_damage, ONE)
    if g.royale and g.shrink_every > 0:
        f.shrink_soon = max(ONE - 4 * (g.shrink_every - 1 - g.turn % g.shrink_every), 0)
    f.wrapped, f.constrictor, f.snail = ONE * g.wrapped, ONE * g.constrictor, ONE * g.snail
