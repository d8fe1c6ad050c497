"""What a seat makes of food that comes and goes. The values of `fog-1` depend on all of this."""

from snakeleague.battlesnake.engine.state import (
    NOBODY,
    State,
    alive,
    has,
    just,
    next_cell,
)
from snakeleague.battlesnake.fog.food import (
    count_new,
    forget,
    look_at,
    may_be_eaten,
    track,
    weigh_up,
)
from snakeleague.battlesnake.fog.recollection import Recollection, steps_between
from snakeleague.jit import inline
from snakeleague.jit.simd import Vector, any_bit, count_bits, store

_LIKELY, _HOPELESS = 0.35, 0.02
"""Food with more than the first chance is taken to be there, and with the second is forgotten."""


@inline
def _lies_on(g: State, m: Recollection, me: int, cell: int) -> int:
    """Return the snake that is known to be on a cell, or NOBODY."""
    for snake in range(g.snakes):
        there = g.head[snake] == cell or has(g.trunk[snake], cell)
        if there and alive(g, snake) and (snake == me or has(m.visible, cell)):
            return snake
    return NOBODY


@inline
def _appetite(g: State, m: Recollection, rival: int, cell: int) -> float:
    """Estimate the chance that a hidden rival eats a food on this turn, from our last look."""
    if not alive(g, rival) or has(m.visible, g.head[rival]):
        return 0.0
    steps, lost_for = steps_between(g, m.head[rival], cell), g.turn - m.head_seen[rival]
    return 0.0 if steps >= 2 * lost_for else 0.02 + 0.2 / max(steps, 1) ** 2


@inline
def _credit_meal(g: State, m: Recollection, me: int, food: int, before: float) -> None:
    """Food that is gone has made a snake longer. If we cannot tell which, the hidden share it."""
    cell, gone = m.food_cell[food], before - m.chance[food]
    eater, total = _lies_on(g, m, me, cell), 1e-9
    if eater != NOBODY:
        m.expected[eater] += 1
        m.ate[eater] |= g.head[eater] == cell and m.food_seen[food] == g.turn - 1
        gone -= 1
    for rival in range(g.snakes):
        total += _appetite(g, m, rival, cell) ** 2
    for rival in range(g.snakes):
        m.expected[rival] += gone * _appetite(g, m, rival, cell) ** 2 / total


@inline
def note_food(g: State, m: Recollection, me: int, shown: Vector) -> None:
    new = shown
    for food in range(m.foods):
        cell, appetite = m.food_cell[food], 0.0
        for rival in range(g.snakes):
            appetite += _appetite(g, m, rival, cell)
        m.earlier_chance[food], there = m.chance[food], any_bit(shown & just(g, cell))
        may_be_eaten(m, food, min(appetite * (g.turn - m.turn), 0.9))
        if there or has(m.visible, cell) or _lies_on(g, m, me, cell) != NOBODY:
            look_at(m, food, there)
        m.food_seen[food] = g.turn if there else m.food_seen[food]
        new &= ~just(g, cell)
    if g.turn == m.turn + 1:
        count_new(g, m, count_bits(new))
    weigh_up(m)
    likely = shown
    for food in range(m.foods - 1, -1, -1):
        _credit_meal(g, m, me, food, m.earlier_chance[food])
        if m.chance[food] > _LIKELY:
            likely |= just(g, m.food_cell[food])
        elif m.chance[food] < _HOPELESS:
            forget(m, food)
    store(m.food, 0, likely)
    store(m.scratch, 0, new)
    cell = next_cell(g, m.scratch, 0)
    while cell:
        track(m, cell, g.turn)
        cell = next_cell(g, m.scratch, cell)
