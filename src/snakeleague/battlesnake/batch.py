"""Many games of Battlesnake stepped together."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from snakeleague.battlesnake import encoders
from snakeleague.battlesnake.bots import BOTS
from snakeleague.battlesnake.maps import start
from snakeleague.battlesnake.rewards import Pay, turn_reward
from snakeleague.battlesnake.rules import decided, enterable, play_turn, safe_moves
from snakeleague.battlesnake.settings import Rewards, Rules
from snakeleague.battlesnake.state import MOVES, State, alive, sized, survivors
from snakeleague.games import Status, View
from snakeleague.games.protocol import Indices, Moves
from snakeleague.jit import inline, kernel
from snakeleague.jit.records import Array


@inline
def _report(g: State, status: Status, game: int, turn_limit: int) -> None:
    ended = decided(g)
    status.over[game], status.turn[game] = ended or g.turn >= turn_limit, g.turn
    for snake in range(g.snakes):
        status.live[game, snake] = alive(g, snake) and not ended
        status.acting[game, snake] = alive(g, snake) and not status.over[game]
        status.score[game, snake] = g.turn + 1 if alive(g, snake) else g.died[snake]


@kernel
def _reset(states: Array, status: Status, games: Array, seeds: Array, turn_limit: int) -> None:
    for row in range(len(games)):
        start(states[games[row]], seeds[row])
        _report(states[games[row]], status, games[row], turn_limit)


@kernel
def _step(
    states: Array,
    status: Status,
    moves: Array,
    spawn: bool,
    turn_limit: int,
    pay: Pay,
    rewards: Array,
) -> None:
    for game in range(len(states)):
        if status.over[game]:
            continue
        g = states[game]
        before = survivors(g)
        for snake in range(g.snakes):
            rewards[game, snake] = g.length[snake]
        play_turn(g, moves[game], spawn)
        after = survivors(g)
        for snake in range(g.snakes):
            grew = g.length[snake] > rewards[game, snake]
            rewards[game, snake] = turn_reward(pay, g, snake, g.snakes, before, after, grew)
        _report(g, status, game, turn_limit)


@kernel
def _safe_moves(states: Array, game: int, seat: int) -> int:
    return safe_moves(states[game], seat, enterable(states[game]))


def blank_states(rules: Rules, snakes: int, games: int) -> Array:
    """Records with the rules filled in and nothing on the board."""
    states = np.zeros(games, sized(State, rules.width, rules.height))
    states["snakes"], states["width"], states["height"] = snakes, rules.width, rules.height
    states["inside"][:, 1 : rules.height + 1] = (2 << rules.width) - 2
    states["food_chance"] = rules.food_spawn_chance
    for name in ("wrapped", "constrictor", "royale", "snail"):
        states[name] = getattr(rules, name)
    for name in ("minimum_food", "hazard_damage", "shrink_every"):
        states[name] = getattr(rules, name)
    return states


class Simulator:
    """The `Batch` of Battlesnake. Moves are indices into `state.MOVES`, or -1 to go straight on.

    One thread at a time may use it. Its kernels release the GIL, so several run in parallel.
    """

    def __init__(
        self,
        rules: Rules,
        states: Array,
        turn_limit: int = 2**31 - 1,
        rewards: Rewards | None = None,
    ) -> None:
        self.rules, self.states, self.turn_limit = rules, states, turn_limit
        self.status = Status.blank(len(states), int(states["snakes"][0]))
        self._pay = Pay.of(rewards or Rewards())
        self._notes: dict[str, Array] = {}

    def _notes_for(self, encoder: str) -> Array:
        """An encoder's working memory. The bots share that of `features-1`."""
        if encoder not in self._notes:
            self._notes[encoder] = encoders.blank_notes(encoder, self.rules)
        return self._notes[encoder]

    def reset(self, games: Indices, seeds: NDArray[np.uint64]) -> None:
        _reset(self.states, self.status, _plain(games), seeds, self.turn_limit)

    def observe(self, encoder: str, games: Indices, seats: Indices) -> View:
        rows = np.full(self.status.live.shape, -1, np.int32)
        rows[games, seats] = np.arange(len(games))
        layout = encoders.encoding(encoder, self.rules.width, self.rules.height)
        return encoders.encode(layout, self.states, self._notes_for(encoder), rows, len(games))

    def bot_moves(
        self, bot: str, games: Indices, seats: Indices, noise: NDArray[np.float64]
    ) -> NDArray[np.int8]:
        moves = np.empty(len(games), np.int8)
        notes = self._notes_for(encoders.FEATURES)
        BOTS[bot](self.states, notes, _plain(games), _plain(seats), noise, moves)
        return moves

    def safe_moves(self, game: int, seat: int) -> list[int]:
        """Those that lead neither into a wall or a body nor to starvation."""
        safe = _safe_moves(self.states, game, seat) if self.status.live[game, seat] else 0
        return [move for move in range(len(MOVES)) if safe >> move & 1]

    def step(self, moves: Moves, *, spawn: bool = True) -> NDArray[np.float32]:
        rewards = np.zeros(self.status.live.shape, np.float32)
        _step(
            self.states,
            self.status,
            moves.astype(np.int8),
            spawn,
            self.turn_limit,
            self._pay,
            rewards,
        )
        return rewards

    def arrays(self) -> Mapping[str, NDArray[Any]]:
        return {"states": self.states.view(np.uint8)}


def _plain(indices: Indices) -> Indices:
    """One memory layout for index arrays, so that each kernel is compiled once."""
    return np.ascontiguousarray(indices, np.intp)
