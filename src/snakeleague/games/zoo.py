"""A PettingZoo environment with discrete actions, parallel or turn-based, as a `Game`.

An environment cannot be saved to a file, so a game's state is its seed and its moves, and it is
restored by playing those again.
"""

import copy
import functools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv, ParallelEnv

from snakeleague.errors import SnakeleagueError
from snakeleague.games.outcomes import OUTCOME, Ledger, Scoring
from snakeleague.games.protocol import (
    MAX_ACTIONS,
    Batch,
    Encoding,
    Game,
    Indices,
    Moves,
    Status,
    View,
    pick_unmasked,
)
from snakeleague.games.trials import shows_chance, shows_everything
from snakeleague.games.variants import variant_of

ENCODER = "flat-1"
"""The flattened observation, each number scaled by its bounds; then the seat, one-hot."""
MAX_STEPS = 5_000
"""A game that has not ended by then is cut short."""
_TRIALS = 24
"""Random games that show how the rewards are to be read."""
_MASK = "action_mask"
_PLAIN = spaces.Box, spaces.Discrete, spaces.MultiBinary, spaces.MultiDiscrete


def _check_flat(space: spaces.Space[Any], agent: object) -> None:
    if isinstance(space, spaces.Dict | spaces.Tuple):
        for part in space.values() if isinstance(space, spaces.Dict) else space:
            _check_flat(part, agent)
    elif not isinstance(space, _PLAIN):
        raise SnakeleagueError(
            f"{agent} observes a {type(space).__name__} space, which is not supported; use Box, "
            "Discrete, MultiBinary or MultiDiscrete, or a Dict or Tuple of them"
        )


def _number(value: Any, what: str, agent: object) -> float:
    """From anything that holds one number, such as an array of shape (1,)."""
    try:
        number = float(np.asarray(value).item())
    except (TypeError, ValueError):
        number = math.nan
    if not abs(number) < 1e30:
        raise SnakeleagueError(f"the {what} of {agent} is {value!r:.60}, not one finite number")
    return number


def _copy_of(env: Any) -> Any:
    """A deep copy, but for the spaces. `EzPickle` would make a new environment of each layer."""
    spaces_of = env.action_space, env.observation_space
    shared = [space_of(agent) for space_of in spaces_of for agent in env.possible_agents]
    memo, layers = {id(space): space for space in shared}, [env]
    for layer in layers:
        memo[id(layer)] = object.__new__(type(layer))
        inner = (part for part in vars(layer).values() if isinstance(part, AECEnv | ParallelEnv))
        layers += [part for part in inner if id(part) not in memo]
    for layer in layers:
        vars(memo[id(layer)]).update(copy.deepcopy(vars(layer), memo))
    return memo[id(env)]


class _Seat:
    """One agent's spaces."""

    def __init__(self, env: Any, agent: object) -> None:
        actions, seen = env.action_space(agent), env.observation_space(agent)
        if not isinstance(actions, spaces.Discrete):
            raise SnakeleagueError(
                f"{agent} acts in a {type(actions).__name__} space, and only Discrete is supported"
            )
        if actions.n > MAX_ACTIONS:
            raise SnakeleagueError(
                f"{agent} has {actions.n:,} actions; the most is {MAX_ACTIONS:,}"
            )
        self.agent, self.actions, self.first_action = agent, int(actions.n), int(actions.start)
        if isinstance(seen, spaces.Dict) and len(seen) > 1:  # a mask alone is all there is to see
            seen = spaces.Dict([(key, part) for key, part in seen.items() if key != _MASK])
        _check_flat(seen, agent)
        flat: Any = spaces.flatten_space(seen)
        bound = np.maximum(abs(flat.low.astype(float)), abs(flat.high.astype(float)))
        self._space, self.scale = seen, 1 / np.where((bound > 1) & (bound < 1e6), bound, 1)

    def read(self, seen: Any, info: Mapping[str, Any], features: Any, allowed: Any) -> None:
        features[: len(self.scale)] = self.scale * np.asarray(spaces.flatten(self._space, seen))
        if not np.isfinite(features).all():
            raise SnakeleagueError(f"{self.agent} observes a number that is not finite")
        mask = (seen if isinstance(seen, Mapping) and _MASK in seen else info).get(_MASK)
        if mask is not None and np.size(mask) != self.actions:
            raise SnakeleagueError(
                f"{self.agent} has {self.actions} actions, and an {_MASK} for {np.size(mask)}"
            )
        allowed[: self.actions] = np.ravel(mask) if mask is not None and np.any(mask) else True


class ZooGame(Game):
    """What the environment's `metadata` does not state is found out in random trial games."""

    encoders: Sequence[str] = (ENCODER,)
    bots: Sequence[str] = ("random",)

    def __init__(self, factory: Callable[[], Any], env: Any, name: str) -> None:
        """`env` is one that the factory has made. `name` stands in if it has none."""
        if not getattr(env, "possible_agents", None):
            raise SnakeleagueError(f"{name} does not list its possible_agents")
        self._stated = getattr(env, "metadata", {})
        self.factory, self._family = factory, str(self._stated.get("name", name))
        self._name = self._family + variant_of(env.unwrapped, factory, name)
        self.agents = [_Seat(env, agent) for agent in env.possible_agents]
        self.seats, self.scoring = len(self.agents), Scoring()
        self.scoring = Scoring.of(self._trials(), self._stated.get("stake"))
        self.stake = self.scoring.stake

    @functools.cached_property
    def has_chance(self) -> bool:  # type: ignore[override]
        stated = self._stated.get("has_chance")
        return shows_chance(self) if stated is None else bool(stated)

    @functools.cached_property
    def perfect_information(self) -> bool:  # type: ignore[override]
        stated = self._stated.get("perfect_information")
        return shows_everything(self) if stated is None else bool(stated)

    @functools.cached_property
    def needs_mixing(self) -> bool:  # type: ignore[override]
        stated = self._stated.get("needs_mixing")
        return bool(self.stake and not self.perfect_information if stated is None else stated)

    def _trials(self) -> list[Ledger]:
        batch, rng = self.batch(_TRIALS), np.random.default_rng(0)
        batch.reset(np.arange(_TRIALS), np.arange(_TRIALS, dtype=np.uint64))
        while not batch.status.over.all():
            moves = np.zeros((_TRIALS, self.seats), int)
            games, seats = batch.status.acting.nonzero()
            moves[games, seats] = batch.bot_moves("random", games, seats, rng.random(len(games)))
            batch.step(moves)
        return list(batch.ledgers.values())

    def encoding(self, encoder: str) -> Encoding:
        if encoder != ENCODER:
            raise SnakeleagueError(f"{self._name} has no encoder {encoder!r}, only {ENCODER}")
        features = max(len(seat.scale) for seat in self.agents) + self.seats
        return Encoding(ENCODER, (features,), max(seat.actions for seat in self.agents))

    def describe(self) -> dict[str, Any]:
        return {"name": self._name, "family": self._family}

    def batch(self, games: int) -> "ZooBatch":
        return ZooBatch(self, games)


class ZooBatch(Batch):
    def __init__(self, game: ZooGame, games: int) -> None:
        self._game, self.status = game, Status.blank(games, game.seats)
        encoding = game.encoding(ENCODER)
        self._features = np.zeros((games, game.seats, *encoding.shape), np.float32)
        self._features[:, :, -game.seats :] = np.eye(game.seats)
        self._allowed = np.zeros((games, game.seats, encoding.actions), np.bool_)
        self._seeds = np.zeros(games, np.uint64)
        self._history = np.zeros((games, MAX_STEPS, game.seats), np.int16)
        self._envs: dict[int, Any] = {}
        self.ledgers: dict[int, Ledger] = {}
        self._held = np.full((2, games), -1, np.int64)
        """The seed and the turn that each environment is at."""

    def _begin(self, game: int) -> None:
        if game not in self._envs:
            self._envs[game] = self._game.factory()
        self._held[:, game] = self._seeds[game] % 2**32, 0
        self.status.live[game], self.status.score[game], self.status.turn[game] = True, 0, 0
        self._features[game, :, : -self._game.seats], self._allowed[game] = 0, False
        self.ledgers[game] = Ledger(self._game.seats)
        self._look(game, *self._envs[game].reset(seed=int(self._held[0, game])) or ({}, {}))

    def _advance(self, game: int) -> list[float]:
        """Play the moves that the history has for this turn, and return the rewards."""
        env, status, agents = self._envs[game], self.status, self._game.agents
        moves = self._history[game, status.turn[game]].tolist()
        row = zip(agents, moves, status.acting[game], strict=True)
        actions = {seat.agent: seat.first_action + move for seat, move, acts in row if acts}
        if isinstance(env, ParallelEnv):
            seen, rewards, terminations, _, infos = env.step(actions)
        else:
            env.step(*actions.values())
            seen, rewards, terminations, infos = {}, env.rewards, env.terminations, dict(env.infos)
        paid = [_number(rewards.get(seat.agent, 0), "reward", seat.agent) for seat in agents]
        ended = [bool(terminations.get(seat.agent)) for seat in agents]
        earned: list[float] = (paid * status.live[game]).tolist()
        ledger = self.ledgers[game]
        for index, seat in enumerate(agents):
            if OUTCOME in (info := infos.get(seat.agent) or {}):
                ledger.stated[index] = _number(info[OUTCOME], OUTCOME, seat.agent)
        status.turn[game] += 1
        self._held[1, game] += 1
        self._look(game, seen, infos, ended)
        over, scoring = bool(status.over[game]), self._game.scoring
        ledger.add(paid, ended, over)
        for index in np.flatnonzero(status.acting[game] & np.isfinite(ledger.ended)).tolist():
            ledger.rejoin(index)
        status.live[game] = np.isinf(ledger.ended) | (scoring.rejoins and not over)
        if over or any(ended):
            status.score[game] = scoring.scores(ledger, over)
        return earned

    def _look(
        self, game: int, seen: dict[Any, Any], infos: dict[Any, Any], ended: Sequence[bool] = ()
    ) -> None:
        """Note who is to move, and what they see. A turn-based game has to be asked for that."""
        env, status, agents = self._envs[game], self.status, self._game.agents
        movers = env.agents
        if ended and all(ended):
            movers = []
        elif not isinstance(env, ParallelEnv):
            while env.agents:
                agent, cut = env.agent_selection, env.truncations[env.agent_selection]
                if not env.terminations[agent]:
                    seen[agent], infos[agent] = env.observe(agent), env.infos.get(agent, {})
                if not (cut or env.terminations[agent]):
                    break
                env.step(None)
            movers = [env.agent_selection] if env.agents else []
        status.over[game] = over = not movers or status.turn[game] == MAX_STEPS
        status.acting[game] = [seat.agent in movers and not over for seat in agents]
        gone = np.logical_or(ended or False, ~status.live[game]) & ~status.acting[game]
        for index, seat in enumerate(agents):
            if seat.agent in seen and not gone[index]:
                into = self._features[game, index], self._allowed[game, index]
                seat.read(seen[seat.agent], infos.get(seat.agent) or {}, *into)
            elif status.acting[game, index]:
                raise SnakeleagueError(f"{seat.agent} has to move, and is given no observation")

    def _catch_up(self) -> None:
        """Replay the games whose arrays were written from outside."""
        status = self.status
        moved = (self._held[0] != self._seeds % 2**32) | (self._held[1] != status.turn)
        for game in np.flatnonzero(moved & status.live.any(1)).tolist():
            turns = status.turn[game]
            self._begin(game)
            while status.turn[game] < turns and not status.over[game]:
                self._advance(game)

    def reset(self, games: Indices, seeds: NDArray[np.uint64]) -> None:
        self._seeds[games] = seeds
        for game in games.tolist():
            self._begin(game)

    def observe(self, encoder: str, games: Indices, seats: Indices) -> View:
        self._catch_up()
        allowed = self._allowed[games, seats]
        allowed[~allowed.any(1), 0] = True  # a seat that has yet to see anything
        moves = np.where(allowed, np.arange(allowed.shape[1]), -1).astype(np.int16)
        return View(self._features[games, seats], moves)

    def bot_moves(
        self, bot: str, games: Indices, seats: Indices, noise: NDArray[np.float64]
    ) -> Moves:
        return pick_unmasked(self.observe(ENCODER, games, seats), noise)

    def step(self, moves: Moves) -> NDArray[np.float32]:
        self._catch_up()
        rewards = np.zeros(moves.shape, np.float32)
        for game in np.flatnonzero(~self.status.over).tolist():
            self._history[game, self.status.turn[game]] = moves[game]
            rewards[game] = self._advance(game)
        return rewards

    def arrays(self) -> Mapping[str, NDArray[Any]]:
        return {"seeds": self._seeds, "history": self._history}

    def _rows(self) -> list[NDArray[Any]]:
        return [self._features, self._allowed, self._seeds, self._held.T, *self.status]

    def position_of(self, game: int) -> Any:
        self._catch_up()
        return self._envs[game], self.ledgers[game], [rows[game].copy() for rows in self._rows()]

    def set_up(self, position: Any) -> None:
        """Go on in a copy of the environment, which is far quicker than playing its moves again."""
        env, ledger, stored = position
        self._envs[0], self.ledgers[0] = _copy_of(env), copy.deepcopy(ledger)
        for rows, row in zip(self._rows(), stored, strict=True):
            rows[0] = row

    def determinize(self, seat: int, rng: np.random.Generator) -> None:
        """Call the environment's `determinize`, which returns what its `reset` would."""
        if hasattr(env := self._envs[0].unwrapped, "determinize"):
            self._look(0, *env.determinize(self._game.agents[seat].agent, rng) or ({}, {}))
        else:
            super().determinize(seat, rng)
