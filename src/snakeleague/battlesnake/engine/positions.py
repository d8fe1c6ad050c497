"""Many positions as plain arrays, which is what encoders and rewards are shown."""

import numpy as np
from numpy.typing import NDArray

from snakeleague.battlesnake.engine.rules import enterable, safe_moves
from snakeleague.battlesnake.engine.settings import Rules
from snakeleague.battlesnake.engine.state import ALIVE, MOVES, ROW, sized
from snakeleague.games import Indices
from snakeleague.jit import kernel
from snakeleague.jit.records import Array


@kernel
def _mark_safe(states: Array, games: Array, seats: Array, safe: Array) -> None:
    for row in range(len(games)):
        moves = safe_moves(states[games[row]], seats[row], enterable(states[games[row]]))
        for move in range(4):
            safe[row, move] = moves >> move & 1


def plain(indices: Indices) -> Indices:
    """Give index arrays one memory layout, so that each kernel is compiled only once."""
    return np.ascontiguousarray(indices, np.intp)


def copied(states: Array) -> Array:
    """Copy the records as bytes, which is far quicker than field by field."""
    return states.view(np.uint8).copy().view(states.dtype)


class Positions:
    """G games of S snakes. Each property is a new array, and a board is indexed by [y, x]."""

    def __init__(self, rules: Rules, states: Array) -> None:
        self.rules, self.states, self.snakes = rules, states, int(states["snakes"][0])
        self.width, self.height = rules.width, rules.height
        self._notes: dict[type, Array] = {}

    def _per_snake(self, field: str) -> NDArray[np.int64]:
        return self.states[field][:, : self.snakes].astype(np.int64)

    def _cells(self, bitboards: Array) -> NDArray[np.bool_]:
        rows = bitboards[..., 1 : self.height + 1, None]
        return np.asarray(rows >> np.arange(1, self.width + 1, dtype=rows.dtype) & 1, np.bool_)

    @property
    def turn(self) -> NDArray[np.int64]:
        """Give each game's turn number, as [G]."""
        return self.states["turn"].astype(np.int64)

    @property
    def alive(self) -> NDArray[np.bool_]:
        """Say which snakes are alive, as [G, S]."""
        return np.asarray(self._per_snake("cause") == ALIVE)

    @property
    def lifetimes(self) -> NDArray[np.int64]:
        """Count the positions in which each snake has been alive, as [G, S]. They rank snakes."""
        return np.where(self.alive, self.turn[:, None] + 1, self._per_snake("died"))

    @property
    def health(self) -> NDArray[np.int64]:
        """Give each snake's health from 0 to 100, as [G, S]."""
        return self._per_snake("health")

    @property
    def length(self) -> NDArray[np.int64]:
        """Give each snake's length, as [G, S]."""
        return self._per_snake("length")

    @property
    def head(self) -> NDArray[np.int64]:
        """Give each head's x and y, as [G, S, 2]. A head that hit a wall lies off the board."""
        y, x = np.divmod(self._per_snake("head"), ROW)
        return np.stack([x - 1, y - 1], -1)

    @property
    def bodies(self) -> NDArray[np.bool_]:
        """Mark the living snakes' cells, heads included, as [G, S, height, width]."""
        cells = self._cells(self.states["trunk"][:, : self.snakes]) & self.alive[..., None, None]
        games, seats = (self.alive & (self.length > 0)).nonzero()
        x, y = self.head[games, seats].T
        cells[games, seats, y, x] = True
        return cells

    @property
    def food(self) -> NDArray[np.bool_]:
        """Mark the cells that hold food, as [G, height, width]."""
        return self._cells(self.states["food"])

    @property
    def hazards(self) -> NDArray[np.bool_]:
        """Give the hazards on each cell, as [G, height, width]."""
        return self._cells(self.states["hazardous"])

    def safe(self, games: Indices, seats: Indices) -> NDArray[np.bool_]:
        """Say whether up, right, down and left avoid walls, bodies and starvation, as [N, 4]."""
        safe = np.empty((len(games), len(MOVES)), np.bool_)
        _mark_safe(self.states, plain(games), plain(seats), safe)
        return safe

    def moves(self, games: Indices, seats: Indices) -> NDArray[np.int8]:
        """Give the [N, 4] moves of a `View`. An unsafe one is masked as ~move, unless all are."""
        safe, moves = self.safe(games, seats), np.arange(len(MOVES), dtype=np.int8)
        return np.where(safe | ~safe.any(1, keepdims=True), moves, ~moves)

    def notes(self, fields: type) -> Array:
        """A kernel's working memory: an array of one such record."""
        if fields not in self._notes:
            self._notes[fields] = np.zeros(1, sized(fields, self.width, self.height))
        return self._notes[fields]
