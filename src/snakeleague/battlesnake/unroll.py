"""A whole rollout in one kernel, with 8-bit networks: Battlesnake's `Unroller`.

Each game is played through all the turns before the next one begins. Its record then stays in the
cache, and the processor learns the branches of its floods.
"""

import functools
import itertools
from collections.abc import Mapping
from typing import NamedTuple, Self, cast

import numpy as np
from numpy.typing import NDArray

from snakeleague.battlesnake.encoders import COMPILED, CompiledEncoder
from snakeleague.battlesnake.engine.batch import Simulator, blank_states, reset_games, step_games
from snakeleague.battlesnake.engine.rewards import RewardTable
from snakeleague.battlesnake.engine.territory import ACTIONS
from snakeleague.battlesnake.fog.batch import Fog, FoggedSimulator
from snakeleague.games import Batch, Status
from snakeleague.jit import inline, kernel
from snakeleague.jit.calls import address_of, call_at
from snakeleague.jit.records import Array
from snakeleague.model.dense import aligned
from snakeleague.model.quantised import Activations, QuantisedStack, evaluate
from snakeleague.players import Agent, Policy
from snakeleague.players.moves import pick_actions
from snakeleague.players.turns import Chance, Decisions, History
from snakeleague.workers.threads import at_once


class _Players(NamedTuple):
    """Several networks, one after another. The watched player has the lowest number."""

    stacks: QuantisedStack
    starts: Array
    """[players + 1, 3] where each one's weights, floats and widths begin."""
    epsilon: Array
    """[players] as for `pick_actions`."""
    places: Array
    """[number - watched] a player's row in those two, or -1 if it has none."""
    watched: int

    @classmethod
    def of(cls, policies: Mapping[int, Policy], highest: int) -> Self:
        watched = min(policies)
        places = np.full(highest - watched + 1, -1, np.intp)
        places[np.array([*policies]) - watched] = np.arange(len(policies))
        stacks = [policy.network.quantised for policy in policies.values()]
        joined = [aligned(*parts) for parts in zip(*stacks, strict=True)]
        starts = np.cumsum([[0, 0, 0], *([*map(len, stack)] for stack in stacks)], 0)
        epsilon = np.array([-1 if p.greedy else p.epsilon for p in policies.values()], np.float64)
        for array in *joined, starts, epsilon, places:
            array.flags.writeable = False  # So they reach a Ray worker, which has the same kernel.
        return cls(QuantisedStack(*joined), starts, epsilon, places, watched)


class _Kernels(NamedTuple):
    """The addresses of those that play a turn when Python calls them one by one."""

    reset: int
    encode: int
    pick: int
    step: int
    remember: int = 0
    encode_guesses: int = 0
    """These two are 0 without fog."""


_KNOWN: dict[tuple[CompiledEncoder, np.dtype[np.void], type], _Kernels] = {}


class _Scratch(NamedTuple):
    """One thread's share of the games, and its working memory."""

    start: int
    stop: int
    ends: Array
    """[T] the end of its decisions in each turn. They begin at the row `start` times S."""
    work: Activations
    notes: Array
    rows: Array
    """[1, S] each seat's row among the turn's decisions, or -1."""
    epsilon: Array
    noise: Array
    """[N] for each of those rows."""
    moves: Array
    """[1, S]"""
    first: Array
    """The one index 0."""
    guess: Array
    own_row: Array
    """Both are as for `encode_guesses`."""

    @classmethod
    def new(
        cls, batch: Simulator, encoder: CompiledEncoder, made: Decisions, start: int, stop: int
    ) -> Self:
        (turns, rows), seats = made.slots.shape, batch.positions.snakes
        return cls(
            start=start,
            stop=stop,
            ends=np.full(turns, start * seats, np.intp),
            work=Activations.new(),
            notes=encoder.blank_notes(batch.rules.width, batch.rules.height),
            rows=np.empty((1, seats), np.int32),
            epsilon=np.empty(rows),
            noise=np.empty(rows),
            moves=np.empty((1, seats), np.int8),
            first=np.zeros(1, np.intp),
            guess=blank_states(batch.rules, seats, 1),
            own_row=np.empty((1, seats), np.int32),
        )


@inline
def _assign_rows(
    acting: Array, seating: Array, watched: int, rows: Array, ends: Array, turn: int
) -> int:
    """Give each acting seat a row, and return the end of those rows.

    The watched player's come first. The others are not counted, so the next game writes over them.
    """
    for seat in range(len(seating)):
        rows[0, seat] = ends[turn] if acting[seat] and seating[seat] == watched else -1
        ends[turn] += rows[0, seat] >= 0
    stop = int(ends[turn])
    for seat in range(len(seating)):
        if acting[seat] and seating[seat] != watched:
            rows[0, seat] = stop
            stop += 1
    return stop


@inline
def _stack(players: _Players, place: int) -> QuantisedStack:
    (weights, floats, widths), starts = players.stacks, players.starts
    own_widths = widths[starts[place, 2] : starts[place + 1, 2]]
    return QuantisedStack(weights[starts[place, 0] :], floats[starts[place, 1] :], own_widths)


@kernel
def _unroll(
    kernels: _Kernels,
    players: _Players,
    states: Array,
    status: Status,
    turn_limit: int,
    table: RewardTable,
    payoffs: Array,
    fog: Fog,
    seating: Array,
    playing: Array,
    chance: Chance,
    made: Decisions,
    history: History,
    scratch: _Scratch,
) -> None:
    seats, rows = seating.shape[1], scratch.rows
    for game in range(scratch.start, scratch.stop):
        one = slice(game, game + 1)
        state, (acting, live, score, over, age) = states[one], status
        own = Status(acting[one], live[one], score[one], over[one], age[one])
        memories = fog.memories[one]
        looking = state, fog.logs[one], memories
        for turn in range(len(made.counts)):
            if not playing[game]:
                for seat in range(seats):
                    seating[game, seat] = chance.deals[turn, game, seat]
                seed = chance.seeds[turn][one]
                call_at(kernels.reset, (state, own, scratch.first, seed, turn_limit))
                if kernels.remember:
                    call_at(kernels.remember, looking)

            start, features, moves = scratch.ends[turn], made.features[turn], made.moves[turn]
            opening = age[game] < chance.openings[game]
            watched = players.watched - opening  # No player has a lower number.
            stop = _assign_rows(acting[game], seating[game], watched, rows, scratch.ends, turn)
            for row in range(start, stop):
                for index in range(features.shape[1]):
                    features[row, index] = 0
            seen = scratch.notes, rows, features, moves
            if kernels.encode_guesses:
                known = kernels.encode, state, memories, scratch.guess, scratch.own_row
                call_at(kernels.encode_guesses, (*known, *seen))
            else:
                call_at(kernels.encode, (state, *seen))

            outputs, action = made.outputs[turn], made.action[turn]
            for seat in range(seats):
                row = rows[0, seat]
                if row >= 0:
                    place = players.places[seating[game, seat] - players.watched]
                    evaluate(_stack(players, place), features[row], scratch.work)
                    for index in range(outputs.shape[1]):
                        outputs[row, index] = scratch.work.outputs[index]
                    made.slots[turn, row] = game * seats + seat
                    scratch.epsilon[row] = 1.0 if opening else players.epsilon[place]
                    scratch.noise[row] = chance.noise[turn, game, seat]
            new = slice(start, stop)
            given = outputs[new], moves[new], scratch.epsilon[new], scratch.noise[new]
            call_at(kernels.pick, (*given, action[new], made.log_probability[turn][new]))

            for seat in range(seats):
                row = rows[0, seat]
                scratch.moves[0, seat] = moves[row, action[row]] if row >= 0 else 0
            pay = table, payoffs, history.rewards[turn][one]
            call_at(kernels.step, (state, own, scratch.moves, True, turn_limit, *pay))
            if kernels.remember:
                call_at(kernels.remember, looking)

            playing[game], history.turn[turn, game] = False, age[game]
            for seat in range(seats):
                history.seating[turn, game, seat] = seating[game, seat]
                history.acted[turn, game, seat] = rows[0, seat] >= 0
                history.live[turn, game, seat] = live[game, seat]
                history.score[turn, game, seat] = score[game, seat]
                playing[game] |= live[game, seat] and seating[game, seat] == players.watched


def _kernels_for(
    batch: Simulator, encoder: CompiledEncoder, made: Decisions, scratch: _Scratch
) -> _Kernels:
    """Find the kernels for arguments of the types that `_unroll` gives them. That is slow."""
    if (key := (encoder, batch.states.dtype, type(batch))) not in _KNOWN:
        games, limit = (batch.states, batch.status), batch.turn_limit
        seeds, pay = np.zeros(1, np.uint64), (batch.table, batch.payoffs, np.zeros((1, 1), "f4"))
        seen = scratch.notes, scratch.rows, made.features[0], made.moves[0]
        given = made.outputs[0], made.moves[0], scratch.epsilon, scratch.noise
        kernels = _Kernels(
            reset=address_of(reset_games, (*games, scratch.first, seeds, limit)),
            encode=address_of(encoder.kernel, (batch.states, *seen)),
            pick=address_of(pick_actions, (*given, made.action[0], made.log_probability[0])),
            step=address_of(step_games, (*games, scratch.moves, True, limit, *pay)),
        )
        if isinstance(batch, FoggedSimulator):
            looking, guessing, _ = (address_of(*call) for call in batch.fog_calls())
            kernels = kernels._replace(remember=looking, encode_guesses=guessing)
        _KNOWN[key] = kernels
    return _KNOWN[key]


def _count_in(made: Decisions, first: int, ends: Array) -> None:
    """Move one thread's decisions up to those that are counted already, and count them too."""
    if first:
        for turn, (count, end) in enumerate(zip(made.counts.tolist(), ends.tolist(), strict=True)):
            for column in made[1:]:
                column[turn, count : count + end - first] = column[turn, first:end]
    made.counts[:] += ends - first


class CompiledUnroller:
    """It moves for the MLPs that do not search, and that share the watched one's encoder."""

    def __init__(self, policies: Mapping[int, Policy], highest: int) -> None:
        self._players = _Players.of(policies, highest)
        watched = policies[min(policies)].network
        self._encoder, self._outputs = watched.encoding.name, ACTIONS + watched.shape.estimates

    @classmethod
    def of(cls, agents: Mapping[int, Agent]) -> Self | None:
        """Make one, if it can move for the watched player. That has the lowest number."""
        watched = cast(Policy, agents[min(agents)])
        policies = {
            number: agent
            for number, agent in agents.items()
            if isinstance(agent, Policy)
            and not (agent.planner or agent.network.trunk)
            and agent.network.encoding == watched.network.encoding
        }
        usable = min(agents) in policies and watched.network.encoding.name in COMPILED
        return cls(policies, max(agents)) if usable else None

    def can_play(self, batch: Batch, players: NDArray[np.int32], turns: int) -> bool:
        oldest = int(batch.status.turn.max(initial=0, where=~batch.status.over))
        in_time = oldest + turns < cast(Simulator, batch).turn_limit
        return in_time and bool(self._players.places[players - self._players.watched].min() >= 0)

    def play(
        self,
        batch: Batch,
        seating: NDArray[np.int32],
        playing: NDArray[np.bool_],
        chance: Chance,
        threads: int,
    ) -> tuple[Decisions, History]:
        simulator, encoder = cast(Simulator, batch), COMPILED[self._encoder]
        shape, rows = chance.noise.shape, (len(chance.noise), seating.size)
        made = Decisions(
            counts=np.zeros(rows[0], np.intp),
            slots=np.empty(rows, np.intp),
            features=np.empty((*rows, encoder.features.itemsize), np.int8),
            moves=np.empty((*rows, ACTIONS), np.int8),
            action=np.empty(rows, np.int16),
            log_probability=np.empty(rows, np.float32),
            outputs=np.zeros((*rows, self._outputs), np.float32),
        )
        history = History(
            seating=np.empty(shape, np.int32),
            acted=np.empty(shape, np.bool_),
            rewards=np.empty(shape, np.float32),
            live=np.empty(shape, np.bool_),
            score=np.empty(shape, np.float32),
            turn=np.empty(shape[:2], np.int32),
        )
        bounds = [len(seating) * part // threads for part in range(threads + 1)]
        shares = [
            _Scratch.new(simulator, encoder, made, *each) for each in itertools.pairwise(bounds)
        ]
        kernels = _kernels_for(simulator, encoder, made, shares[0])
        games = simulator.states, batch.status, simulator.turn_limit
        fogged = isinstance(batch, FoggedSimulator)
        fog = cast(FoggedSimulator, batch).fog if fogged else Fog.blank(simulator.rules, 0, 0)
        rules = simulator.table, simulator.payoffs, fog
        terms = kernels, self._players, *games, *rules, seating, playing, chance, made, history
        at_once([functools.partial(_unroll, *terms, share) for share in shares])
        for share in shares:
            _count_in(made, share.start * shape[2], share.ends)
        return made, history
