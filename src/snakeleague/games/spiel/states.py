"""Games that are played in OpenSpiel's own states. Each is saved as its seed and its moves."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyspiel
from numpy.typing import NDArray

from snakeleague.errors import SnakeleagueError
from snakeleague.games.protocol import Batch, Indices, Moves, Status, View, pick_unmasked
from snakeleague.games.spiel.rules import Kind, SpielRules, chance_draw

MAX_STEPS = 5_000
"""A game that has not ended by then is scored as it stands."""


class StateBatch(Batch):
    def __init__(self, rules: SpielRules, games: int, unit: float) -> None:
        self._rules, self._unit, self.status = rules, unit, Status.blank(games, rules.seats)
        self._seeds = np.zeros(games, np.uint64)
        self._history = np.zeros((games, MAX_STEPS, rules.seats), np.int16)
        self._states: dict[int, Any] = {}
        self._held = np.zeros((games, 3), np.uint64)
        """The seed and the turn that each state is at, and how many chance events it has had."""

    def _settle(self, game: int, turn: int, draws: int) -> None:
        """Play out any chance events, and note where the game then stands."""
        state, status, seed = self._states[game], self.status, int(self._seeds[game])
        while state.is_chance_node():
            outcomes, odds = zip(*state.chance_outcomes(), strict=True)
            drawn = np.cumsum(odds[:-1]).searchsorted(chance_draw(seed, draws), "right")
            state.apply_action(outcomes[drawn])
            draws += 1
        movers = self._rules.movers(state) if turn < MAX_STEPS else []
        status.acting[game] = [seat in movers for seat in range(self._rules.seats)]
        status.over[game], status.live[game] = not movers, bool(movers)
        status.score[game], status.turn[game] = state.returns(), turn
        self._held[game] = seed, turn, draws

    def _begin(self, game: int) -> None:
        self._states[game] = self._rules.game.new_initial_state()
        self._settle(game, 0, 0)

    def _advance(self, game: int) -> None:
        _, turn, draws = self._held[game].tolist()
        self._rules.play(self._states[game], self._history[game, turn].tolist())
        self._settle(game, turn + 1, draws)

    def _state(self, game: int) -> Any:
        """A game's state, which is played again if its arrays were written from outside."""
        seed, turn = int(self._seeds[game]), int(self.status.turn[game])
        if game not in self._states or self._held[game, :2].tolist() != [seed, turn]:
            self._begin(game)
            for _ in range(turn):
                self._advance(game)
        return self._states[game]

    def reset(self, games: Indices, seeds: NDArray[np.uint64]) -> None:
        self._seeds[games] = seeds
        for game in games.tolist():
            self._begin(game)

    def _moves(self, games: Indices, seats: Indices) -> Moves:
        moves = np.full((len(games), self._rules.encoding.actions), -1, np.int16)
        for row, game, seat in zip(moves, games.tolist(), seats.tolist(), strict=True):
            legal = self._state(game).legal_actions(seat) or [0]  # A seat that waits has none.
            row[legal] = legal
        return moves

    def observe(self, encoder: str, games: Indices, seats: Indices) -> View:
        features = np.zeros((len(games), *self._rules.encoding.shape), np.float32)
        for row, game, seat in zip(features, games.tolist(), seats.tolist(), strict=True):
            row[:] = self._rules.features(self._state(game), seat)
        return View(features, self._moves(games, seats))

    def bot_moves(
        self, bot: str, games: Indices, seats: Indices, noise: NDArray[np.float64]
    ) -> Moves:
        return pick_unmasked(View(np.empty(0), self._moves(games, seats)), noise)

    def step(self, moves: Moves) -> NDArray[np.float32]:
        before = self.status.score.copy()
        for game in np.flatnonzero(~self.status.over).tolist():
            self._state(game)
            self._history[game, self.status.turn[game]] = moves[game]
            self._advance(game)
        return (self.status.score - before) / np.float32(self._unit)

    def arrays(self) -> Mapping[str, NDArray[Any]]:
        return {"seeds": self._seeds, "history": self._history}

    def knowledge(self, game: int, seat: int) -> str | None:
        return self._rules.knowledge(self._state(game), seat)

    def spiel_state(self, game: int) -> Any:
        """Return a copy of a game's whole state."""
        return self._state(game).clone()

    def position_of(self, game: int) -> Any:
        return self._state(game), self._held[game].tolist()

    def set_up(self, position: Any) -> None:
        state, (self._seeds[0], turn, draws) = position
        self._states[0] = state.clone()
        self._settle(0, turn, draws)

    def determinize(self, seat: int, rng: np.random.Generator) -> None:
        """Draw a new seed for the chance to come, and have OpenSpiel draw what is hidden."""
        state, rules = self._state(0), self._rules
        if rules.game.get_type().information == Kind.Information.IMPERFECT_INFORMATION:
            try:
                self._states[0] = drawn = state.resample_from_infostate(seat, rng.random)
            except pyspiel.SpielError:
                drawn = None
            if not (drawn and self._look_alike(state, drawn, seat)):
                raise SnakeleagueError(
                    "OpenSpiel cannot draw anew what a seat has not seen in this game "
                    "(resample_from_infostate), and a search must not peek"
                )
        self._seeds[0] = rng.integers(2**64, dtype=np.uint64)
        self._settle(0, int(self.status.turn[0]), 0)

    def _look_alike(self, one: Any, other: Any, seat: int) -> bool:
        return one.legal_actions(seat) == other.legal_actions(seat) and np.array_equal(
            self._rules.features(one, seat), self._rules.features(other, seat)
        )
