"""Where a seat takes its rivals to be, and how long. The values of `fog-1` depend on all of it."""

from snakeleague.battlesnake.engine.maps import START_LENGTH
from snakeleague.battlesnake.engine.state import (
    State,
    add,
    alive,
    bits,
    cell_at,
    has,
    just,
    next_cell,
    nothing,
    remove,
    segment,
    tail,
    touching,
    x_of,
    y_of,
)
from snakeleague.battlesnake.fog.recollection import Recollection, steps_between
from snakeleague.jit import inline
from snakeleague.jit.simd import Vector, any_bit, store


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
def _place_runs(
    g: State, m: Recollection, rival: int, count: int, unstacked: int, timed: Vector
) -> tuple[int, int, bool]:
    """Place each run in view along a rival's body, which is likely to be `unstacked` cells long.

    Return how many cells the body surely has up to the last run's end, how many it likely has, and
    whether that counts all of them. A run's place is certain if it holds the head, or a
    segment whose place was certain a turn ago.
    """
    seen, last, stop, certain = nothing(g), 0, 0, False
    surely = likely = 0
    for start in range(count):
        first = segment(g, rival, start)
        if start < stop or not has(m.visible, first):
            continue
        stop = start + 1
        while stop < count and has(m.visible, segment(g, rival, stop)):
            stop += 1
        size, between = stop - start, max(steps_between(g, last, first) - 1, 1) if last else 1
        place, certain = _known_start(g, m, rival, start, stop, timed)
        latest = unstacked - size - (stop < count)
        if start == 0:
            place, certain, between = 0, True, 0
        elif stop == count and not certain:
            place = latest
        elif not certain:
            place = min(place, latest) if place >= 0 else latest // 2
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
    store(m.bodies[rival], 0, bits(m.bodies[rival]) & ~bits(m.visible) | seen)
    return surely, likely, certain and stop == count


@inline
def _forget_passed(g: State, m: Recollection, rival: int) -> None:
    cell = next_cell(g, m.bodies[rival], 0)
    while cell:
        if not has(m.visible, cell) and not 0 < g.turn - m.since[cell] < m.length[rival]:
            remove(m.bodies[rival], cell)
        cell = next_cell(g, m.bodies[rival], cell)


@inline
def note_body(g: State, m: Recollection, rival: int, timed: Vector) -> None:
    """Remember a rival's segments in view, and learn from them how long it is."""
    count = int(g.length[rival])
    while count > 1 and segment(g, rival, count - 1) == segment(g, rival, count - 2):
        count -= 1  # Nobody sees that a rival's tail is stacked.
    growing = int(m.ate[rival] or (g.constrictor and g.turn > 0))
    least = max(g.turn + 2, START_LENGTH) if g.constrictor else m.least[rival] + growing
    expected = float(least if g.constrictor else max(m.expected[rival], least))
    surely, likely, counted = _place_runs(g, m, rival, count, int(expected + 0.5) - growing, timed)
    tail_in_view = has(m.visible, tail(g, rival))
    beyond = growing + (not tail_in_view)
    m.least[rival] = least = min(max(least, surely + beyond), g.width * g.height)
    if tail_in_view:
        m.tail_seen[rival] = g.turn
    if counted:
        m.measured[rival], expected = g.turn, float(least)
    expected = min(max(expected, least), g.width * g.height)
    for other in range(g.snakes):  # What this one has eaten, the others have not.
        m.expected[other] -= (other != rival) * (expected - m.expected[rival]) / (g.snakes - 1)
    m.expected[rival] = expected
    m.length[rival] = min(max(int(expected + 0.5), likely + beyond), g.ring.shape[1])
    _forget_passed(g, m, rival)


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
def hidden_head(g: State, m: Recollection, rival: int, free: Vector) -> int:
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
