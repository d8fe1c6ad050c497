"""Many games of Battlesnake stepped together."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from snakeleague.battlesnake import encoders
from snakeleague.battlesnake.bots import BOTS
from snakeleague.battlesnake.encoders.features import Notes
from snakeleague.battlesnake.engine.maps import start
from snakeleague.battlesnake.engine.positions import Positions, copied, plain
from snakeleague.battlesnake.engine.rewards import RewardTable, extra_rewards, turn_reward
from snakeleague.battlesnake.engine.rules import decided, play_turn
from snakeleague.battlesnake.engine.settings import Rewards, Rules
from snakeleague.battlesnake.engine.state import State, alive, sized, survivors
from snakeleague.games import Batch, Indices, Moves, Status, View
from snakeleague.jit import inline, kernel
from snakeleague.jit.ahead import Call
from snakeleague.jit.records import Array
from snakeleague.system.plugins import Plugin


@inline
def _last_turn(g: State, snake: int) -> int:
    return int(g.turn + 1 if alive(g, snake) else g.died[snake])


@inline
def _report(g: State, status: Status, game: int, turn_limit: int) -> None:
    ended = decided(g)
    status.over[game], status.turn[game] = ended or g.turn >= turn_limit, g.turn
    for snake in range(g.snakes):
        status.live[game, snake] = alive(g, snake) and not ended
        status.acting[game, snake] = alive(g, snake) and not status.over[game]
        status.score[game, snake] = _last_turn(g, snake)


@inline
def _pay_places(g: State, scores: Array, payoffs: Array) -> None:
    """Snakes that are level, the living among them, share the mean payoff of their places."""
    for snake in range(g.snakes):
        ahead = level = 0
        for other in range(g.snakes):
            ahead += _last_turn(g, other) > _last_turn(g, snake)
            level += _last_turn(g, other) == _last_turn(g, snake)
        scores[snake] = 0
        for place in range(ahead, ahead + level):
            scores[snake] += payoffs[place] / level


@kernel
def reset_games(states: Array, status: Status, games: Array, seeds: Array, turn_limit: int) -> None:
    for row in range(len(games)):
        start(states[games[row]], seeds[row])
        _report(states[games[row]], status, games[row], turn_limit)


@kernel
def step_games(
    states: Array,
    status: Status,
    moves: Array,
    spawn: bool,
    turn_limit: int,
    table: RewardTable,
    payoffs: Array,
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
            rewards[game, snake] = turn_reward(table, g, snake, before, after, grew)
        _report(g, status, game, turn_limit)
        if len(payoffs):
            _pay_places(g, status.score[game], payoffs)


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


class Simulator(Batch):
    """The `Batch` of Battlesnake. Moves are indices into `state.MOVES`, or -1 to go straight on.

    One thread at a time may use it. Its kernels release the GIL, so several run in parallel.
    """

    def __init__(
        self,
        rules: Rules,
        states: Array,
        turn_limit: int = 2**31 - 1,
        rewards: RewardTable | None = None,
        extra: Plugin | None = None,
        spawn: bool = True,
        payoffs: Sequence[float] = (),
    ) -> None:
        """`extra` is the user's `Reward`. Without `spawn`, no random food is added.

        With `payoffs`, a seat's score is that of its place, and not how long it lived.
        """
        if type(self) is Simulator:  # It would show each seat everything.
            rules.refuse_fog("this")
        self.rules, self.states, self.turn_limit = rules, states, turn_limit
        self.positions = Positions(rules, states)
        self.status = Status.blank(len(states), self.positions.snakes)
        self.table = rewards or RewardTable.of(Rewards(), self.positions.snakes)
        self._extra, self._spawn, self.payoffs = extra, spawn, np.array(payoffs, np.float64)

    def resumed(self) -> Self:
        """Set every game going from the position in its record, and return the batch."""
        self.status.over[:], self.status.turn[:] = False, self.states["turn"]
        self.status.live[:] = self.status.acting[:] = self.positions.alive
        return self

    def reset(self, games: Indices, seeds: NDArray[np.uint64]) -> None:
        reset_games(self.states, self.status, plain(games), seeds, self.turn_limit)

    def observe(self, encoder: str, games: Indices, seats: Indices) -> View:
        values, moves = encoders.encoder_named(encoder).encode(self.positions, games, seats)
        return View(values.reshape(len(games), math.prod(values.shape[1:])), moves)

    def bot_moves(
        self, bot: str, games: Indices, seats: Indices, noise: NDArray[np.float64]
    ) -> NDArray[np.int8]:
        moves = np.empty(len(games), np.int8)
        notes = self.positions.notes(Notes)
        BOTS[bot](self.states, notes, plain(games), plain(seats), noise, moves)
        return moves

    def known_to(self, game: int, seat: int) -> "Simulator":
        """Return a batch of one game: this one, as far as the seat knows it. Do not step it."""
        if len(self.states) == 1:
            return self
        return Simulator(self.rules, self.states[game : game + 1]).resumed()

    def safe_moves(self, game: int, seat: int) -> list[int]:
        """List the moves that lead neither into a wall or a body nor to starvation."""
        safe = self.positions.safe(np.array([game]), np.array([seat]))[0]
        return np.flatnonzero(safe & self.status.live[game, seat]).tolist()

    def step(self, moves: Moves) -> NDArray[np.float32]:
        rewards, moved = np.zeros(self.status.live.shape, np.float32), self.status.acting.copy()
        before = Positions(self.rules, copied(self.states)) if self._extra else self.positions
        rules = self._spawn, self.turn_limit, self.table, self.payoffs
        step_games(self.states, self.status, moves.astype(np.int8), *rules, rewards)
        if self._extra:
            rewards += extra_rewards(self._extra, before, self.positions, moved)
        return rewards

    def sample_calls(self) -> dict[str, Call]:
        """Give a call of each kernel that resets, steps or moves a bot, to compile it ahead."""
        games, moves, rows = (self.states, self.status), np.zeros((1, 1), np.int8), np.zeros(1, int)
        asked = self.states, self.positions.notes(Notes), rows, rows, np.zeros(1), moves[0]
        pay = self.table, self.payoffs
        return {
            "reset": (reset_games, (*games, rows, np.zeros(1, np.uint64), 1)),
            "step": (step_games, (*games, moves, True, 1, *pay, moves.astype(np.float32))),
            **{name: (bot, asked) for name, bot in BOTS.items()},
        }

    def arrays(self) -> Mapping[str, NDArray[Any]]:
        return {"states": self.states.view(np.uint8)}
