"""Telling who is dead in stored requests. A live request never comes here.

The ladder of August 2026 kept dead snakes in its requests, as they died and with no flag. One
such request does not always show who is dead, but two in a row do: the dead have not moved.
"""

from collections.abc import Iterable
from typing import NamedTuple

from snakeleague.battlesnake.api import wire
from snakeleague.battlesnake.api.coordinates import XY, plain_death
from snakeleague.battlesnake.api.wire import head_of, points_of
from snakeleague.battlesnake.engine.state import ALIVE, OWN_BODY
from snakeleague.errors import check_range

MAX_LISTED = 32
"""Snakes in a request, the dead included."""


class _Body(NamedTuple):
    head: XY
    trunk: set[XY]
    length: int

    @classmethod
    def of(cls, snake: wire.SnakeBody) -> "_Body":
        head, *trunk = points_of(snake.body)
        return cls(head, set(trunk), len(snake.body))

    def ran_into(self, other: "_Body") -> bool:
        """Where trunks overlap, one has been crawling over the other, and either may be dead."""
        lost = self.head in other.trunk or (self.head == other.head and self.length <= other.length)
        return lost and self.trunk.isdisjoint(other.trunk)


def pose(snake: wire.SnakeBody) -> int:
    """A hash, so that long ids and bodies take no memory."""
    return hash((snake.id, snake.health, *points_of(snake.body)))


def from_ladder(request: wire.Request) -> bool:
    return request.game.ruleset.version == "v1.0.0"


def unheard(request: wire.Request, snake: wire.SnakeBody) -> bool:
    """The ladder gives no latency for a snake that timed out, or was dead a turn ago."""
    timed = any(each.milliseconds for each in request.board.snakes)
    return from_ladder(request) and timed and not snake.milliseconds


def _out_of_step(request: wire.Request, snake: wire.SnakeBody) -> bool:
    """On the ladder's boards all start where x + y is even, and each move changes that."""
    return unheard(request, snake) and (sum(head_of(snake)) + request.turn) % 2 == 1


def _shown_cause(request: wire.Request, snake: wire.SnakeBody) -> int:
    return plain_death(request.rules, snake.health or 0, points_of(snake.body))


def may_live(request: wire.Request, snake: wire.SnakeBody) -> bool:
    """Say whether a snake could be alive, as far as can be told from it alone."""
    return not (_shown_cause(request, snake) or _out_of_step(request, snake))


def check_listed(request: wire.Request) -> None:
    check_range("the number of snakes", len(request.board.snakes), 0, MAX_LISTED)
    longest = request.rules.longest
    for snake in request.board.snakes:
        check_range(f"the length of snake {snake.id!r}", len(snake.body), 1, longest)


def survivors(request: wire.Request, movers: Iterable[wire.SnakeBody]) -> list[wire.SnakeBody]:
    """List the `movers` that survived their move. One that dies by a collision still kills."""
    causes = [(snake, _shown_cause(request, snake)) for snake in movers]
    bodies = {snake.id: _Body.of(snake) for snake, cause in causes if cause in (ALIVE, OWN_BODY)}
    return [
        snake
        for snake, cause in causes
        if cause == ALIVE
        and not any(bodies[snake.id].ran_into(it) for id_, it in bodies.items() if id_ != snake.id)
    ]


def living(
    request: wire.Request, movers: list[wire.SnakeBody] | None = None
) -> list[wire.SnakeBody]:
    """The living snakes in a checked request for a move. `you` is one, as it is asked.

    Without `movers`, the snakes that made the last move, a corpse may pass for alive.
    """
    you = request.asked()
    if movers is None:
        ours = set(points_of(you.body))
        movers = [
            snake
            for snake in request.board.snakes
            if may_live(request, snake) and ours.isdisjoint(points_of(snake.body))
        ]
    alive = {you.id, *(snake.id for snake in survivors(request, movers))}
    return [snake for snake in request.board.snakes if snake.id in alive]


def for_a_move(request: wire.Request) -> wire.Request:
    """Return a stored request for a move without the snakes that it alone shows to be dead."""
    check_listed(request := request.with_you())
    return request.with_snakes(living(request))
