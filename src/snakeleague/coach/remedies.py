"""The rules that the coach can advise, each as a function that leaves out some of the moves.

A mistake is of a rule's kind only if that rule would have changed the move. `views/advice.py`
puts the rules into words, and must say what these functions do.
"""

from collections.abc import Callable, Collection
from typing import NamedTuple, Self

from snakeleague.battlesnake.api.board import Board
from snakeleague.coach.position import alive
from snakeleague.coach.room import Prospect, prospects
from snakeleague.records.reviews import Kind

HUNGRY = 30
"""A snake is hungry at this health or less."""
ENOUGH_GROUND = 1 / 2
"""A move must keep this share of the cells that the best one reaches first."""
ENOUGH_LEAD = 3
"""A snake contests food until it is this much longer than every rival."""

Moves = dict[str, Prospect]


def _least(moves: Moves, measure: Callable[[Prospect], float]) -> Moves:
    least = min(map(measure, moves.values()), default=0)
    return {move: prospect for move, prospect in moves.items() if measure(prospect) == least}


class Choice(NamedTuple):
    """A snake's safe moves, and what the rules ask about the snake itself."""

    safe: Moves
    length: int
    health: int
    ahead: bool
    """It has enough of a lead in length."""

    @classmethod
    def of(cls, board: Board, snake: str) -> Self:
        rivals = alive(board)
        me = rivals.pop(snake)
        ahead = all(len(rival.body) + ENOUGH_LEAD <= len(me.body) for rival in rivals.values())
        return cls(prospects(board, snake), len(me.body), me.health, ahead)

    def verdicts(self) -> dict[Kind, tuple[Moves, Moves]]:
        """Give the moves that each rule is asked about, and those that it allows.

        The first two rules keep a snake alive, so the others choose only among what those allow.
        """
        roomy = _least(self.safe, lambda move: -min(move.room.bit_count(), self.length))
        sound = _least(roomy, lambda move: move.threat)
        most = max((move.own.bit_count() for move in sound.values()), default=0)
        measures: dict[Kind, Callable[[Prospect], float]] = {
            "starved": lambda move: move.to_food if self.health <= HUNGRY else 0,
            "cornered": lambda move: -min(move.own.bit_count(), self.length),
            "lost-tail": lambda move: not move.to_tail,
            "cut-off": lambda move: move.along_wall,
            "hazard": lambda move: move.to_safety,
            "ground": lambda move: move.own.bit_count() < ENOUGH_GROUND * most,
            "outgrown": lambda move: 0 if self.ahead else move.to_own_food,
        }
        return {
            "dead-end": (self.safe, roomy),
            "head-to-head": (roomy, sound),
            **{kind: (sound, _least(sound, measure)) for kind, measure in measures.items()},
        }

    def kind_of(self, played: str, good: Collection[str]) -> Kind:
        """Name the first rule that forbids the `played` move, and allows a `good` one."""
        if played not in self.safe:
            return "crash"
        for kind, (asked, allowed) in self.verdicts().items():
            if played in asked and played not in allowed and not allowed.keys().isdisjoint(good):
                return kind
        return "other"
