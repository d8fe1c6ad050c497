"""A recorded game, turn by turn."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

import msgspec
import numpy as np

from snakeleague.arena.bodies import Scene
from snakeleague.arena.plan import Plan
from snakeleague.arena.records import LETTERS, Record
from snakeleague.battlesnake import wire
from snakeleague.battlesnake.batch import Simulator
from snakeleague.battlesnake.board import Board, Snake
from snakeleague.battlesnake.corpses import unheard
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.positions import XY, points_of
from snakeleague.battlesnake.settings import Rules
from snakeleague.battlesnake.state import CAUSES, DX, DY, MOVES
from snakeleague.errors import SnakeleagueError

_WORDS = dict(zip(LETTERS, MOVES, strict=True))
_STEPS = list(zip(MOVES, DX.tolist(), DY.tolist(), strict=True))


def move_between(rules: Rules, before: XY, after: XY) -> str | None:
    for move, dx, dy in _STEPS:
        x, y = before[0] + dx, before[1] + dy
        if after == ((x % rules.width, y % rules.height) if rules.wrapped else (x, y)):
            return move
    return None


def heading(rules: Rules, snake: Snake) -> str:
    """Its last move, which the engine repeats if it does not answer well."""
    return move_between(rules, snake.body[:2][-1], snake.body[0]) or "up"


def can_be_won(rules: Rules, snakes: int) -> bool:
    """By the last snake left. Otherwise the game goes on until all are dead."""
    return snakes > 1 and rules.ruleset != "solo"


Lapse = Literal["timeout", "bad answer"]
UNDECIDED = "Still undecided on turn {}."


@dataclass
class Remarks:
    """What a record tells beyond its positions and moves."""

    lapses: dict[int, dict[str, Lapse]] = field(default_factory=dict)
    """By turn and snake id: why its last move was repeated."""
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


class RecordedGame(Protocol):
    """A game from an arena, from the official engine, or from our server."""

    @property
    def rules(self) -> Rules: ...

    @property
    def names(self) -> dict[str, str]:
        """The player behind each snake id. A player may have several snakes."""

    @property
    def places(self) -> dict[str, int]:
        """By snake id: 1 more than the number of snakes that are known to have outlived it."""

    @property
    def remarks(self) -> Remarks: ...

    def turns(self) -> Iterator[Turn]:
        """Every position that is known, in order."""


class SeenGame:
    """A `RecordedGame` that is given its positions one by one."""

    def __init__(self) -> None:
        self.rules, self.remarks = Rules(), Remarks()
        self.names: dict[str, str] = {}
        self._turns: list[Turn] = []
        self._last_seen: dict[str, int] = {}

    @property
    def places(self) -> dict[str, int]:
        seen = self._last_seen
        return {snake: 1 + sum(turn > seen[snake] for turn in seen.values()) for snake in seen}

    def turns(self) -> Iterator[Turn]:
        return iter(self._turns)

    def _next_move(self, snake: wire.SnakeBody) -> str | None:
        """The one move that leads from the last position to this body, if there is one."""
        body = points_of(snake.body)
        for old in self._turns[-1].board.snakes:
            if old.id == snake.id and body and body[1 : len(old.body)] == old.body[:-1]:
                return move_between(self.rules, old.body[0], body[0])
        return None

    def _note_timeout(self, snake: wire.SnakeBody) -> bool:
        """Unless the snake turned, which shows that it was heard after all."""
        board = self._turns[-1].board
        move = self._next_move(snake)
        if not move or move != heading(self.rules, board.snakes[board.seat(snake.id)]):
            return False
        self.remarks.lapses.setdefault(board.turn, {})[snake.id] = "timeout"
        return True

    def _note_latencies(self, request: wire.Request) -> None:
        follows = request.turn == self._turns[-1].board.turn + 1
        for snake in filter(None, [*request.board.snakes, request.you]):
            if snake.milliseconds >= request.game.timeout > 0 or (
                follows and unheard(request, snake)
            ):
                self._note_timeout(snake)

    def _add(self, request: wire.Request) -> None:
        """The next position. All snakes that it lists are alive."""
        if self._turns:
            if request.rules != self.rules:
                raise SnakeleagueError("the rules or the board change in mid-game")
            self._note_latencies(request)
        self._turns.append(Turn(Board.from_request(request, seed=0), {}))
        self.rules = request.rules
        for snake in request.board.snakes:
            self.names.setdefault(snake.id, snake.name or "")
            self._last_seen[snake.id] = request.turn


@dataclass(frozen=True)
class ArenaGame:
    """A `RecordedGame` that the simulator replays from its seed and moves."""

    plan: Plan
    record: Record
    source: str
    """Where it is from, for messages."""

    def _scene(self) -> Scene:
        return Scene(self.plan, self.record.number, [s.player for s in self.record.seats], {})

    @property
    def rules(self) -> Rules:
        return self.plan.game.rules

    @property
    def names(self) -> dict[str, str]:
        return {snake.id: snake.name or "" for snake in self._scene().snakes}

    @property
    def places(self) -> dict[str, int]:
        return dict(zip(self.names, (seat.place for seat in self.record.seats), strict=True))

    @property
    def remarks(self) -> Remarks:
        remarks = Remarks(stop="Stopped by the turn limit on turn {}.")
        for snake, seat in zip(self.names, self.record.seats, strict=True):
            for turn, letter in enumerate(seat.moves):
                if letter.isupper():
                    late = any(ms >= self.plan.timeout for ms in seat.latency[turn : turn + 1])
                    remarks.lapses.setdefault(turn, {})[snake] = "timeout" if late else "bad answer"
        return remarks

    def _replay(self) -> Iterator[Simulator]:
        """One simulator, at each turn in turn. The game must end as its record says."""
        seats, batch = self.record.seats, Battlesnake(self.plan.game).batch(1)
        batch.reset(np.arange(1), np.array([self.record.seed], np.uint64))
        played = [[LETTERS.find(letter) for letter in seat.moves.lower()] for seat in seats]
        damaged = SnakeleagueError(f"{self.source} is damaged: its moves do not lead to its result")
        if any(-1 in moves for moves in played):
            raise damaged
        for turn in range(self.record.turns + 1):
            acting = [turn < len(moves) for moves in played]
            if batch.status.acting[0].tolist() != acting or batch.status.turn[0] != turn:
                raise damaged
            yield batch
            row = [moves[turn] if turn < len(moves) else 0 for moves in played]
            batch.step(np.array([row], np.int8))
        causes = [CAUSES[cause] for cause in batch.states[0]["cause"][: len(seats)]]
        if any(acting) or causes != [seat.cause for seat in seats]:
            raise damaged

    def turns(self) -> Iterator[Turn]:
        scene, rules = self._scene(), self.rules
        for turn, batch in enumerate(self._replay()):
            moves = {
                snake.id: _WORDS[letter]
                for snake, seat in zip(scene.snakes, self.record.seats, strict=True)
                if (letter := seat.moves[turn : turn + 1]) in _WORDS
            }
            yield Turn(Board(rules, batch.states.copy(), scene.game, scene.snakes), moves)

    def official(self) -> bytes:
        """The game as `battlesnake play --output` writes it."""
        scene, seats = self._scene(), self.record.seats
        lines = [msgspec.json.encode(scene.game)]
        for turn, batch in enumerate(self._replay()):
            for index, seat in enumerate(seats):
                if 0 < turn <= len(seat.latency):
                    scene.set_latency(index, seat.latency[turn - 1])
            scene.show(batch.states[0])
            lines.append(scene.body(0))
        living = [snake for snake, seat in zip(scene.snakes, seats, strict=True) if not seat.cause]
        winner = living[0] if len(living) == 1 and len(seats) > 1 else None
        verdict = {
            "winnerId": winner.id if winner else "",
            "winnerName": winner.name if winner else "",
            "isDraw": winner is None and len(seats) > 1,
        }
        return b"\n".join([*lines, msgspec.json.encode(verdict), b""])
