"""One turn of Battlesnake, exactly as the official engine resolves it."""

from snakeleague.battlesnake.engine.maps import lay_trails, shrink_zone, shrinks_now, spawn_food
from snakeleague.battlesnake.engine.state import (
    FULL_HEALTH,
    HAZARD,
    HEAD_TO_HEAD,
    MAX_SNAKES,
    NO_MOVE,
    NOBODY,
    OTHER_BODY,
    OWN_BODY,
    ROW,
    STARVED,
    UP,
    WALL,
    State,
    add,
    alive,
    bits,
    body,
    has,
    just,
    neighbour,
    nothing,
    remove,
    roll,
    survivors,
    tail,
    tail_is_stacked,
)
from snakeleague.jit import inline
from snakeleague.jit.records import Array
from snakeleague.jit.simd import Vector, any_bit, lane, splat, store


@inline
def _slither(g: State, snake: int, move: int) -> None:
    if move == NO_MOVE:
        move = max(g.heading[snake], UP)
    add(g.trunk[snake], g.head[snake])
    if not tail_is_stacked(g, snake):
        remove(g.trunk[snake], tail(g, snake))
    g.head[snake] = neighbour(g, g.head[snake], move)
    g.heading[snake] = move if g.length[snake] > 1 else NO_MOVE
    first = (g.first[snake] - 1) & (g.ring.shape[1] - 1)
    g.first[snake] = first
    g.ring[snake, first] = g.head[snake]


@inline
def _grow(g: State, snake: int) -> None:
    last = tail(g, snake)
    g.ring[snake, (g.first[snake] + g.length[snake]) & (g.ring.shape[1] - 1)] = last
    g.length[snake] += 1
    add(g.trunk[snake], last)


@inline
def _eliminate(g: State, snake: int, cause: int) -> None:
    g.cause[snake], g.died[snake] = cause, g.turn + 1


@inline
def _hazard_copies(g: State, cell: int) -> int:
    copies = g.hazards[cell] if has(g.hazardous, cell) else 0
    if g.snail:
        # The official engine parks pending trails one board height up, where they do hurt.
        for slot in range(MAX_SNAKES):
            if g.trail[slot] + g.height * ROW == cell:
                copies += g.trail_copies[slot]
    return int(copies)


@inline
def health_after(g: State, snake: int, cell: int) -> int:
    """A snake's health once its head has entered a cell."""
    if has(g.food, cell):
        return FULL_HEALTH
    health = g.health[snake] - 1 - _hazard_copies(g, cell) * g.hazard_damage
    return int(min(max(health, 0), FULL_HEALTH))


@inline
def _feed_or_starve(g: State, snake: int) -> None:
    head = g.head[snake]
    g.health[snake] = health_after(g, snake, head)
    if has(g.food, head):
        _grow(g, snake)
    elif g.health[snake] == 0:
        _eliminate(g, snake, HAZARD if _hazard_copies(g, head) else STARVED)
    elif not has(g.inside, head):
        _eliminate(g, snake, WALL)


@inline
def _longer(g: State, snake: int, best: int) -> int:
    return snake if best == NOBODY or g.length[snake] > g.length[best] else best


@inline
def _collision(g: State, snake: int) -> tuple[int, int]:
    """What a snake's head has run into, and whose it is; the second is NOBODY if nothing."""
    head = g.head[snake]
    if has(g.trunk[snake], head):
        return OWN_BODY, snake
    by_body = by_head = NOBODY
    for other in range(g.snakes):
        if other != snake and alive(g, other):
            if has(g.trunk[other], head):
                by_body = _longer(g, other, by_body)
            elif g.head[other] == head and g.length[other] >= g.length[snake]:
                by_head = _longer(g, other, by_head)
    if by_body != NOBODY:
        return OTHER_BODY, by_body
    return HEAD_TO_HEAD, by_head


@inline
def _collide(g: State) -> None:
    """Judge all snakes before removing any: one that dies here still kills."""
    causes = 0  # four bits for each snake
    for snake in range(g.snakes):
        if alive(g, snake):
            cause, killer = _collision(g, snake)
            if killer != NOBODY:
                g.killer[snake] = killer
                causes |= cause << (4 * snake)
    if causes:
        for snake in range(g.snakes):
            cause = (causes >> (4 * snake)) & 15
            if cause:
                _eliminate(g, snake, cause)


@inline
def _constrict(g: State) -> None:
    store(g.food, 0, nothing(g))
    for snake in range(g.snakes):
        g.health[snake] = FULL_HEALTH
        if not tail_is_stacked(g, snake):
            _grow(g, snake)


@inline
def play_turn(g: State, moves: Array, spawn: bool) -> None:
    """Play one move per snake; NO_MOVE goes straight on. Without `spawn`, no food appears."""
    for snake in range(g.snakes):
        if alive(g, snake):
            _slither(g, snake, moves[snake])
            _feed_or_starve(g, snake)
    for snake in range(g.snakes):
        if alive(g, snake) and has(g.food, g.head[snake]):
            remove(g.food, g.head[snake])
    _collide(g)
    if g.constrictor:
        _constrict(g)
    if spawn:
        spawn_food(g)
    g.turn += 1
    if shrinks_now(g):
        shrink_zone(g, roll(g, 4))
    if g.snail:
        lay_trails(g)


@inline
def decided(g: State) -> bool:
    """A game ends when at most one snake is left; one that began alone, when that one dies."""
    return survivors(g) <= (1 if g.snakes > 1 else 0)


@inline
def enterable(g: State) -> Vector:
    """The cells of the board that no body will occupy after the next move."""
    taken = nothing(g)
    for snake in range(g.snakes):
        staying = body(g, snake) & ~just(g, tail(g, snake) * (not tail_is_stacked(g, snake)))
        taken |= staying & splat(staying, -1 * alive(g, snake))
    return bits(g.inside) & ~taken


@inline
def safe_moves(g: State, snake: int, free: Vector) -> int:
    """Bit m is set if move m leads to an `enterable` cell and leaves some health."""
    head = g.head[snake]
    if not g.wrapped and g.health[snake] > 1 and not g.snail and not any_bit(bits(g.hazardous)):
        # The usual case needs only the three rows around the head.
        row, column = head >> 5, head & 31
        above, level, below = lane(free, row + 1), lane(free, row), lane(free, row - 1)
        up, down = (above >> column) & 1, (below >> column) & 1
        right, left = (level >> (column + 1)) & 1, (level >> (column - 1)) & 1
        return int(up | right << 1 | down << 2 | left << 3)
    moves = 0
    for move in range(4):
        cell = neighbour(g, head, move)
        if any_bit(free & just(g, cell)) and health_after(g, snake, cell) > 0:
            moves |= 1 << move
    return moves
