"""A finished game as it is kept: its seed and its moves, from which the simulator replays it."""

from typing import Annotated

import msgspec
import numpy as np

from snakeleague.battlesnake.engine.batch import Simulator
from snakeleague.battlesnake.engine.state import CAUSES, MOVES
from snakeleague.games import Batch, Moves
from snakeleague.games.payoff import score_by_place
from snakeleague.records.arena.plan import Fixtures

LETTERS = "".join(move[0] for move in MOVES)
_TO_LETTERS = bytes.maketrans(bytes(range(len(MOVES))), LETTERS.encode())

Count = Annotated[int, msgspec.Meta(ge=0, le=2**53)]
Milliseconds = Annotated[float, msgspec.Meta(ge=0, le=1e12)]


class Seat(msgspec.Struct, omit_defaults=True, gc=False):
    """One snake's game."""

    player: Count
    """An index into the plan's players."""
    place: Count
    """1 more than the number of snakes that outlived it."""
    cause: str
    """The cause of its death, or "" if it lived."""
    moves: str
    """A letter a turn. A capital stands for a move repeated after a late or bad answer."""
    latency: tuple[Milliseconds, ...] = ()
    """For each move, of a player that is sent requests."""
    timeouts: Count = 0
    faults: dict[str, Count] | None = None
    """What went wrong with its answers, and how often."""
    payoff: Annotated[float, msgspec.Meta(ge=-1e30, le=1e30)] | None = None
    """What it won, in a game of stakes."""


class Record(msgspec.Struct, omit_defaults=True, gc=False):
    """One line of games.jsonl."""

    number: Count
    seed: Count
    turns: Count
    seats: list[Seat]
    trace: str = ""
    """Digests of the game's start and course, if its moves are not kept."""

    @property
    def down(self) -> bool:
        """Whether a server was gone, not late or wrong. Only format 1 kept such games."""
        return any(
            fault.endswith(": the connection was refused")
            or fault.startswith("/end: the connection failed")
            for seat in self.seats
            if seat.faults and any(fault.startswith("/move: ") for fault in seat.faults)
            for fault in seat.faults
        )

    def score(self, player: int) -> float:
        """Return the share of the rivals' seats that this player's left behind. A tie is half."""
        players, places = [seat.player for seat in self.seats], [seat.place for seat in self.seats]
        return score_by_place(players, places, player)


def _seats(fixtures: Fixtures, batch: Batch, history: Moves) -> list[Seat]:
    """The seats of all games in a row. Only Battlesnake's have moves and causes."""
    score, turns = batch.status.score, batch.status.turn
    if isinstance(batch, Simulator):  # Its own score may pay two places alike.
        score = batch.positions.lifetimes.astype(np.float32)
    places = 1 + (score[:, None, :] > score[:, :, None]).sum(axis=2)
    if not isinstance(batch, Simulator):
        pairs = zip(fixtures.seating.ravel().tolist(), places.ravel().tolist(), strict=True)
        return [Seat(player, place, "", "") for player, place in pairs]
    lived = np.minimum(score.astype(np.int64), turns[:, None])
    causes = batch.states["cause"][:, : score.shape[1]]
    letters = history.transpose(1, 2, 0).astype(np.int8).tobytes().translate(_TO_LETTERS).decode()
    columns = (column.ravel().tolist() for column in (fixtures.seating, places, causes, lived))
    return [
        Seat(player, place, CAUSES[cause], letters[start : start + count])
        for start, player, place, cause, count in zip(
            range(0, len(letters), len(history)), *columns, strict=True
        )
    ]


def records_of(
    fixtures: Fixtures, batch: Batch, history: Moves, stake: float | None = None
) -> list[Record]:
    """Return the records of a batch whose games are over. `history` is [turns, G, S] moves."""
    seats, width = _seats(fixtures, batch, history), fixtures.seating.shape[1]
    if stake:
        for seat, payoff in zip(seats, batch.status.score.ravel().tolist(), strict=True):
            seat.payoff = payoff
    games = zip(fixtures.numbers, fixtures.seeds.tolist(), batch.status.turn.tolist(), strict=True)
    return [
        Record(number, seed, length, seats[row * width : (row + 1) * width])
        for row, (number, seed, length) in enumerate(games)
    ]
