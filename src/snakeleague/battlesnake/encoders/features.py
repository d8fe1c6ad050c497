"""The encoder `features-1`: territory, rivals and surroundings, turned to the snake's heading.

It has the same size on every board and with any number of snakes. Checkpoints depend on every
value here, so this file's results must never change; a better encoder gets a new name.
"""

from typing import Annotated

import numpy as np

from snakeleague.battlesnake.encoders.observer import (
    OFFSETS,
    ONE,
    REACH,
    RIVALS,
    WINDOW,
    Observer,
    PerAction,
    PerCell,
    PerRival,
    PerSeen,
    Value,
    gap,
    held,
    note_game,
    note_threats,
    rank_rivals,
    to_centre,
)
from snakeleague.battlesnake.engine.maps import even_cells
from snakeleague.battlesnake.engine.rules import health_after
from snakeleague.battlesnake.engine.state import (
    DX,
    DY,
    FULL_HEALTH,
    Bitboard,
    State,
    bits,
    cell_at,
    has,
    just,
    reader_of,
    segment,
    spread,
    tail,
    tail_is_stacked,
    x_of,
    y_of,
)
from snakeleague.battlesnake.engine.territory import (
    ACTIONS,
    UNREACHED,
    area_size,
    facing,
    move_of,
    survey_board,
    survey_snake,
    wait_for_exit,
)
from snakeleague.jit import inline, kernel
from snakeleague.jit.records import Array, record_type
from snakeleague.jit.simd import any_bit, count_bits, store

# [heading, window cell] its place in a square of board columns and rows centred on the head.
_COLUMN = np.array([[r * DY[h] + a * DX[h] + REACH for r, a in OFFSETS] for h in range(4)], "u1")
_ROW = np.array([[a * DY[h] - r * DX[h] + REACH for r, a in OFFSETS] for h in range(4)], "u1")
_NEARNESS = np.array([2 * ONE // (moves + 1) for moves in range(UNREACHED)] + [0], "i1")

PerActionAndSnake = Annotated[Array, "i1", ACTIONS, 1 + RIVALS]


class Features:
    """One observation. Offsets are (right, ahead); snake 0 is the observer, then its rivals."""

    area: PerActionAndSnake
    cramped: PerActionAndSnake
    """How far the area falls short of 16 cells."""
    short_of_length: PerActionAndSnake
    trapped: PerActionAndSnake
    """By how many moves the area runs out before a body gives way."""
    food_owned: PerActionAndSnake
    food_nearness: PerActionAndSnake
    starving: PerActionAndSnake
    owns_tail: PerActionAndSnake
    bodies_in_area: PerActionAndSnake
    hazards_in_area: PerActionAndSnake

    safe: PerAction
    meets: Annotated[Array, "i1", ACTIONS, 3]
    """A shorter, an equal or a longer head can enter the same cell."""
    exits: PerAction
    quiet_exits: PerAction
    """Exits that no head at least as long can reach in time."""
    damage: PerAction
    rival_tails: PerAction
    odd_cells: PerAction
    """Cells of the area that no path can cover, as paths alternate colours."""

    present: PerRival
    offset: Annotated[Array, "i1", RIVALS, 2]
    nearness: PerRival
    same_colour: PerRival
    """Only heads on the same colour of a chessboard can meet."""
    rival_heading: Annotated[Array, "i1", RIVALS, 4]
    lead: PerRival
    lead_step: Annotated[Array, "i1", RIVALS, 7]
    """The lead in length again, one-hot from -3 to 3."""
    rival_exits: PerRival

    health: PerSeen
    hungry: PerSeen
    growing: PerSeen
    on_edge: PerSeen
    tail_offset: Annotated[Array, "i1", 1 + RIVALS, 2]

    length: Value
    rivals_left: Value
    longest: Value
    crowding: Value
    board_size: Value
    food: Value
    centre: Annotated[Array, "i1", 2]
    """The centre of the board, or of the royale zone."""
    hazard_share: Value
    hazard_damage: Value
    shrink_soon: Value
    wrapped: Value
    constrictor: Value
    snail: Value

    blocked: PerCell
    """Grows with the turns until the cell is free; highest for a wall."""
    rival_body: PerCell
    rival_head: PerCell
    """Positive if at least as long as the observer, else negative."""
    has_food: PerCell
    foreign: PerCell
    """Free, but in the observer's area after none of its actions."""
    hazard: PerCell


FEATURES = record_type(Features)


class Notes(Observer):
    """The survey, and what the encoder adds to it."""

    reachable: Bitboard
    columns: Annotated[Array, "u1", 2 * REACH + 1]
    rows: Annotated[Array, "u2", 2 * REACH + 1]
    wait: Annotated[Array, "i1", "cells"]
    owner: Annotated[Array, "i1", "cells"]
    """One more than the number of the snake on the cell, or 0."""


@inline
def note_board(g: State, w: Notes) -> None:
    survey_board(g, w)
    store(w.even, 0, even_cells(g))
    w.wait[:] = 0
    w.owner[:] = 0
    for rank in range(w.living):
        snake = w.by_length[rank]
        for moves in range(g.length[snake]):
            cell = segment(g, snake, g.length[snake] - 1 - moves) & 1023
            w.wait[cell] = ONE if g.constrictor else min(12 + 2 * moves, ONE) * (moves > 0)
            w.owner[cell] = snake + 1


@inline
def _turned(out: Array, heading: int, dx: int, dy: int) -> None:
    out[0] = held(dx * DY[heading & 3] - dy * DX[heading & 3], 127)
    out[1] = held(dx * DX[heading & 3] + dy * DY[heading & 3], 127)


@inline
def _describe_area(g: State, w: Notes, f: Features, action: int, slot: int) -> None:
    snake = w.seen[slot] & 7
    cells, size = bits(w.area[action, snake]), area_size(w, action, snake)
    f.area[action, slot] = held(size * 2 * ONE // (g.width * g.height), 127)
    f.cramped[action, slot] = 2 * max(16 - size, 0)
    if size < g.length[snake]:
        f.short_of_length[action, slot] = ONE - size * ONE // g.length[snake]
        late = wait_for_exit(g, w, action, snake) - size
        f.trapped[action, slot] = min(max(4 * late + 12, 0), ONE)
    to_food = w.food_distance[action, snake]
    f.food_owned[action, slot] = min(8 * count_bits(cells & bits(g.food)), 2 * ONE)
    f.food_nearness[action, slot] = _NEARNESS[to_food & 127]
    f.starving[action, slot] = min(max(min(to_food, 20) + 8 - g.health[snake], 0) * 3, ONE)
    f.owns_tail[action, slot] = ONE * has(w.area[action, snake], tail(g, snake))
    f.bodies_in_area[action, slot] = min(2 * count_bits(cells & bits(w.bodies)), 2 * ONE)
    f.hazards_in_area[action, slot] = min(count_bits(cells & bits(g.hazardous)), 2 * ONE)


@inline
def _describe_action(g: State, w: Notes, f: Features, action: int) -> None:
    me, target = w.seen[0], w.target[action]
    note_threats(g, w, f, action, target)
    for slot in range(1, w.living):
        f.rival_tails[action] += ONE // 2 * has(w.area[action, me], tail(g, w.seen[slot]))
    f.damage[action] = min(g.health[me] - 1 - health_after(g, me, target), ONE) * (
        not has(g.food, target)
    )
    even = count_bits(bits(w.area[action, me]) & bits(w.even))
    f.odd_cells[action] = min(4 * abs(area_size(w, action, me) - 2 * even), ONE)
    for slot in range(min(w.living, 1 + RIVALS)):
        _describe_area(g, w, f, action, slot)


@inline
def _describe_snake(g: State, w: Notes, f: Features, slot: int) -> None:
    snake = w.seen[slot]
    x, y = x_of(g.head[snake]), y_of(g.head[snake])
    f.health[slot] = g.health[snake] * ONE // FULL_HEALTH
    f.hungry[slot] = max(ONE - g.health[snake], 0)
    f.growing[slot] = ONE * tail_is_stacked(g, snake)
    on_edge = x == 0 or y == 0 or x == g.width - 1 or y == g.height - 1
    f.on_edge[slot] = ONE * (on_edge and not g.wrapped)
    dx, dy = gap(g, g.head[w.seen[0]], tail(g, snake))
    _turned(f.tail_offset[slot], w.heading, 4 * dx, 4 * dy)


@inline
def _describe_rival(g: State, w: Notes, f: Features, slot: int) -> None:
    me, rival, apart = w.seen[0], w.seen[slot + 1], w.distances[slot + 1]
    f.present[slot] = ONE
    dx, dy = gap(g, g.head[me], g.head[rival])
    _turned(f.offset[slot], w.heading, 5 * dx, 5 * dy)
    f.nearness[slot] = _NEARNESS[apart]
    f.same_colour[slot] = ONE * (1 - (apart & 1))
    f.rival_heading[slot, (facing(g, rival) - w.heading) & 3] = ONE
    lead = g.length[me] - g.length[rival]
    f.lead[slot] = min(max(4 * lead, -2 * ONE), 2 * ONE)
    f.lead_step[slot, min(max(lead, -3), 3) + 3] = ONE
    f.rival_exits[slot] = 10 * count_bits(spread(g, just(g, g.head[rival])) & bits(w.open[1]))


@inline
def _describe_game(g: State, w: Notes, f: Features) -> None:
    note_game(g, w, f)
    f.rivals_left = 10 * (w.living - 1)
    f.longest = ONE * (w.order[0] == w.seen[0])
    dx, dy = to_centre(g, g.head[w.seen[0]])
    _turned(f.centre, w.heading, 3 * dx, 3 * dy)


@inline
def _on_board(position: int, size: int, wrapped: bool) -> int:
    """A coordinate of the window as one of the board; the border's if it is beyond a wall."""
    if 0 <= position < size:
        return position
    return position % size if wrapped else -1


@inline
def _describe_window(g: State, w: Notes, f: Features) -> None:
    me = w.seen[0]
    for index in range(2 * REACH + 1):
        w.columns[index] = _on_board(x_of(g.head[me]) + index - REACH, g.width, g.wrapped) + 1
        w.rows[index] = cell_at(
            -1, _on_board(y_of(g.head[me]) + index - REACH, g.height, g.wrapped)
        )
    mine = bits(w.area[0, me]) | bits(w.area[1, me]) | bits(w.area[2, me])
    store(w.reachable, 0, mine | bits(w.bodies) | ~bits(g.inside))
    heading, hazards = w.heading & 3, any_bit(bits(g.hazardous))
    for index in range(WINDOW):
        cell = (w.rows[_ROW[heading, index]] + w.columns[_COLUMN[heading, index]]) & 1023
        owner = w.owner[cell]
        f.blocked[index] = w.wait[cell] + (ONE + 8) * (not has(g.inside, cell))
        f.rival_body[index] = ONE * ((owner != 0) & (owner != me + 1))
        f.has_food[index] = ONE * has(g.food, cell)
        f.foreign[index] = ONE * (not has(w.reachable, cell))
        if (g.head[(owner - 1) & 7] == cell) & (owner != 0) & (owner != me + 1):
            f.rival_head[index] = ONE if g.length[owner - 1] >= g.length[me] else -ONE
        if hazards:
            f.hazard[index] = min(max(g.hazards[cell] * g.hazard_damage, -2 * ONE), 2 * ONE)


@inline
def describe(g: State, w: Notes, me: int, f: Features, moves: Array) -> None:
    survey_snake(g, w, me)
    rank_rivals(g, w, me)
    doomed = not (w.safe[0] or w.safe[1] or w.safe[2])
    for action in range(ACTIONS):
        moves[action] = move_of(w.heading, action) if w.safe[action] or doomed else -1
        if w.safe[action]:
            _describe_action(g, w, f, action)
    for slot in range(min(w.living, 1 + RIVALS)):
        _describe_snake(g, w, f, slot)
    for slot in range(min(w.living - 1, RIVALS)):
        _describe_rival(g, w, f, slot)
    _describe_game(g, w, f)
    _describe_window(g, w, f)


_as_notes, _as_features = reader_of(Notes), reader_of(Features)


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
                    note_board(g, w)
                    noted = True
                describe(g, w, seat, _as_features(features[row], g), moves[row])
