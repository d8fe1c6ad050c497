"""The official arena keeps dead snakes in a request, as they died and with no flag."""

from collections.abc import Collection
from typing import NamedTuple

from snakeleague.battlesnake import wire
from snakeleague.battlesnake.positions import XY, plain_death, points_of
from snakeleague.battlesnake.settings import check_range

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


def living(
    request: wire.Request, you: wire.SnakeBody, frozen: Collection[str] = ()
) -> list[wire.SnakeBody]:
    """The snakes that are alive, as far as can be told. `you` is, as it is asked for a move.

    `frozen` are the ids of those that have not changed since an earlier turn.
    """
    snakes, rules = request.board.snakes, request.rules
    check_range("the number of snakes", len(snakes), 0, MAX_LISTED)
    if all(snake.id != you.id for snake in snakes):
        snakes = [*snakes, you]
    for snake in snakes:
        check_range(f"the length of snake {snake.id!r}", len(snake.body), 1, rules.longest)
    mine = _Body.of(next(snake for snake in snakes if snake.id == you.id))
    others = {
        snake.id: _Body.of(snake)
        for snake in snakes
        if snake.id not in (you.id, *frozen)
        and not plain_death(rules, snake.health, points_of(snake.body))
    }
    others = {
        id_: it for id_, it in others.items() if it.trunk.isdisjoint({mine.head, *mine.trunk})
    }
    alive = {
        id_
        for id_, it in others.items()
        if it.head != mine.head
        and not any(it.ran_into(other) for other in (mine, *others.values()) if other is not it)
    }
    return [snake for snake in snakes if snake.id == you.id or snake.id in alive]
