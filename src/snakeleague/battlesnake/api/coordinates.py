"""Between a game's record and lists of (x, y)."""

import functools
from collections import Counter
from collections.abc import Sequence

import numpy as np

from snakeleague.battlesnake.api.wire import HIDDEN, Request, SnakeBody, points_of
from snakeleague.battlesnake.engine.batch import blank_states
from snakeleague.battlesnake.engine.positions import copied
from snakeleague.battlesnake.engine.settings import MAX_SETTING, Rules
from snakeleague.battlesnake.engine.state import (
    ALIVE,
    DX,
    DY,
    FULL_HEALTH,
    MAX_SNAKES,
    NO_MOVE,
    NOBODY,
    OWN_BODY,
    ROW,
    STARVED,
    WALL,
)
from snakeleague.errors import SnakeleagueError, check_range
from snakeleague.jit.records import Array

XY = tuple[int, int]

MAX_COPIES = 10_000
"""The most copies of a hazard on one cell."""
_XY = [(cell % ROW - 1, cell // ROW - 1) for cell in range(ROW * ROW)]
_STEPS = list(zip(DX.tolist(), DY.tolist(), strict=True))
_blank = functools.lru_cache(64)(blank_states)


def _cell(point: XY) -> int:
    return (point[1] + 1) * ROW + point[0] + 1


def _inside(rules: Rules, point: XY, margin: int = 0) -> bool:
    x, y = point
    return -margin <= x < rules.width + margin and -margin <= y < rules.height + margin


def _mark(bitboard: Array, points: Sequence[XY]) -> None:
    rows = [0] * len(bitboard)
    for x, y in points:
        rows[y + 1] |= 2 << x if x >= 0 else 1
    bitboard[:] = rows


def _heading(rules: Rules, body: list[XY]) -> int:
    (x, y), (neck_x, neck_y) = body[0], body[min(1, len(body) - 1)]
    for move, (dx, dy) in enumerate(_STEPS):
        if (neck_x + dx, neck_y + dy) == (x, y):
            return move
    for move, (dx, dy) in enumerate(_STEPS):
        if ((neck_x + dx) % rules.width, (neck_y + dy) % rules.height) == (x, y):
            return move
    return NO_MOVE


def plain_death(rules: Rules, health: int, body: list[XY]) -> int:
    """Return the cause of death if no living snake could be in this state, and else ALIVE."""
    if health <= 0:
        return STARVED
    if not _inside(rules, body[0]):
        return WALL
    return OWN_BODY if body[0] in body[2:] and body[0] != body[1] else ALIVE


def _put_snake(g: np.void, rules: Rules, index: int, snake: SnakeBody, fogged: bool) -> None:
    """A `fogged` snake is a rival of which the request may hide any part, and its health."""
    body, label = points_of(snake.body), f"snake {snake.id!r}"
    check_range(f"the length of {label}", len(body), 1, rules.longest)
    if not fogged and (snake.health is None or HIDDEN in body):
        only = "only a rival's may be, and only with `viewRadius` in the ruleset's settings"
        raise SnakeleagueError(f"the health or body of {label} is hidden, and {only}")
    if rules.view_radius and not fogged:  # A growing tail is not listed.
        check_range(f"the length of {label}", snake.length or 1, 1, rules.longest)
        body += body[-1:] * ((snake.length or 0) - len(body))
    health = FULL_HEALTH if fogged else max(snake.health or 0, 0)
    check_range(f"the health of {label}", health, 0, FULL_HEALTH)
    for position, point in enumerate(body):
        if not (_inside(rules, point, margin=position == 0) or point == HIDDEN):
            raise SnakeleagueError(f"{label} has a segment off the board, at {point}")
    g["cause"][index] = ALIVE if fogged else plain_death(rules, health, body)
    g["killer"][index], g["health"][index], g["length"][index] = NOBODY, health, len(body)
    g["head"][index], g["heading"][index] = _cell(body[0]), _heading(rules, body)
    g["ring"][index, : len(body)] = [_cell(point) for point in body]
    _mark(g["trunk"][index], body[1:])


def _put_trails(g: np.void, rules: Rules, stacks: Counter[XY]) -> None:
    trails = [((x, y - rules.height), copies) for (x, y), copies in stacks.items()]
    trails = [(point, copies) for point, copies in trails if _inside(rules, point)]
    if not trails:  # The official arena does not send them, but they follow from the tails.
        bodies = [body_of(g, i) for i in range(g["snakes"]) if g["cause"][i] == ALIVE]
        trails = [(body[-1], len(body)) for body in bodies if body[-2:-1] != body[-1:]]
    check_range("the number of pending snail trails", len(trails), 0, MAX_SNAKES)
    for slot, (point, copies) in enumerate(trails):
        g["trail"][slot], g["trail_copies"][slot] = _cell(point), min(copies, MAX_COPIES)


def _put_hazards(g: np.void, rules: Rules, hazards: list[XY]) -> None:
    stacks = Counter(hazards)
    on_board = [point for point in stacks if _inside(rules, point)]
    _mark(g["hazardous"], on_board)
    g["hazards"][[_cell(point) for point in on_board]] = [
        min(stacks[point], MAX_COPIES) for point in on_board
    ]
    if rules.snail and not rules.view_radius:
        _put_trails(g, rules, stacks)
    if rules.royale and on_board:
        copies = g["hazards"].reshape(-1, ROW)[1 : rules.height + 1, 1 : rules.width + 1]
        ys, xs = np.nonzero(copies == 0)
        g["safe"][0] = rules.height
        if len(xs):
            g["safe"][:] = (
                rules.height - 1 - ys.max(),
                rules.width - 1 - xs.max(),
                ys.min(),
                xs.min(),
            )


def record_of(request: Request, rules: Rules) -> Array:
    """An array of one record that holds a request's position."""
    snakes = request.board.snakes
    check_range("the number of snakes", len(snakes), 0, MAX_SNAKES)
    check_range("the turn", request.turn, 0, MAX_SETTING)
    if len({snake.id for snake in snakes}) < len(snakes):
        raise SnakeleagueError("two snakes have the same id")
    states = copied(_blank(rules, len(snakes), 1))
    g = states[0]
    g["turn"] = request.turn
    for index, snake in enumerate(snakes):
        fogged = bool(rules.view_radius) and snake.id != request.asked().id
        _put_snake(g, rules, index, snake, fogged)
    food = points_of(request.board.food)
    for point in food:
        if not _inside(rules, point):
            raise SnakeleagueError(f"there is food off the board, at {point}")
    _mark(g["food"], food)
    if request.board.hazards or rules.snail:
        _put_hazards(g, rules, points_of(request.board.hazards))
    return states


def body_of(g: np.void, snake: int) -> list[XY]:
    """A snake's segments, head first."""
    first = int(g["first"][snake])
    cells = g["ring"][snake].take(range(first, first + int(g["length"][snake])), mode="wrap")
    return [_XY[cell] for cell in cells.tolist()]


def food_of(g: np.void) -> list[XY]:
    rows = enumerate(g["food"].tolist())
    return [(x - 1, y - 1) for y, row in rows if row for x in range(ROW) if row >> x & 1]


def hazards_of(g: np.void) -> list[XY]:
    """List each hazard once per copy. Pending snail trails lie one board height up."""
    copies = g["hazards"]
    hazards = [_XY[cell] for cell in np.repeat(np.arange(len(copies)), copies).tolist()]
    if g["snail"]:
        for cell, count in zip(g["trail"].tolist(), g["trail_copies"].tolist(), strict=True):
            hazards += [(_XY[cell][0], _XY[cell][1] + int(g["height"]))] * count
    return hazards
