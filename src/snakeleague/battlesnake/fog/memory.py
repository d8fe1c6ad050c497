"""How a seat looks at its game. The values of `fog-1` depend on all of this.

It reads a record in which hidden segments may be true, as in the simulator, or one placeholder for
each hidden run, as in a request. It never counts hidden segments, so both give the same memory.
"""

from snakeleague.battlesnake.engine.maps import START_LENGTH
from snakeleague.battlesnake.engine.state import (
    State,
    alive,
    bits,
    body,
    cell_at,
    has,
    just,
    next_cell,
    nothing,
    x_of,
    y_of,
)
from snakeleague.battlesnake.fog.meals import note_food
from snakeleague.battlesnake.fog.recollection import NEVER, FoodLog, Recollection
from snakeleague.battlesnake.fog.rivals import hidden_head, note_body
from snakeleague.jit import inline, kernel
from snakeleague.jit.records import Array
from snakeleague.jit.simd import Vector, any_bit, store


@inline
def _look_round(g: State, m: Recollection, head: int) -> None:
    """The view does not reach across the edges of a wrapped board."""
    for y in range(g.height):
        reach = m.radius - abs(y - y_of(head))
        left, right = max(x_of(head) - reach, 0), min(x_of(head) + reach, g.width - 1)
        m.visible[y + 1] = (4 << right) - (2 << left) if reach >= 0 else 0


@inline
def _start_afresh(g: State, m: Recollection, me: int) -> None:
    """Take each rival to be as long as we are, and where we are after a quarter turn or more."""
    m.turn, m.foods, m.odds[0] = g.turn - 1, 0, 1
    store(m.timed, 0, nothing(g))
    x, y = x_of(g.head[me]), y_of(g.head[me])
    for snake in range(g.snakes):
        store(m.bodies[snake], 0, nothing(g))
        m.least[snake], m.expected[snake] = START_LENGTH, g.length[me]
        m.head_seen[snake] = m.tail_seen[snake] = m.measured[snake] = NEVER
        if snake != me:
            x, y = min(y, g.width - 1), min(g.width - 1 - x, g.height - 1)
            m.head[snake] = cell_at(x, y)


@inline
def _remember(g: State, m: Recollection, me: int, new_food: Vector) -> None:
    if g.turn == 0 or not 0 <= m.turn <= g.turn:
        _start_afresh(g, m, me)
    elif g.turn == m.turn:
        return
    timed = bits(m.timed) if g.turn == m.turn + 1 else nothing(g)
    _look_round(g, m, g.head[me])
    shown = bits(g.food) & bits(m.visible) | new_food
    m.ate[:] = 0
    note_food(g, m, me, shown)
    store(m.timed, 0, nothing(g))
    taken = bits(m.visible) | body(g, me)
    for rival in range(g.snakes):
        if rival != me and alive(g, rival):
            store(m.bodies[rival], 0, bits(m.bodies[rival]) & ~body(g, me) & ~shown)
            note_body(g, m, rival, timed)
            taken |= bits(m.bodies[rival])
    for rival in range(g.snakes):
        if rival != me and alive(g, rival):
            if has(m.visible, g.head[rival]):
                m.head[rival], m.head_seen[rival] = g.head[rival], g.turn
            else:
                m.head[rival] = hidden_head(g, m, rival, bits(g.inside) & ~taken)
                taken |= just(g, m.head[rival])
    m.turn = g.turn


@inline
def _log_food(g: State, log: FoodLog) -> Vector:
    """Note the food that has appeared on this turn, and return it."""
    eaten, new = nothing(g), nothing(g)
    for snake in range(g.snakes):
        if alive(g, snake) or g.died[snake] == g.turn:
            eaten |= just(g, g.head[snake])
    cell = next_cell(g, g.food, 0)
    while cell:
        if g.turn == 0 or not has(log.food, cell) or any_bit(eaten & just(g, cell)):
            log.spawned[cell] = g.turn
        if log.spawned[cell] == g.turn:
            new |= just(g, cell)
        cell = next_cell(g, g.food, cell)
    store(log.food, 0, bits(g.food))
    return new


@kernel
def remember(states: Array, logs: Array, memories: Array) -> None:
    """Let each living seat look at its game. A second look on the same turn changes nothing."""
    for game in range(len(states)):
        g = states[game]
        new_food = _log_food(g, logs[game])
        for seat in range(g.snakes):
            if alive(g, seat) and memories[game, seat].radius:
                _remember(g, memories[game, seat], seat, new_food)
