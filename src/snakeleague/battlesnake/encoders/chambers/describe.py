"""Filling in one snake's observation."""

from typing import Annotated

import numpy as np

from snakeleague.battlesnake.encoders.chambers.forecast import (
    UNDECIDED,
    Forecasts,
    forecast_of,
    note_forecasts,
)
from snakeleague.battlesnake.encoders.chambers.layout import Chambers
from snakeleague.battlesnake.encoders.observer import (
    ONE,
    REACH,
    RIVALS,
    WINDOW,
    held,
    note_threats,
    to_centre,
)
from snakeleague.battlesnake.encoders.orientation import (
    NEARNESS,
    ROOT,
    list_moves,
    orient,
    own_action,
    place_rival,
    turned,
    window_cell,
)
from snakeleague.battlesnake.engine.state import (
    ROW,
    PerSnake,
    State,
    bits,
    body,
    cell_at,
    has,
    just,
    reader_of,
    segment,
    spread,
)
from snakeleague.battlesnake.engine.territory import ACTIONS
from snakeleague.jit import inline, kernel
from snakeleague.jit.records import Array
from snakeleague.jit.simd import any_bit, count_bits

_MARGIN = REACH * ROW
_FREE, _WALL = -1, -2
_MOST_STEPS = 10


class ChamberNotes(Forecasts):
    owner: Annotated[Array, "i1", 1024 + 2 * _MARGIN]
    """The snake on each cell from -_MARGIN on, or _FREE or _WALL."""
    dying: PerSnake
    """The observer's rivals, in the order in which they are forecast to die."""


@inline
def _note_owners(g: State, w: ChamberNotes) -> None:
    w.owner[: _MARGIN + (g.height + 2 + REACH) * ROW] = _WALL
    for y in range(g.height):
        first = _MARGIN + cell_at(0, y)
        w.owner[first : first + g.width] = _FREE
    for rank in range(w.living):
        snake = w.by_length[rank] & 7
        for index in range(g.length[snake]):
            w.owner[_MARGIN + (segment(g, snake, index) & 1023)] = snake


@inline
def _rank_by_life(w: ChamberNotes) -> None:
    life = w.life[UNDECIDED]
    for count in range(w.living - 1):
        rival, place = w.seen[count + 1] & 7, count
        while place and life[w.dying[place - 1] & 7] > life[rival]:
            w.dying[place] = w.dying[place - 1]
            place -= 1
        w.dying[place] = rival


@inline
def _lead(w: ChamberNotes, forecast: int, snake: int) -> int:
    longest = 0
    for slot in range(w.living):
        other = w.seen[slot] & 7
        longest = max(longest, w.life[forecast, other] * (other != snake))
    return int(w.life[forecast, snake] - longest)


@inline
def _border(g: State, w: ChamberNotes, forecast: int, snake: int, other: int) -> int:
    estate = bits(w.chamber[forecast, other]) | body(g, other)
    cells = count_bits(spread(g, bits(w.chamber[forecast, snake])) & estate)
    return 12 * (cells > 0) + 3 * min(cells, 10)


@inline
def _is_sealed(g: State, w: ChamberNotes, forecast: int, snake: int) -> bool:
    chamber = bits(w.chamber[forecast, snake])
    return not any_bit(spread(g, chamber) & bits(w.open[1]) & ~chamber)


@inline
def _steps_to(g: State, w: ChamberNotes, forecast: int, start: int, other: int) -> int:
    """Count the observer's moves from `start` until it is beside another's body or chamber."""
    goal = spread(g, bits(w.chamber[forecast, other]) | body(g, other))
    chamber, cells, steps = bits(w.chamber[forecast, w.seen[0] & 7]), just(g, start), 0
    while steps < _MOST_STEPS and not any_bit(cells & goal):
        cells, steps = cells | spread(g, cells) & chamber, steps + 1
    return steps


@inline
def _describe_case(
    g: State, w: ChamberNotes, f: Chambers, case: int, forecast: int, start: int
) -> None:
    me, room, life = w.seen[0] & 7, w.room[forecast], w.life[forecast]
    f.room[case], f.cramped[case] = ROOT[room[me] & 1023], 2 * max(16 - room[me], 0)
    f.wasted[case] = 3 * held(count_bits(bits(w.chamber[forecast, me])) - room[me], 12)
    f.inheritance[case] = held(life[me] - room[me], 2 * ONE)
    f.sealed[case] = ONE * _is_sealed(g, w, forecast, me)
    f.lead[case] = held(_lead(w, forecast, me), 2 * ONE)
    outlived_by = 0
    for slot in range(w.living - 1):
        rival = w.dying[slot] & 7
        outlived_by += life[rival] > life[me]
        f.tied[case] |= ONE * (life[rival] == life[me])
        if slot < RIVALS:
            f.room_over[case, slot] = 2 * held(room[me] - room[rival], 24)
            f.life_over[case, slot] = 2 * held(life[me] - life[rival], 24)
            f.room_just_over[case, slot] = 10 * held(room[me] - room[rival], 3)
            f.life_just_over[case, slot] = 10 * held(life[me] - life[rival], 3)
            f.border[case, slot] = _border(g, w, forecast, me, rival)
    f.outlived_by[case, min(outlived_by, RIVALS)] = ONE
    if w.living > 2 and f.border[case, 0]:
        steps = _steps_to(g, w, forecast, start, w.dying[0] & 7)
        f.to_border[case] = 6 * steps
        f.late[case] = 6 * held(steps - life[w.dying[0] & 7], 6)


@inline
def _describe_losses(w: ChamberNotes, f: Chambers) -> None:
    me, room, life, lead = w.seen[0] & 7, 0, 0, -1024
    for own in range(ACTIONS):
        if w.options[me] >> own & 1:
            forecast = forecast_of(me, own)
            room, life = max(room, w.room[forecast, me]), max(life, w.life[forecast, me])
            lead = max(lead, _lead(w, forecast, me))
    for action in range(ACTIONS):
        if f.safe[action]:
            forecast = forecast_of(me, own_action(w, action))
            f.room_lost[action] = 2 * ROOT[min(4 * (room - w.room[forecast, me]), 64)]
            f.life_lost[action] = 2 * ROOT[min(life - w.life[forecast, me], 64)]
            f.lead_lost[action] = 2 * ROOT[min(lead - _lead(w, forecast, me), 64)]


@inline
def _describe_fate(g: State, w: ChamberNotes, f: Chambers, slot: int) -> None:
    rival, best_room, best_lead = w.dying[slot] & 7, 0, -2 * ONE
    room, life = w.room[UNDECIDED, rival], w.life[UNDECIDED, rival]
    for own in range(ACTIONS):
        if w.options[rival] >> own & 1:
            best_room = max(best_room, w.room[forecast_of(rival, own), rival])
            best_lead = max(best_lead, _lead(w, forecast_of(rival, own), rival))
    f.rival_room[slot], f.rival_life[slot] = ROOT[room & 1023], ROOT[life & 1023]
    f.rival_dying[slot] = NEARNESS[min(life, 63)]
    f.rival_sealed[slot] = ONE * _is_sealed(g, w, UNDECIDED, rival)
    f.rival_best_room[slot] = 4 * held(room - best_room, 12)
    f.rival_best_lead[slot] = min(best_lead, 2 * ONE)
    for column in range(min(w.living - 1, RIVALS)):
        other = (w.seen[0] if column == slot else w.dying[column]) & 7
        f.rival_border[slot, column] = _border(g, w, UNDECIDED, rival, other)
        f.rival_slot[slot, column] = ONE * (w.seen[column + 1] == rival)


@inline
def _describe_replies(w: ChamberNotes, f: Chambers) -> None:
    rival = w.seen[1] & 7
    for reply in range(ACTIONS):
        if w.options[rival] >> own_action(w, reply) & 1:
            forecast, f.reply_safe[reply] = forecast_of(rival, own_action(w, reply)), ONE
            for side in range(2):
                snake = w.seen[side] & 7
                lead = _lead(w, forecast, snake) - _lead(w, UNDECIDED, snake)
                room = w.room[forecast, snake] - w.room[UNDECIDED, snake]
                f.reply_lead[reply, side] = 2 * held(lead, 24)
                f.reply_room[reply, side] = 4 * held(room, 12)


@inline
def _describe_window(g: State, w: ChamberNotes, f: Chambers) -> None:
    me = w.seen[0] & 7
    head, mirrored, heading = g.head[me], int(w.hand < 0), w.facing[me] & 3
    for index in range(WINDOW):
        cell = window_cell(g, head, mirrored, heading, index)
        owner = w.owner[np.uint64(_MARGIN + cell)]
        soon = max(40 - w.life[UNDECIDED, owner & 7], 8)
        f.blocked[index] = ONE * (owner != _FREE)
        f.opening[index] = soon * ((owner >= 0) & (owner != me))
        f.foreign[index] = ONE * ((owner == _FREE) & (not has(w.chamber[UNDECIDED, me], cell)))


@inline
def _describe(g: State, w: ChamberNotes, me: int, f: Chambers, moves: Array) -> None:
    orient(g, w, me)
    list_moves(w, moves)
    _rank_by_life(w)
    for case in range(ACTIONS + 1):
        forecast, start = UNDECIDED, g.head[me]
        if case < ACTIONS:
            own = own_action(w, case)
            if not w.options[me] >> own & 1:
                continue
            forecast, start = forecast_of(me, own), w.targets[me, own]
            note_threats(g, w, f, case, start)
        _describe_case(g, w, f, case, forecast, start)
    _describe_losses(w, f)
    for slot in range(min(w.living - 1, RIVALS)):
        _describe_fate(g, w, f, slot)
        place_rival(g, w, f, slot)
    if w.living > 1:
        _describe_replies(w, f)
    dx, dy = to_centre(g, g.head[me])
    right, ahead = turned(w, dx, dy)
    f.centre[0], f.centre[1] = 3 * held(right, 20), 3 * held(ahead, 20)
    f.crowding = count_bits(bits(w.bodies)) * 2 * ONE // (g.width * g.height)
    _describe_window(g, w, f)


_as_notes, _as_features = reader_of(ChamberNotes), reader_of(Chambers)


@kernel
def encode(states: Array, notes: Array, rows: Array, features: Array, moves: Array) -> None:
    """Describe seat s of game g in row `rows[g, s]` of the zeroed outputs, unless that is -1."""
    for game in range(len(states)):
        g, noted = states[game], False
        w = _as_notes(notes, g)
        for seat in range(rows.shape[1]):
            row = rows[game, seat]
            if row >= 0:
                if not noted:
                    note_forecasts(g, w)
                    _note_owners(g, w)
                    noted = True
                _describe(g, w, seat, _as_features(features[row], g), moves[row])
