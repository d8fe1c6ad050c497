"""What one seat remembers. The values of `fog-1` depend on all of this.

It reads a record in which hidden segments may be true, as in the simulator, or one placeholder for
each hidden run, as in a request. It never counts hidden segments, so both give the same memory.
"""

from typing import Annotated

from snakeleague.battlesnake.encoders.observer import gap
from snakeleague.battlesnake.engine.maps import START_LENGTH
from snakeleague.battlesnake.engine.state import (
    MAX_SNAKES,
    NOBODY,
    Bitboard,
    PerSnake,
    State,
    add,
    alive,
    bits,
    body,
    cell_at,
    has,
    just,
    next_cell,
    nothing,
    remove,
    segment,
    touching,
    x_of,
    y_of,
)
from snakeleague.battlesnake.fog.food import (
    TRACKED,
    FoodBelief,
    count_new,
    forget,
    look_at,
    may_be_eaten,
    track,
    weigh_up,
)
from snakeleague.jit import inline, kernel
from snakeleague.jit.records import Array, Int
from snakeleague.jit.simd import Vector, any_bit, count_bits, store

NEVER = -(2**20)
"""The turn of something that has not happened."""
_LIKELY, _HOPELESS = 0.35, 0.02
"""Food with more than the first chance is taken to be there, and with the second is forgotten."""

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
def _note_food(g: State, m: Recollection, me: int, shown: Vector) -> None:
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


@inline
def _known_start(
    g: State, m: Recollection, rival: int, start: int, stop: int, timed: Vector
) -> tuple[int, bool]:
    """Say how far behind the head a run in view begins by our memory, or -1; and if for certain."""
    found = -1
    for index in range(start, stop):
        cell = segment(g, rival, index)
        if has(m.bodies[rival], cell):
            found = g.turn - m.since[cell] - (index - start)
            if any_bit(timed & just(g, cell)):
                return found, True
    return found, False


@inline
def _note_body(g: State, m: Recollection, rival: int, timed: Vector) -> None:
    """Place each run in view along the rival's body, and learn from that how long it is.

    A run's place is certain if it holds the head, or a segment whose place was certain a turn ago.
    """
    count = int(g.length[rival])
    while count > 1 and segment(g, rival, count - 1) == segment(g, rival, count - 2):
        count -= 1  # Nobody sees that a rival's tail is stacked.
    growing = int(m.ate[rival] or (g.constrictor and g.turn > 0))
    least = max(g.turn + 2, START_LENGTH) if g.constrictor else m.least[rival] + growing
    expected = float(least if g.constrictor else max(m.expected[rival], least))
    unstacked = int(expected + 0.5) - growing
    seen, last, stop, certain = nothing(g), 0, 0, False
    surely = likely = 0  # The segments up to the end of the last run.
    for start in range(count):
        first = segment(g, rival, start)
        if start < stop or not has(m.visible, first):
            continue
        stop = start + 1
        while stop < count and has(m.visible, segment(g, rival, stop)):
            stop += 1
        size, between = stop - start, max(steps_between(g, last, first) - 1, 1) if last else 1
        place, certain = _known_start(g, m, rival, start, stop, timed)
        if start == 0:
            place, certain, between = 0, True, 0
        elif not certain:
            latest = unstacked - size - (stop < count)
            place = latest if stop == count else min(place, latest) if place >= 0 else latest // 2
        surely = max(surely + between, place * certain) + size
        place = max(place, likely + between)
        certain = certain and place + size == surely
        for index in range(start, stop):
            last = segment(g, rival, index)
            m.since[last] = g.turn - place - (index - start)
            seen |= just(g, last)
            if certain:
                add(m.timed, last)
        likely = place + size
    beyond = growing + (stop < count)
    m.least[rival] = least = min(max(least, surely + beyond), g.width * g.height)
    if stop == count:
        m.tail_seen[rival] = g.turn
        if certain:
            m.measured[rival], expected = g.turn, float(least)
    expected = min(max(expected, least), g.width * g.height)
    for other in range(g.snakes):  # What this one has eaten, the others have not.
        m.expected[other] -= (other != rival) * (expected - m.expected[rival]) / (g.snakes - 1)
    m.expected[rival] = expected
    m.length[rival] = min(max(int(expected + 0.5), likely + beyond), g.ring.shape[1])
    store(m.bodies[rival], 0, bits(m.bodies[rival]) & ~bits(m.visible) | seen)


@inline
def _forget_passed(g: State, m: Recollection, rival: int) -> None:
    cell = next_cell(g, m.bodies[rival], 0)
    while cell:
        if not has(m.visible, cell) and not 0 < g.turn - m.since[cell] < m.length[rival]:
            remove(m.bodies[rival], cell)
        cell = next_cell(g, m.bodies[rival], cell)


@inline
def _first_at(g: State, m: Recollection, cell: int) -> int:
    """Count the steps to a cell from the nearest head, as far as we know."""
    nearest = 1000
    for snake in range(g.snakes):
        head = g.head[snake] if has(m.visible, g.head[snake]) else m.head[snake]
        nearest = min(nearest, steps_between(g, head, cell) if alive(g, snake) else 1000)
    return nearest


@inline
def _one_step_on(g: State, m: Recollection, head: int) -> int:
    """Step towards the nearest food that no other head is nearer to, or drift to the centre."""
    goal = cell_at(g.width // 2, g.height // 2) if g.turn & 1 else head
    nearest, cell = 1000, next_cell(g, m.food, 0)
    while cell:
        steps = steps_between(g, head, cell)
        if steps < nearest and steps <= _first_at(g, m, cell):
            goal, nearest = cell, steps
        cell = next_cell(g, m.food, cell)
    dx, dy = x_of(goal) - x_of(head), y_of(goal) - y_of(head)
    if abs(dx) > abs(dy):
        return cell_at(x_of(head) + (dx > 0) - (dx < 0), y_of(head))
    return cell_at(x_of(head), y_of(head) + (dy > 0) - (dy < 0))


@inline
def _hidden_head(g: State, m: Recollection, rival: int, free: Vector) -> int:
    """Move on a head that we cannot see, but no further from its body than it can be."""
    head = _one_step_on(g, m, m.head[rival])
    for index in range(g.length[rival]):
        cell = segment(g, rival, index)
        if has(m.visible, cell):
            head = cell if steps_between(g, head, cell) > g.turn - m.since[cell] else head
            break
    if not any_bit(free):
        return head
    near = just(g, head)
    while not any_bit(near & free):
        near |= touching(near)
    store(m.scratch, 0, near & free)
    return next_cell(g, m.scratch, 0)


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
    _note_food(g, m, me, shown)
    store(m.timed, 0, nothing(g))
    taken = bits(m.visible) | body(g, me)
    for rival in range(g.snakes):
        if rival != me and alive(g, rival):
            store(m.bodies[rival], 0, bits(m.bodies[rival]) & ~body(g, me) & ~shown)
            _note_body(g, m, rival, timed)
            _forget_passed(g, m, rival)
            taken |= bits(m.bodies[rival])
    for rival in range(g.snakes):
        if rival != me and alive(g, rival):
            if has(m.visible, g.head[rival]):
                m.head[rival], m.head_seen[rival] = g.head[rival], g.turn
            else:
                m.head[rival] = _hidden_head(g, m, rival, bits(g.inside) & ~taken)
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
