"""Who reaches which cell first: the flood fill behind the encoder and the heuristic."""

from typing import Annotated

from snakeleague.battlesnake.engine.rules import enterable, safe_moves
from snakeleague.battlesnake.engine.state import (
    DX,
    DY,
    FULL_HEALTH,
    MAX_SNAKES,
    NO_MOVE,
    Bitboard,
    PerSnake,
    State,
    alive,
    bits,
    body,
    just,
    neighbour,
    nothing,
    segment,
    spread,
    x_of,
    y_of,
)
from snakeleague.jit import inline
from snakeleague.jit.records import Array, Int
from snakeleague.jit.simd import Vector, any_bit, count_bits, store

ACTIONS = 3
"""Left, ahead and right."""
HORIZON = 48
"""How many moves ahead tails are followed."""
UNREACHED = 127


class Survey:
    """Working memory. `survey_board` fills the first part, `survey_snake` the second."""

    open: Annotated[Array, "row", HORIZON + 1, "rows"]
    """[t] the cells that can be entered on the t-th move from now, if nobody eats."""
    bodies: Bitboard
    enterable: Bitboard
    horizon: Int
    living: Int
    by_length: PerSnake
    """The living snakes, longest first."""

    heading: Int
    order: PerSnake
    """As `by_length`, with the surveyed snake behind its equals."""
    target: Annotated[Array, "i2", ACTIONS]
    safe: Annotated[Array, "i1", ACTIONS]
    claimed: Annotated[Array, "row", ACTIONS, "rows"]
    front: Annotated[Array, "row", ACTIONS, MAX_SNAKES, "rows"]
    area: Annotated[Array, "row", ACTIONS, MAX_SNAKES, "rows"]
    """[action, snake] the cells that the snake reaches first."""
    food_distance: Annotated[Array, "i2", ACTIONS, MAX_SNAKES]
    """[action, snake] moves to the nearest food in that area, or UNREACHED."""


@inline
def _sort_by_length(g: State, w: Survey) -> None:
    w.living = 0
    for snake in range(g.snakes):
        if alive(g, snake):
            place = w.living
            while place > 0 and g.length[w.by_length[place - 1]] < g.length[snake]:
                w.by_length[place] = w.by_length[place - 1]
                place -= 1
            w.by_length[place] = snake
            w.living += 1


@inline
def survey_board(g: State, w: Survey) -> None:
    """Work out what is the same for every snake: when each cell comes free."""
    _sort_by_length(g, w)
    bodies = nothing(g)
    for rank in range(w.living):
        snake = w.by_length[rank]
        bodies |= body(g, snake)
    store(w.bodies, 0, bodies)
    passable = bits(g.inside)
    if g.hazard_damage >= FULL_HEALTH:
        passable &= ~bits(g.hazardous) | bits(g.food)
    free = enterable(g)
    store(w.enterable, 0, free)
    store(w.open[1], 0, free & passable)
    w.horizon = 1 if g.constrictor else min(g.length[w.by_length[0]], HORIZON)
    for moves in range(2, w.horizon + 1):
        for rank in range(w.living):
            snake = w.by_length[rank]
            index = g.length[snake] - moves
            if index < 0:
                break
            cell = segment(g, snake, index)
            if index == 0 or cell != segment(g, snake, index - 1):
                free |= just(g, cell)
        store(w.open[moves], 0, free & passable)


@inline
def facing(g: State, snake: int) -> int:
    """A snake's heading. One that has not moved yet faces the safe way nearest to the centre."""
    if g.heading[snake] != NO_MOVE:
        return int(g.heading[snake])
    to_x, to_y = g.width - 1 - 2 * x_of(g.head[snake]), g.height - 1 - 2 * y_of(g.head[snake])
    best, best_score, safe = 0, -1000, safe_moves(g, snake, enterable(g))
    for move in range(4):
        score = DX[move] * to_x + DY[move] * to_y + 100 * (safe >> move & 1)
        if score > best_score:
            best, best_score = move, score
    return best


@inline
def move_of(heading: int, action: int) -> int:
    return (heading + action - 1) & 3


@inline
def _claim(g: State, w: Survey, action: int, snake: int, cells: Vector, moves: int) -> None:
    store(w.front[action, snake], 0, cells)
    store(w.area[action, snake], 0, bits(w.area[action, snake]) | cells)
    distance = moves if any_bit(cells & bits(g.food)) else UNREACHED
    w.food_distance[action, snake] = min(w.food_distance[action, snake], distance)


@inline
def _first_move(g: State, w: Survey, me: int, action: int) -> None:
    """We get the cell that we chose; the others get every cell left to them."""
    mine = just(g, w.target[action]) if w.safe[action] else nothing(g)
    claimed = mine
    for rank in range(w.living):
        snake = w.order[rank] & 7
        cells = mine
        if snake != me:
            cells = spread(g, just(g, g.head[snake])) & bits(w.open[1]) & ~claimed
        store(w.area[action, snake], 0, nothing(g))
        w.food_distance[action, snake] = UNREACHED
        _claim(g, w, action, snake, cells, 1)
        claimed |= cells
    store(w.claimed[action], 0, claimed)


@inline
def _flood(g: State, w: Survey) -> None:
    """Advance all fronts together until none moves. The longer snake wins a contested cell."""
    moves = 1
    growing = True
    while growing:
        moves += 1
        grown = nothing(g)
        passable = bits(w.open[min(moves, w.horizon)])
        for action in range(ACTIONS):
            if w.safe[action]:
                claimed = bits(w.claimed[action])
                for rank in range(w.living):
                    snake = w.order[rank] & 7
                    cells = spread(g, bits(w.front[action, snake])) & passable & ~claimed
                    _claim(g, w, action, snake, cells, moves)
                    claimed |= cells
                    grown |= cells
                store(w.claimed[action], 0, claimed)
        growing = any_bit(grown)


@inline
def survey_snake(g: State, w: Survey, me: int) -> None:
    """Divide the board among the snakes, once for each of one snake's safe actions."""
    w.heading = facing(g, me)
    for rank in range(w.living):
        w.order[rank] = w.by_length[rank]
        if rank and w.order[rank - 1] == me and g.length[w.order[rank]] == g.length[me]:
            w.order[rank - 1], w.order[rank] = w.order[rank], me
    safe = safe_moves(g, me, bits(w.enterable))
    for action in range(ACTIONS):
        move = move_of(w.heading, action)
        w.target[action] = neighbour(g, g.head[me], move)
        w.safe[action] = safe >> move & 1
        _first_move(g, w, me, action)
    _flood(g, w)


@inline
def area_size(w: Survey, action: int, snake: int) -> int:
    return count_bits(bits(w.area[action, snake]))


@inline
def wait_for_exit(g: State, w: Survey, action: int, snake: int) -> int:
    """Count the moves until a body next to a snake's area gives way, or give UNREACHED."""
    fence = spread(g, bits(w.area[action, snake])) & bits(w.bodies) & ~bits(w.claimed[action])
    for moves in range(2, w.horizon + 1):
        if any_bit(fence & bits(w.open[moves])):
            return moves
    return UNREACHED


@inline
def can_enter(g: State, snake: int, cell: int) -> bool:
    """Whether a snake's head is one move from a cell."""
    return any_bit(spread(g, just(g, g.head[snake])) & just(g, cell))
