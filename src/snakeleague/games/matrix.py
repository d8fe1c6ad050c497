"""Two-seat zero-sum matrix games: each seat picks one move, and a table says who gains what."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from snakeleague.errors import SnakeleagueError
from snakeleague.games.protocol import Encoding, Indices, Moves, Status, View

MAX_MOVES = 100
MAX_PAYOFF = 1e6
ENCODER = "seat-v1"


class MatrixGame:
    """Seat 0 picks a row and gains the payoff. Seat 1 picks a column and loses it.

    The bots are `uniform`, `biased` (its first move twice as often as each other one) and `first`.
    """

    seats = 2
    encoders: Sequence[str] = (ENCODER,)
    bots: Sequence[str] = ("uniform", "biased", "first")

    def __init__(
        self,
        payoffs: ArrayLike,
        rows: Sequence[str],
        columns: Sequence[str] | None = None,
        name: str = "matrix",
    ) -> None:
        self.name = name
        self.moves = tuple(rows), tuple(rows if columns is None else columns)
        """The names of each seat's moves."""
        shape = tuple(map(len, self.moves))
        if not 2 <= min(shape) <= max(shape) <= MAX_MOVES:
            raise SnakeleagueError(
                f"each side needs 2 to {MAX_MOVES} moves; this table is {shape[0]} by {shape[1]}"
            )
        if any(len(set(names)) < len(names) for names in self.moves):
            raise SnakeleagueError("two moves of one side have the same name")
        try:
            self.payoffs: NDArray[np.float64] = np.array(payoffs, np.float64)
        except (TypeError, ValueError):
            raise SnakeleagueError("payoffs must be rows of numbers, all of one length") from None
        if self.payoffs.shape != shape:
            raise SnakeleagueError(
                f"payoffs of shape {self.payoffs.shape} do not fit {shape} moves"
            )
        if not (np.abs(self.payoffs) <= MAX_PAYOFF).all():
            raise SnakeleagueError(f"payoffs must lie within {MAX_PAYOFF:,.0f} of zero")
        self.payoffs.flags.writeable = False
        self.symmetric = self.moves[0] == self.moves[1] and np.array_equal(
            self.payoffs, -self.payoffs.T
        )
        """Whether it makes no difference which seat one has."""

    def gains(self, seat: int) -> NDArray[np.float64]:
        """[own moves, other's moves] the table as this seat sees it."""
        return -self.payoffs.T if seat else self.payoffs

    def encoding(self, encoder: str) -> Encoding:
        if encoder != ENCODER:
            raise SnakeleagueError(f"a matrix game has no encoder {encoder!r}, only {ENCODER!r}")
        return Encoding(ENCODER, (2,), max(self.payoffs.shape))

    def describe(self) -> dict[str, Any]:
        """The arguments that make this game again."""
        rows, columns = map(list, self.moves)
        payoffs = self.payoffs.tolist()
        return {"name": self.name, "rows": rows, "columns": columns, "payoffs": payoffs}

    def batch(self, games: int) -> "MatrixBatch":
        return MatrixBatch(self, games)


class MatrixBatch:
    """Games of one turn each, so the status is all the state there is."""

    def __init__(self, game: MatrixGame, games: int) -> None:
        self.game = game
        self.status = Status.blank(games, game.seats)
        self._counts = np.array(game.payoffs.shape)

    def reset(self, games: Indices, seeds: NDArray[np.uint64]) -> None:
        status = self.status
        status.acting[games] = status.live[games] = True
        status.score[games] = status.turn[games] = 0
        status.over[games] = False

    def observe(self, encoder: str, games: Indices, seats: Indices) -> View:
        """A seat sees only which seat it is, and in a symmetric game not even that."""
        actions = np.arange(self.game.encoding(encoder).actions, dtype=np.int8)
        roles = np.zeros_like(seats) if self.game.symmetric else seats
        moves = np.where(actions < self._counts[seats, None], actions, np.int8(-1))
        return View(np.eye(2, dtype=np.int8)[roles], moves)

    def bot_moves(
        self, bot: str, games: Indices, seats: Indices, noise: NDArray[np.float64]
    ) -> NDArray[np.int8]:
        counts: Indices = self._counts[seats]
        if bot == "uniform":
            return (noise * counts).astype(np.int8)
        if bot == "biased":
            return np.maximum(noise * (counts + 1) - 1, 0).astype(np.int8)
        if bot == "first":
            return np.zeros(len(seats), np.int8)
        raise SnakeleagueError(f"a matrix game has no bot {bot!r}: {', '.join(self.game.bots)}")

    def step(self, moves: Moves) -> NDArray[np.float32]:
        status, playing = self.status, ~self.status.over
        rewards = np.zeros(moves.shape, np.float32)
        gain = self.game.payoffs[moves[playing, 0], moves[playing, 1]]
        status.score[playing] = rewards[playing] = np.stack([gain, -gain], axis=1)
        status.acting[playing] = status.live[playing] = False
        status.turn[playing] += 1
        status.over[playing] = True
        return rewards

    def arrays(self) -> Mapping[str, NDArray[Any]]:
        return {}


ROCK_PAPER_SCISSORS = MatrixGame(
    [[0, -1, 1], [1, 0, -1], [-1, 1, 0]], ["rock", "paper", "scissors"], name="rock-paper-scissors"
)
