"""What a simple snake can count after each move: room, its own cells, and the way to food.

These are the counts that the remedies ask a programmer to make, so they are kept as plain as their
wording. A body's cell counts as free if the body will have moved on when one gets there.
"""

import functools
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from snakeleague.battlesnake.api.board import Board
from snakeleague.battlesnake.api.coordinates import XY
from snakeleague.battlesnake.engine.settings import Rules
from snakeleague.battlesnake.engine.state import DX, DY, FULL_HEALTH, MOVES
from snakeleague.coach.position import alive, safe_moves

Cells = int
"""A set of cells. Bit y * width + x stands for (x, y)."""
BESIDE = 4
"""A rival whose head is within so many steps of a cell is beside it."""
_STEPS = dict(zip(MOVES, zip(DX.tolist(), DY.tolist(), strict=True), strict=True))


class Grid:
    """The geometry of a board."""

    def __init__(self, rules: Rules) -> None:
        self._width, self._height, self._wrapped = rules.width, rules.height, rules.wrapped
        self.everything: Cells = (1 << rules.width * rules.height) - 1
        self._left = self.cells((0, y) for y in range(rules.height))
        self._right = self._left << rules.width - 1
        self._bottom = (1 << rules.width) - 1
        self._top = self._bottom << rules.width * (rules.height - 1)
        self.edge = 0 if rules.wrapped else self._left | self._right | self._bottom | self._top

    def cells(self, points: Iterable[XY]) -> Cells:
        return sum(1 << y * self._width + x for x, y in set(points)) & self.everything

    def after(self, head: XY, move: str) -> Cells:
        """Return the cell that a safe move leads to."""
        (x, y), (dx, dy) = head, _STEPS[move]
        return self.cells([((x + dx) % self._width, (y + dy) % self._height)])

    def around(self, cells: Cells) -> Cells:
        """Return the cells that are one step from any of these."""
        width, last_row = self._width, self._width * (self._height - 1)
        found = (cells & ~self._right) << 1 | (cells & ~self._left) >> 1
        found |= (cells & ~self._top) << width | cells >> width
        if self._wrapped:
            found |= (cells & self._right) >> width - 1 | (cells & self._left) << width - 1
            found |= cells >> last_row | (cells & self._bottom) << last_row
        return found

    def within(self, cells: Cells, steps: int) -> Cells:
        """Return the cells that are at most so many steps away, whatever lies between."""
        for _ in range(steps):
            cells |= self.around(cells)
        return cells

    def flood(
        self, start: Cells, free: Sequence[Cells], longer: Cells = 0, shorter: Cells = 0
    ) -> list[Cells]:
        """List the cells that are 0, 1, 2... steps from the `start`.

        `free` has the cells that can be entered after so many steps, and its last entry holds on.
        Rivals may spread from their own cells at the same pace, and keep what they reach first.
        The `longer` win a tie, and the `shorter` lose it.
        """
        rings, taken = list[Cells](), start | longer | shorter
        while start:
            rings.append(start)
            left = free[min(len(rings), len(free) - 1)] & ~taken
            longer = longer and self.around(longer) & left
            start = self.around(start) & left & ~longer
            shorter = shorter and self.around(shorter) & left & ~(longer | start)
            taken |= longer | start | shorter
        return rings


grid_for = functools.lru_cache(16)(Grid)


class Prospect(NamedTuple):
    """What one safe move leads to. A distance counts from its cell, and may be infinite."""

    room: Cells
    """A flood fill finds these."""
    own: Cells
    """It reaches these before any rival."""
    to_tail: bool
    """The room holds its own tail, or no tail ever moves."""
    threat: int
    """2 if the head of a longer snake can enter its cell too, 1 for an equal one, and else 0."""
    along_wall: bool
    """Its cell lies at a wall, beside a rival, and holds no food."""
    to_food: float
    to_own_food: float
    """The steps to any food, and to food in its own cells."""
    to_safety: float
    """The steps to a cell where no hazard hurts."""


def _steps_to(rings: list[Cells], goal: Cells) -> float:
    return next((steps for steps, ring in enumerate(rings) if ring & goal), math.inf)


def _free_by_step(rules: Rules, bodies: list[list[XY]], open_: Cells) -> list[Cells]:
    """List the `open_` cells that no body holds after the next move, the one after, and so on."""
    grid, held = grid_for(rules), [0]
    for from_tail in range(max(map(len, bodies)), 1, -1):
        segments = (body[-from_tail] for body in bodies if from_tail <= len(body))
        held.append(held[-1] | grid.cells(segments))
    return [open_ & ~cells for cells in (held[-1:] if rules.constrictor else held[::-1])]


def prospects(board: Board, snake: str) -> dict[str, Prospect]:
    """Survey each of a snake's safe moves."""
    grid, rivals, damage = grid_for(board.rules), alive(board), board.rules.hazard_damage
    body, food, stacks = rivals.pop(snake).body, grid.cells(board.food), Counter(board.hazards)
    harmful = grid.cells(stacks if damage > 0 else ()) & ~food
    deadly = grid.cells(xy for xy, copies in stacks.items() if copies * damage >= FULL_HEALTH)
    others, open_ = [each.body for each in rivals.values()], grid.everything & ~(deadly & harmful)
    free = _free_by_step(board.rules, [body, *others], open_)
    fed = [*body[:-1], *body[-2:]]  # After a meal, its body takes a turn longer to move on.

    def heads(length: int) -> Cells:
        """Return the heads of the rivals that are at least so long."""
        return grid.cells(other[0] for other in others if len(other) >= length)

    contested, not_won, lost = (
        grid.around(heads(length)) & free[0] for length in (0, len(body), len(body) + 1)
    )
    along_wall = grid.within(heads(0), BESIDE) & grid.edge & ~food
    found = {}
    for move in safe_moves(board, snake):
        cell = grid.after(body[0], move)
        then = _free_by_step(board.rules, [fed, *others], open_) if cell & food else free
        room = grid.flood(cell, then)
        reached = sum(room)
        own = grid.flood(cell, then, not_won & ~cell, contested & ~not_won & ~cell)
        found[move] = Prospect(
            room=reached,
            own=sum(own),
            to_tail=board.rules.constrictor or bool(reached & grid.cells(body[-1:])),
            threat=bool(cell & not_won) + bool(cell & lost),
            along_wall=bool(cell & along_wall),
            to_food=_steps_to(room, food),
            to_own_food=_steps_to(own, food),
            to_safety=_steps_to(room, ~harmful),
        )
    return found
