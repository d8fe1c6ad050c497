"""Many games under fog, in which each seat is shown only its own guess."""

import functools
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from snakeleague.battlesnake.encoders import COMPILED, CompiledEncoder, rows_of
from snakeleague.battlesnake.engine.batch import Simulator, blank_states
from snakeleague.battlesnake.engine.positions import copied, plain
from snakeleague.battlesnake.engine.settings import Rules
from snakeleague.battlesnake.engine.state import sized
from snakeleague.battlesnake.fog.doubts import encode_guesses
from snakeleague.battlesnake.fog.guess import guess_all
from snakeleague.battlesnake.fog.memory import remember
from snakeleague.battlesnake.fog.recollection import NEVER, FoodLog, Recollection
from snakeleague.games import Indices, Moves, View
from snakeleague.jit.ahead import Call
from snakeleague.jit.calls import address_of
from snakeleague.jit.records import Array


class Fog(NamedTuple):
    """All that fog adds to the records of G games with S seats."""

    logs: Array
    """[G] of `FoodLog`."""
    memories: Array
    """[G, S] of `Recollection`."""

    @classmethod
    def blank(cls, rules: Rules, snakes: int, games: int) -> Self:
        board = rules.width, rules.height
        memories = np.zeros((games, snakes), sized(Recollection, *board))
        memories["radius"], memories["turn"] = rules.view_radius, NEVER
        return cls(np.zeros(games, sized(FoodLog, *board)), memories)

    def copy(self, games: slice = slice(None)) -> Self:
        return type(self)(copied(self.logs[games]), copied(self.memories[games]))


@functools.cache
def _address(encoder: CompiledEncoder, record: np.dtype[np.void]) -> int:
    table = np.zeros((1, 1), np.int8)
    arrays = np.zeros(1, record), np.zeros(1, np.uint8), table.astype(np.int32), table, table
    return address_of(encoder.kernel, arrays)


class FoggedSimulator(Simulator):
    """Its `states` and `positions` are the truth, which only the rules and the rewards read."""

    def __init__(
        self, rules: Rules, states: Array, *args: Any, fog: Fog | None = None, **options: Any
    ) -> None:
        """Without `fog`, the seats remember nothing until their games are reset."""
        super().__init__(rules, states, *args, **options)
        self.fog = fog or Fog.blank(rules, self.positions.snakes, len(states))

    def look(self) -> None:
        """Bring every seat's memory up to date."""
        remember(self.states, *self.fog)

    def reset(self, games: Indices, seeds: NDArray[np.uint64]) -> None:
        super().reset(games, seeds)
        self.look()

    def step(self, moves: Moves) -> NDArray[np.float32]:
        rewards = super().step(moves)
        self.look()
        return rewards

    def _guesses(self, games: Indices, seats: Indices) -> Simulator:
        """Return a batch without fog, whose game n is the guess of row n's seat."""
        guesses = blank_states(self.rules, self.positions.snakes, max(len(games), 1))
        guess_all(self.states, self.fog.memories, plain(games), plain(seats), guesses)
        return Simulator(msgspec.structs.replace(self.rules, view_radius=0), guesses).resumed()

    def known_to(self, game: int, seat: int) -> Simulator:
        return self._guesses(np.array([game]), np.array([seat]))

    @functools.cached_property
    def _scratch(self) -> tuple[Array, Array]:
        """The working memory of `encode_guesses`."""
        seats = self.positions.snakes
        return blank_states(self.rules, seats, 1), np.zeros((1, seats), np.int32)

    def observe(self, encoder: str, games: Indices, seats: Indices) -> View:
        if not (compiled := COMPILED.get(encoder)):
            return self._guesses(games, seats).observe(encoder, np.arange(len(games)), seats)
        view, notes = compiled.blank_view(len(games)), self.positions.notes(compiled.notes)
        known = self.states, self.fog.memories, *self._scratch, notes.view(np.uint8)
        rows = rows_of(self.positions, games, seats)
        encode_guesses(_address(compiled, self.states.dtype), *known, rows, *view)
        return view

    def bot_moves(
        self, bot: str, games: Indices, seats: Indices, noise: NDArray[np.float64]
    ) -> NDArray[np.int8]:
        return self._guesses(games, seats).bot_moves(bot, np.arange(len(games)), seats, noise)

    def fog_calls(self) -> list[Call]:
        """Give a call of each kernel that fog adds, to compile it ahead."""
        rows, table = np.zeros(1, np.intp), np.zeros((1, 1), np.int8)
        known, (guess, own_row) = (self.states, self.fog.memories), self._scratch
        outputs = np.zeros(1, np.uint8), own_row, table, table
        return [
            (remember, (self.states, *self.fog)),
            (encode_guesses, (0, *known, guess, own_row, *outputs)),
            (guess_all, (*known, rows, rows, guess)),
        ]

    def arrays(self) -> Mapping[str, NDArray[Any]]:
        fog = {name: array.view(np.uint8) for name, array in self.fog._asdict().items()}
        return {**super().arrays(), **fog}
