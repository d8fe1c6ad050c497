"""An arena's game, played again from its record."""

from collections.abc import Iterator
from dataclasses import dataclass

import msgspec
import numpy as np

from snakeleague.battlesnake.api.board import Board
from snakeleague.battlesnake.api.bodies import Scene
from snakeleague.battlesnake.engine.batch import Simulator
from snakeleague.battlesnake.engine.settings import Rules
from snakeleague.battlesnake.engine.state import CAUSES, MOVES
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.errors import SnakeleagueError
from snakeleague.records.arena.games import LETTERS, Record
from snakeleague.records.arena.plan import Plan
from snakeleague.records.official import Verdict
from snakeleague.records.recorded import AT_LIMIT, Remarks, Turn

_WORDS = dict(zip(LETTERS, MOVES, strict=True))


@dataclass(frozen=True)
class ArenaGame:
    """A game that the simulator replays from its seed and moves."""

    plan: Plan
    record: Record
    source: str
    """Where it is from, for messages."""

    def _scene(self) -> Scene:
        return self.plan.scene(self.record.number, [s.player for s in self.record.seats], {})

    @property
    def rules(self) -> Rules:
        return self.plan.game.rules

    @property
    def names(self) -> dict[str, str]:
        return {snake.id: snake.name or "" for snake in self._scene().snakes}

    @property
    def remarks(self) -> Remarks:
        remarks = Remarks(stop=AT_LIMIT)
        for snake, seat in zip(self.names, self.record.seats, strict=True):
            remarks.faults[snake] = seat.faults or {}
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
        scene = self._scene()
        for turn, batch in enumerate(self._replay()):
            moves = {
                snake.id: _WORDS[letter]
                for snake, seat in zip(scene.snakes, self.record.seats, strict=True)
                if (letter := seat.moves[turn : turn + 1]) in _WORDS
            }
            yield Turn(Board.of(batch, 0, scene.game, scene.snakes), moves)

    def official(self) -> bytes:
        """Return the game as `battlesnake play --output` writes it."""
        self.rules.refuse_fog("the official engine's format")
        scene, seats = self._scene(), self.record.seats
        lines = [msgspec.json.encode(scene.game)]
        for turn, batch in enumerate(self._replay()):
            for index, seat in enumerate(seats):
                if 0 < turn <= len(seat.latency):
                    scene.set_latency(index, seat.latency[turn - 1])
            scene.show(batch)
            lines.append(scene.body(0))
        living = [snake for snake, seat in zip(scene.snakes, seats, strict=True) if not seat.cause]
        winner = living[0] if len(living) == 1 and len(seats) > 1 else None
        verdict = Verdict(is_draw=winner is None and len(seats) > 1)
        if winner:
            verdict.winner_id, verdict.winner_name = winner.id, winner.name or ""
        return b"\n".join([*lines, msgspec.json.encode(verdict), b""])
