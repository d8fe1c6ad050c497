"""A recorded game, turn by turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from snakeleague.battlesnake.api import wire
from snakeleague.battlesnake.api.board import Board, Snake
from snakeleague.battlesnake.api.coordinates import XY
from snakeleague.battlesnake.api.corpses import unheard
from snakeleague.battlesnake.api.wire import points_of
from snakeleague.battlesnake.engine.settings import Rules
from snakeleague.battlesnake.engine.state import DX, DY, MOVES
from snakeleague.errors import SnakeleagueError, located
from snakeleague.records.arena.plan import MAX_TURNS
from snakeleague.records.official import OfficialLog, places_by
from snakeleague.records.outages import outages

_STEPS = list(zip(MOVES, DX.tolist(), DY.tolist(), strict=True))


def move_between(rules: Rules, before: XY, after: XY) -> str | None:
    for move, dx, dy in _STEPS:
        x, y = before[0] + dx, before[1] + dy
        if after == ((x % rules.width, y % rules.height) if rules.wrapped else (x, y)):
            return move
    return None


def heading(rules: Rules, snake: Snake) -> str:
    """Return a snake's last move, which the engine repeats if it does not answer well."""
    return move_between(rules, snake.body[:2][-1], snake.body[0]) or "up"


def can_be_won(rules: Rules, snakes: int) -> bool:
    """Tell whether the last snake left wins. Otherwise the game goes on until all are dead."""
    return snakes > 1 and rules.ruleset != "solo"


Lapse = Literal["timeout", "bad answer"]
AT_LIMIT = "Stopped by the turn limit on turn {}."
UNDECIDED = "Still undecided on turn {}."
NO_END = "The record stops on turn {}, before the game's end."


@dataclass
class Remarks:
    """What a record tells beyond its positions and moves."""

    lapses: dict[int, dict[str, Lapse]] = field(default_factory=dict)
    """By turn and snake id: why its last move was repeated."""
    faults: dict[str, dict[str, int]] = field(default_factory=dict)
    """By snake id: what was wrong with its answers, and how often."""
    doomed: dict[int, set[str]] = field(default_factory=dict)
    """By turn: snakes that died of that turn's moves, where the next position is not known."""
    stop: str = UNDECIDED
    """What to say of the last turn, if it does not decide the game."""
    ours: str | None = None
    """The snake whose server kept the record."""


class Turn(NamedTuple):
    """A position, and what was played in it."""

    board: Board
    moves: dict[str, str]
    """By snake id, only the moves that snakes are known to have chosen themselves."""


class SeenGame:
    """A game that was not played here, which is given its positions one by one."""

    def __init__(self) -> None:
        self.rules, self.remarks = Rules(), Remarks()
        self.names: dict[str, str] = {}
        """The player behind each snake id. A player may have several snakes."""
        self.down = False
        """A snake died because its server was down."""
        self._turns: list[Turn] = []
        self._last_seen: dict[str, int] = {}

    @property
    def places(self) -> dict[str, int]:
        """Return each snake's place by its id: 1 more than are known to have outlived it."""
        return places_by(self._last_seen)

    def turns(self) -> Iterator[Turn]:
        return iter(self._turns)

    def note_outages(self, requests: Sequence[wire.Request]) -> None:
        """Mark the moves that the engine repeated for a server that was down as lapses."""
        for snake, turns in outages(requests).items():
            self.down = True
            for board, moves in self._turns:
                if board.turn in turns:
                    self.remarks.lapses.setdefault(board.turn, {})[snake] = "bad answer"
                    moves.pop(snake, None)

    def _next_move(self, snake: wire.SnakeBody) -> str | None:
        """The one move that leads from the last position to this body, if there is one."""
        body = points_of(snake.body)
        for old in self._turns[-1].board.snakes:
            if old.id == snake.id and body and body[1 : len(old.body)] == old.body[:-1]:
                return move_between(self.rules, old.body[0], body[0])
        return None

    def _note_timeout(self, snake: wire.SnakeBody) -> None:
        """Unless the snake turned, which shows that it was heard after all."""
        board = self._turns[-1].board
        move = self._next_move(snake)
        if move and move == heading(self.rules, board.snakes[board.seat(snake.id)]):
            self.remarks.lapses.setdefault(board.turn, {})[snake.id] = "timeout"

    def _note_latencies(self, request: wire.Request) -> None:
        follows = request.turn == self._turns[-1].board.turn + 1
        for snake in filter(None, [*request.board.snakes, request.you]):
            if snake.milliseconds >= request.game.timeout > 0 or (
                follows and unheard(request, snake)
            ):
                self._note_timeout(snake)

    def _board_of(self, request: wire.Request) -> Board:
        return Board.from_request(request, seed=0)

    def _add(self, request: wire.Request) -> None:
        """The next position. All snakes that it lists are alive."""
        if len(self._turns) > MAX_TURNS:
            raise SnakeleagueError(f"the game is past the limit of {MAX_TURNS:,} turns")
        if self._turns:
            if request.rules != self.rules:
                raise SnakeleagueError("the rules or the board change in mid-game")
            self._note_latencies(request)
        self._turns.append(Turn(self._board_of(request), {}))
        self.rules = request.rules
        for snake in request.board.snakes:
            self.names.setdefault(snake.id, snake.name or "")
            self._last_seen[snake.id] = request.turn


class OfficialGame(SeenGame):
    """Its file holds no moves, so those are inferred from the heads."""

    def __init__(self, log: OfficialLog) -> None:
        super().__init__()
        for line, request in log.turns:
            with located(f"line {line}"):
                self._add(request)
                if request.turn:
                    self._infer_moves(self._turns[-2], request)
        self.note_outages([request for _, request in log.turns])

    def _infer_moves(self, before: Turn, after: wire.Request) -> None:
        """A snake that has just died is off the board, so its move shows only if it is `you`."""
        heads = {snake.id: snake.body[0] for snake in before.board.snakes}
        snakes = {snake.id: snake for snake in after.board.snakes}
        if after.you and after.you.body and after.you.id in heads:
            snakes.setdefault(after.you.id, after.you)
        for snake in snakes.values():
            if snake.id not in heads:
                raise SnakeleagueError(f"the snake {snake.id!r} was not on the board a turn ago")
            move = move_between(self.rules, heads[snake.id], points_of(snake.body)[0])
            if move is None:
                raise SnakeleagueError(f"the snake {snake.name!r} did not move by one cell")
            if not snake.milliseconds >= after.game.timeout > 0:
                before.moves[snake.id] = move
