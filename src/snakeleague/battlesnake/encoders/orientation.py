"""Seeing the board as a snake does: turned to its heading, with its nearest rival on the right.

So a position and its mirror image are one observation. The values of `features-2` and `chambers-1`
depend on all of this.
"""

from typing import Annotated, Any

import numpy as np

from snakeleague.battlesnake.encoders.observer import (
    OFFSETS,
    ONE,
    Observer,
    gap,
    held,
    rank_rivals,
    to_centre,
)
from snakeleague.battlesnake.engine.maps import even_cells
from snakeleague.battlesnake.engine.rules import safe_moves
from snakeleague.battlesnake.engine.state import (
    DX,
    DY,
    MAX_SNAKES,
    ROW,
    PerSnake,
    State,
    bits,
    cell_at,
    neighbour,
    x_of,
    y_of,
)
from snakeleague.battlesnake.engine.territory import ACTIONS, facing, move_of, survey_board
from snakeleague.jit import inline
from snakeleague.jit.records import Array, Int
from snakeleague.jit.simd import store

FAR = 63
"""Moves to something that cannot be reached."""
NEARNESS = np.array([2 * ONE // (moves + 1) for moves in range(FAR)] + [0], "i1")
ROOT = np.array([5 * cells**0.5 for cells in range(1024)]).clip(0, 127).astype("i1")
"""How a number of moves, and a number of cells, is given to a network."""

# [whether mirrored, heading, window cell] its columns and rows from the head.
_FRAMES = [[(hand, heading) for heading in range(4)] for hand in (1, -1)]
_DX = np.array([[[s * r * DY[h] + a * DX[h] for r, a in OFFSETS] for s, h in f] for f in _FRAMES])
_DY = np.array([[[a * DY[h] - s * r * DX[h] for r, a in OFFSETS] for s, h in f] for f in _FRAMES])
_STEP = (_DX + ROW * _DY).astype("i2")


class Oriented(Observer):
    """Working memory. An action here is the snake's own left, ahead or right."""

    facing: PerSnake
    options: PerSnake
    """Bit a is set if action a is not certain death."""
    targets: Annotated[Array, "i2", MAX_SNAKES, ACTIONS]
    hand: Int
    """-1 if the observation is mirrored, else 1."""


@inline
def note_options(g: State, w: Oriented) -> None:
    survey_board(g, w)
    store(w.even, 0, even_cells(g))
    for rank in range(w.living):
        snake = w.by_length[rank] & 7
        heading, safe, options = facing(g, snake), safe_moves(g, snake, bits(w.enterable)), 0
        for action in range(ACTIONS):
            move = move_of(heading, action)
            w.targets[snake, action] = neighbour(g, g.head[snake], move)
            options |= (safe >> move & 1) << action
        w.facing[snake], w.options[snake] = heading, options


@inline
def turned(w: Oriented, dx: int, dy: int) -> tuple[int, int]:
    """Give columns and rows as (right, ahead) for the observer."""
    heading = w.facing[w.seen[0] & 7] & 3
    return w.hand * (dx * DY[heading] - dy * DX[heading]), dx * DX[heading] + dy * DY[heading]


@inline
def orient(g: State, w: Oriented, me: int) -> None:
    """Rank the rivals by distance, and decide whether to mirror."""
    rank_rivals(g, w, me)
    w.hand = 1
    dx, dy = gap(g, g.head[me], g.head[w.seen[1] & 7])
    to_x, to_y = to_centre(g, g.head[me])
    w.hand = -1 if (turned(w, dx, dy)[0] or turned(w, to_x, to_y)[0]) < 0 else 1


@inline
def own_action(w: Oriented, action: int) -> int:
    """Turn an action of the observation, which may be mirrored, into a snake's own."""
    return (1 + w.hand * (action - 1)) & 3


@inline
def list_moves(w: Oriented, moves: Array) -> None:
    """Fill in the move of each of the observer's actions: m, or ~m if it is masked."""
    me = w.seen[0] & 7
    for action in range(ACTIONS):
        own = own_action(w, action)
        move = move_of(w.facing[me], own)
        moves[action] = move if w.options[me] >> own & 1 or not w.options[me] else ~move


@inline
def window_cell(g: State, head: int, mirrored: int, heading: int, index: int) -> int:
    """Return a cell of the window round a head. It may lie off a board that does not wrap."""
    if not g.wrapped:
        return int(head + _STEP[mirrored, heading, index])
    x = (x_of(head) + _DX[mirrored, heading, index]) % g.width
    return cell_at(x, (y_of(head) + _DY[mirrored, heading, index]) % g.height)


@inline
def place_rival(g: State, w: Oriented, f: Any, slot: int) -> None:
    """Fill in where one of the nearest rivals is, where it is heading, and its ways on."""
    me, rival, apart = w.seen[0] & 7, w.seen[slot + 1] & 7, w.distances[slot + 1]
    dx, dy = gap(g, g.head[me], g.head[rival])
    right, ahead = turned(w, dx, dy)
    options = w.options[rival]
    f.present[slot] = ONE
    f.offset[slot, 0], f.offset[slot, 1] = 5 * held(right, 12), 5 * held(ahead, 12)
    f.nearness[slot] = NEARNESS[apart & 63]
    f.same_colour[slot] = ONE * (1 - (apart & 1))
    f.rival_heading[slot, w.hand * (w.facing[rival] - w.facing[me]) & 3] = ONE
    f.rival_options[slot] = 10 * ((options & 1) + (options >> 1 & 1) + (options >> 2))
