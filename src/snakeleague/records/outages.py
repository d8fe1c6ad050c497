"""Telling from the Go CLI's turns that a snake's server was down.

The CLI notes no fault. It repeats the snake's last move, with the latency of a refused connection,
which is mostly 0 ms. A quick server can look the same, so in doubt a snake was not down.
"""

from collections.abc import Sequence
from itertools import pairwise

from snakeleague.battlesnake.api import wire
from snakeleague.battlesnake.api.wire import head_of, points_of
from snakeleague.records.official import from_go_cli

_CHANCE = 0.02
"""A server that is up must be less likely than this to answer so quickly so often."""
_UP = 0, 1
_STEPS = _UP, (0, -1), (-1, 0), (1, 0)


def _free_steps(request: wire.Request, snake: wire.SnakeBody) -> set[tuple[int, int]]:
    """The steps that lead neither off the board nor into a body."""
    board, (x, y) = request.board, head_of(snake)
    taken = {cell for each in board.snakes for cell in points_of(each.body[:-1])}
    inside = [(a, b) for a, b in _STEPS if 0 <= x + a < board.width and 0 <= y + b < board.height]
    return {(dx, dy) for dx, dy in inside if (x + dx, y + dy) not in taken}


def _unanswered(states: Sequence[wire.SnakeBody], free: set[tuple[int, int]]) -> int:
    """How many of a dead snake's last visible moves were made for it. It could have gone `free`."""
    heads = map(head_of, states)
    steps = [_UP, *((b[0] - a[0], b[1] - a[1]) for a, b in pairwise(heads))]
    turned = [index for index in range(1, len(steps)) if steps[index] != steps[index - 1]]
    if not turned or not free or steps[-1] in free:
        return 0
    instant = [not state.milliseconds for state in states]
    first = next((i for i in range(turned[-1] + 1, len(states)) if instant[i]), len(states))
    usual = (sum(instant[1:first]) + 1) / first
    return len(states) - first if usual ** sum(instant[first:]) < _CHANCE else 0


def outages(requests: Sequence[wire.Request]) -> dict[str, range]:
    """Find the turns on which each snake's server was down, from a game's requests in order.

    Such a snake had been steering, then began to answer in no time, and went straight on into a
    wall or a body although it could have turned.
    """
    found: dict[str, range] = {}
    if not requests or not from_go_cli(requests[0].game):
        return found
    states: dict[str, list[wire.SnakeBody]] = {}
    for request, after in pairwise(requests):
        left = {snake.id for snake in after.board.snakes}
        for snake in (snake for snake in request.board.snakes if snake.body):
            states.setdefault(snake.id, []).append(snake)
            if snake.id not in left and after.turn == request.turn + 1:
                moves = _unanswered(states[snake.id], _free_steps(request, snake))
                found |= {snake.id: range(request.turn - moves, after.turn)} if moves else {}
    return found
