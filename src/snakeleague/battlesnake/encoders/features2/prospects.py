"""How each snake stands after each pair of moves by two of them: the floods behind `features-2`.

Checkpoints depend on every value here, so this file's results must never change.
"""

from typing import Annotated

import numpy as np

from snakeleague.battlesnake.encoders.observer import ONE, distance
from snakeleague.battlesnake.encoders.orientation import FAR, NEARNESS, ROOT, Oriented
from snakeleague.battlesnake.engine.rules import health_after
from snakeleague.battlesnake.engine.state import (
    MAX_SNAKES,
    PerSnake,
    State,
    bits,
    body,
    has,
    just,
    nothing,
    spread,
    tail,
    with_two_neighbours,
)
from snakeleague.battlesnake.engine.territory import ACTIONS
from snakeleague.jit import inline
from snakeleague.jit.records import Array
from snakeleague.jit.simd import Vector, any_bit, count_bits, splat

AREA, SHARE, NEAR, BODIES, TAIL, FOOD, FOOD_NEARNESS, CRAMPED = range(8)
WASTED, TIGHT, TRAPPED, STARVING, HAZARDS, DEAD, ROOM, SEALED = range(8, 16)
STATISTICS = 16
"""A prospect is so many numbers, with the indices above. `_assess` defines them."""

_NEAR_MOVES = 4

PerPair = (MAX_SNAKES, MAX_SNAKES, ACTIONS, ACTIONS)


class Prospects(Oriented):
    """Working memory."""

    assessed: PerSnake
    """Bit r is set once the snake's prospects against rival r are known."""
    prospect: Annotated[Array, "i1", *PerPair, STATISTICS]
    """[snake, rival, its action, the rival's action]"""
    room: Annotated[Array, "i2", *PerPair]
    """An upper bound on the moves that the snake can make in its area."""


@inline
def _only_if(cells: Vector, condition: bool) -> Vector:
    return cells & splat(cells, -1 * condition)


@inline
def _room(g: State, w: Prospects, area: Vector, first: int) -> int:
    """A path from `first` alternates colours, and can enter only one dead end."""
    if g.wrapped:
        return count_bits(area)
    through = area & (with_two_neighbours(area) | just(g, first))
    cells, even = count_bits(through), count_bits(through & bits(w.even))
    same = even if has(w.even, first) else cells - even
    return min(2 * same, 2 * (cells - same) + 1) + any_bit(area & ~through)


@inline
def _shut(w: Prospects, fence: Vector, moves: int) -> int:
    """1 if no cell of the fence has come free by this move."""
    return 1 - any_bit(fence & bits(w.open[max(min(moves, w.horizon), 1)]))


@inline
def _assess(
    g: State,
    w: Prospects,
    out: Array,
    snake: int,
    first: int,
    area: Vector,
    near: Vector,
    foreign: Vector,
    to_food: int,
) -> int:
    """Describe the area of a snake that has moved to `first`, and return its room."""
    size, bodies = count_bits(area), count_bits(area & bits(w.bodies))
    room, rim = _room(g, w, area, first), spread(g, area)
    out[AREA] = ROOT[size & 1023]
    out[SHARE] = (size - bodies) * 2 * ONE // np.int32(g.width * g.height)
    out[NEAR] = 2 * count_bits(near)
    out[BODIES] = ROOT[bodies & 1023]
    out[TAIL] = ONE * any_bit(area & just(g, tail(g, snake)))
    out[FOOD] = 12 * min(count_bits(area & bits(g.food)), 5)
    out[FOOD_NEARNESS] = NEARNESS[to_food & 63]
    out[CRAMPED] = 2 * max(16 - room, 0)
    out[WASTED] = 2 * min(size - room, 16)
    # An area that holds part of a body can follow it. Any other has to outlast its fence.
    fence, fenced = rim & bits(w.bodies), bodies == 0 and not g.constrictor
    own = fence & ~foreign
    tight = _shut(w, own, room + 1) + _shut(w, own, room - 2) + _shut(w, own, room // 2)
    out[TIGHT] = 11 * tight * fenced
    out[TRAPPED] = ONE // 2 * (_shut(w, fence, room + 1) + _shut(w, fence, room + 4)) * fenced
    health = health_after(g, snake, first)
    out[STARVING] = min(max(min(to_food, 24) + 8 - health, 0) * 3, ONE)
    out[HAZARDS] = ROOT[count_bits(area & bits(g.hazardous)) & 1023]
    out[DEAD] = ONE * (size == 0)
    out[ROOM] = ROOT[room & 1023]
    out[SEALED] = ONE * (not any_bit(rim & foreign & ~bits(w.bodies)))
    return room


@inline
def _body_if_eating(g: State, snake: int, target: int) -> Vector:
    return _only_if(body(g, snake), has(g.food, target))


@inline
def _others(g: State, w: Prospects, me: int, rival: int) -> tuple[Vector, int, int]:
    """The other snakes' heads, and the length of the one nearest to each of these two."""
    heads, near_me, near_rival = nothing(g), 1 << 30, 1 << 30
    for rank in range(w.living):
        other = w.by_length[rank] & 7
        if other != me and other != rival:
            heads |= just(g, g.head[other])
            near_me = min(near_me, distance(g, me, other) << 10 | g.length[other])
            near_rival = min(near_rival, distance(g, rival, other) << 10 | g.length[other])
    return heads, near_me & 1023, near_rival & 1023


@inline
def assess_pair(g: State, w: Prospects, me: int, rival: int) -> None:
    """Divide the board after each joint action of two snakes. A lone snake is its own rival.

    All fronts advance together while tails give way. The longer snake takes a contested cell, and
    of two equals neither does. The other snakes are one front that makes every move at once.
    """
    if w.assessed[me] >> rival & 1:
        return
    w.assessed[me] |= 1 << rival
    w.assessed[rival] |= 1 << me
    heads, near_me, near_rival = _others(g, w, me, rival)
    food, crowd, everywhere = bits(g.food), any_bit(heads), ~nothing(g)
    my_options, its_options = w.options[me], w.options[rival] * (rival != me)
    for joint in range(ACTIONS * ACTIONS):
        a, b = joint // ACTIONS, joint % ACTIONS
        # A snake with no option goes ahead, and dies.
        if not ((my_options or 2) >> a & (its_options or 2) >> b & 1):
            continue
        my_cell, its_cell = w.targets[me, a], w.targets[rival, b]
        my_length = g.length[me] + has(g.food, my_cell)
        its_length = g.length[rival] + has(g.food, its_cell)
        i_yield = _only_if(everywhere, my_length <= its_length)
        it_yields = _only_if(everywhere, its_length <= my_length)
        i_yield_to_others = _only_if(everywhere, my_length <= near_me)
        it_yields_to_others = _only_if(everywhere, its_length <= near_rival)
        late = _body_if_eating(g, me, my_cell) | _body_if_eating(g, rival, its_cell)

        mine = _only_if(just(g, my_cell), my_options != 0)
        its = _only_if(just(g, its_cell), its_options != 0)
        others = spread(g, heads) & bits(w.open[1]) & ~(mine | its)
        claimed = mine | its | others
        mine, its = mine & ~(its & i_yield), its & ~(mine & it_yields)
        my_area, its_area, near = mine, its, everywhere
        moves = my_wait = its_wait = 1
        while any_bit(mine | its):
            my_wait += not any_bit(my_area & food)
            its_wait += not any_bit(its_area & food)
            before = bits(w.open[min(moves, w.horizon)])
            moves += 1
            free = (before | bits(w.open[min(moves, w.horizon)]) & ~late) & ~claimed
            mine, its = spread(g, mine) & free, spread(g, its) & free
            claimed |= mine | its
            mine, its = mine & ~(its & i_yield), its & ~(mine & it_yields)
            if crowd:
                others = spread(g, others) & free
                claimed |= others
                mine &= ~(others & i_yield_to_others)
                its &= ~(others & it_yields_to_others)
                others &= ~(mine | its)
            my_area |= mine
            its_area |= its
            if moves == _NEAR_MOVES:
                near = claimed

        for side in range(1 + (rival != me)):
            snake, other, own, theirs = (rival, me, b, a) if side else (me, rival, a, b)
            area, wait = (its_area, its_wait) if side else (my_area, my_wait)
            to_food = min(wait, FAR - 1) if any_bit(area & food) else FAR
            out, cell = w.prospect[snake, other, own, theirs], w.targets[snake, own]
            w.room[snake, other, own, theirs] = _assess(
                g, w, out, snake, cell, area, area & near, claimed & ~area, to_food
            )
