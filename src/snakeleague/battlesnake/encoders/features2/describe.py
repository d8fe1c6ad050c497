"""Filling in one snake's observation."""

import numpy as np

from snakeleague.battlesnake.encoders.features2.layout import Features2
from snakeleague.battlesnake.encoders.features2.notes import (
    MARGIN,
    WALL,
    Notes2,
    moves_to,
)
from snakeleague.battlesnake.encoders.features2.prospects import (
    DEAD,
    FOOD,
    SEALED,
    STATISTICS,
    TIGHT,
    TRAPPED,
    assess_pair,
)
from snakeleague.battlesnake.encoders.observer import (
    OFFSETS,
    ONE,
    REACH,
    RIVALS,
    SPAN,
    WINDOW,
    gap,
    held,
    note_game,
    note_threats,
    to_centre,
)
from snakeleague.battlesnake.encoders.orientation import (
    FAR,
    NEARNESS,
    list_moves,
    orient,
    own_action,
    place_rival,
    turned,
    window_cell,
)
from snakeleague.battlesnake.engine.rules import health_after
from snakeleague.battlesnake.engine.state import (
    FULL_HEALTH,
    State,
    bits,
    has,
    just,
    tail,
    tail_is_stacked,
    x_of,
    y_of,
)
from snakeleague.battlesnake.engine.territory import ACTIONS
from snakeleague.jit import inline
from snakeleague.jit.records import Array
from snakeleague.jit.simd import any_bit, larger, load, smaller, store

_PLACE = np.array(
    [[OFFSETS.index((r, a)) if (r, a) in OFFSETS else 0 for a in SPAN] for r in SPAN], "u1"
)
_SHARE_OF = np.array([2**16 * 2 * ONE // (cells + 8) for cells in range(1024)], "i4")


@inline
def _danger(prospect: Array) -> int:
    return int(prospect[DEAD] + prospect[TRAPPED] + prospect[TIGHT]) // 3


@inline
def _describe_joint_actions(w: Notes2, f: Features2) -> None:
    me, rival = w.seen[0] & 7, w.seen[1] & 7
    its_options = w.options[rival] * (rival != me)
    f.summary[0], f.summary[1], f.summary[2], f.summary[3] = -2 * ONE, 2 * ONE, ONE, ONE
    f.reply_lead[:] = -2 * ONE
    for action in range(ACTIONS):
        a = own_action(w, action)
        if not w.options[me] >> a & 1:
            continue
        least, most_danger, first = 2 * ONE, 0, True
        for reply in range(ACTIONS):
            b = own_action(w, reply)
            if not (its_options or 2) >> b & 1:
                continue
            mine, its = w.prospect[me, rival, a, b], w.prospect[rival, me, b, a]
            room, its_room = w.room[me, rival, a, b], w.room[rival, me, b, a] * (rival != me)
            lead = (room - its_room) * _SHARE_OF[(room + its_room) & 1023] >> 16
            f.lead[action, reply], f.danger[action, reply] = lead, _danger(mine)
            least, most_danger = min(least, lead), max(most_danger, _danger(mine))
            f.reply_lead[reply] = max(f.reply_lead[reply], lead)
            _widen(f.worst[action, 0], f.swing[action, 0], mine, first)
            if rival != me:
                f.exact_lead[action, reply] = 4 * held(room - its_room, 8) * (mine[SEALED] > 0)
                f.food_lead[action, reply] = mine[FOOD] - its[FOOD]
                f.rival_danger[action, reply] = _danger(its)
                _widen(f.swing[action, 1], f.worst[action, 1], its, first)
            first = False
        for index in range(STATISTICS):
            f.swing[action, 0, index] -= f.worst[action, 0, index]
            f.swing[action, 1, index] = f.worst[action, 1, index] - f.swing[action, 1, index]
        f.action_lead[action] = least
        f.summary[0], f.summary[2] = max(f.summary[0], least), min(f.summary[2], most_danger)
    for reply in range(ACTIONS):
        if (its_options or 2) >> own_action(w, reply) & 1:
            f.reply_safe[reply] = ONE * (its_options != 0)
            danger = f.rival_danger[:, reply]
            f.summary[1] = min(f.summary[1], f.reply_lead[reply])
            f.summary[3] = min(f.summary[3], max(danger[0], danger[1], danger[2]))
        else:
            f.reply_lead[reply] = 0


@inline
def _widen(least: Array, most: Array, values: Array, first: bool) -> None:
    low, high, new = load(least, 0), load(most, 0), load(values, 0)
    store(least, 0, new if first else smaller(low, new))
    store(most, 0, larger(high, new) if not first else new)


@inline
def _describe_action(g: State, w: Notes2, f: Features2, action: int, target: int) -> None:
    me, cell = w.seen[0] & 7, just(g, target)
    note_threats(g, w, f, action, target)
    to_food = moves_to(w.to_food, w.food_steps, cell)
    f.food_nearness[action] = NEARNESS[to_food & 63]
    f.towards_food[action] = ONE * (to_food == w.food_moves[me] and to_food != FAR)
    if any_bit(bits(g.hazardous)):
        f.damage[action] = held(g.health[me] - 1 - health_after(g, me, target), 2 * ONE) * (
            not has(g.food, target)
        )
        f.to_shelter[action] = 8 * min(moves_to(w.to_shelter, w.shelter_steps, cell) - 1, 8)


@inline
def _describe_snake(g: State, w: Notes2, f: Features2, slot: int) -> None:
    snake = w.seen[slot] & 7
    x, y, health = x_of(g.head[snake]), y_of(g.head[snake]), g.health[snake]
    f.area[slot] = w.sizes[snake] * 2 * ONE // np.int32(g.width * g.height)
    f.cramped[slot] = 2 * max(16 - w.sizes[snake], 0)
    f.food_owned[slot] = 12 * min(w.foods[snake], 5)
    f.nearest_food[slot] = NEARNESS[w.food_moves[snake] & 63]
    f.starving[slot] = min(max(min(w.food_moves[snake], 40) + 12 - health, 0) * 2, ONE)
    f.health[slot] = health * ONE // FULL_HEALTH
    f.hungry[slot] = max(ONE - health, 0)
    f.growing[slot] = ONE * tail_is_stacked(g, snake)
    f.in_hazard[slot] = ONE * has(g.hazardous, g.head[snake])
    if not g.wrapped:
        gaps = g.height - 1 - y, g.width - 1 - x, y, x
        f.on_edge[slot] = ONE * (min(gaps) == 0)
        for side in range(4 * (slot < 2)):
            heading = (w.facing[w.seen[0] & 7] + w.hand * side) & 3
            f.walls[slot, side] = max(ONE - 8 * gaps[heading], 0)
    if slot < 2:
        dx, dy = gap(g, g.head[w.seen[0] & 7], tail(g, snake))
        right, ahead = turned(w, dx, dy)
        f.tail_offset[slot, 0], f.tail_offset[slot, 1] = 4 * held(right, 12), 4 * held(ahead, 12)


@inline
def _describe_rival(g: State, w: Notes2, f: Features2, slot: int) -> None:
    me, rival, apart = w.seen[0] & 7, w.seen[slot + 1] & 7, w.distances[slot + 1]
    dx, dy = gap(g, g.head[me], g.head[rival])
    right, ahead = turned(w, dx, dy)
    longer_by = g.length[me] - g.length[rival]
    if 0 < apart <= REACH:
        f.rival_head[_PLACE[right + REACH, ahead + REACH]] = -ONE if longer_by > 0 else ONE
    if slot < RIVALS:
        place_rival(g, w, f, slot)
        f.longer_by[slot] = held(4 * longer_by, 2 * ONE)
        f.longer_by_step[slot, held(longer_by, 3) + 3] = ONE
    f.outgrown_by += 10 * (longer_by <= 0)


@inline
def _describe_game(g: State, w: Notes2, f: Features2) -> None:
    note_game(g, w, f)
    if w.living > 1:
        f.rivals_left[min(w.living - 1, RIVALS) - 1] = ONE + 4 * max(w.living - 1 - RIVALS, 0)
    dx, dy = to_centre(g, g.head[w.seen[0] & 7])
    right, ahead = turned(w, dx, dy)
    f.centre[0], f.centre[1] = 3 * held(right, 20), 3 * held(ahead, 20)


@inline
def _describe_window(g: State, w: Notes2, f: Features2) -> None:
    me = w.seen[0] & 7
    head, mirrored, heading = g.head[me], int(w.hand < 0), w.facing[me] & 3
    store(w.foreign_bodies, 0, bits(w.bodies) & ~bits(g.trunk[me]) & ~just(g, head))
    hazards = any_bit(bits(g.hazardous))
    for index in range(WINDOW):
        cell = window_cell(g, head, mirrored, heading, index)
        wait = w.wait[np.uint64(MARGIN + cell)]
        cell *= wait != WALL
        f.blocked[index] = wait
        f.rival_body[index] = ONE * has(w.foreign_bodies, cell)
        f.has_food[index] = ONE * has(g.food, cell)
        if hazards:
            f.hazard[index] = held(g.hazards[cell] * g.hazard_damage, 2 * ONE)


@inline
def describe(g: State, w: Notes2, me: int, f: Features2, moves: Array) -> None:
    """Fill a zeroed observation, and each action's move: m, or ~m if it is masked."""
    orient(g, w, me)
    list_moves(w, moves)
    options = w.options[me]
    for action in range(ACTIONS):
        own = own_action(w, action)
        if options >> own & 1:
            _describe_action(g, w, f, action, w.targets[me, own])
    if options:
        assess_pair(g, w, me, w.seen[1] & 7)
        _describe_joint_actions(w, f)
    for slot in range(min(w.living, 1 + RIVALS)):
        _describe_snake(g, w, f, slot)
    for slot in range(w.living - 1):
        _describe_rival(g, w, f, slot)
    _describe_game(g, w, f)
    _describe_window(g, w, f)
