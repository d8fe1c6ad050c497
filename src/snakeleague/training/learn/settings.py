"""The `[learn]` and `[search]` tables of a config, and values that change over a run.

The defaults here are those of `snakeleague train`: PPO with an MLP, for four snakes.
`recipes/defaults.toml` lists what other games, algorithms and networks change.
"""

import math
from typing import Annotated, Literal, NamedTuple, Self, get_args

import msgspec

from snakeleague.errors import SnakeleagueError
from snakeleague.system import plugins
from snakeleague.system.text import plural

Amount = Annotated[float, msgspec.Meta(ge=0, le=1e6)]
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
Algorithm = Literal["ppo", "a2c", "reinforce"]

_LONG_RUN = 25_000
"""Iterations from which fine-tuning takes the full learning rate."""


class Elapsed(NamedTuple):
    """How far a run has come."""

    iteration: int
    fraction: float
    """The share of its minutes or iterations that is spent, from 0 to 1."""


class Schedule(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A value that goes from `start` to `end` and stays there."""

    start: Amount
    end: Amount
    shape: Literal["linear", "cosine", "exponential"] = "linear"
    iterations: Annotated[int, msgspec.Meta(ge=1)] | None = None
    """How long it takes; by default the whole run. If exponential, the time to fall by e."""

    def __post_init__(self) -> None:
        if self.shape == "exponential" and self.end > self.start:
            raise SnakeleagueError("an exponential schedule cannot end above its start")

    def at(self, elapsed: Elapsed) -> float:
        time = elapsed.iteration / self.iterations if self.iterations else elapsed.fraction
        if self.shape == "exponential" and self.iterations:
            return max(self.end, self.start * math.exp(-time))
        time = min(time, 1.0)
        if self.shape == "exponential":
            floor = max(self.end, self.start / 1000)
            return max(self.end, math.pow(self.start, 1 - time) * math.pow(floor, time))
        left = 1 - time if self.shape == "linear" else (1 + math.cos(math.pi * time)) / 2
        return self.end + (self.start - self.end) * left


def value_at(setting: float | Schedule, elapsed: Elapsed) -> float:
    return setting.at(elapsed) if isinstance(setting, Schedule) else setting


class Scheduled(NamedTuple):
    """The settings that follow a schedule, at one point of a run."""

    learning_rate: float
    entropy_weight: float
    epsilon: float


class LearnSettings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How the network learns."""

    algorithm: Algorithm = "ppo"
    loss: str | None = None
    """The `module:name` of a `Loss`, in place of the algorithm's."""
    games: Annotated[int, msgspec.Meta(ge=1, le=65_536)] = 512
    """Played side by side."""
    horizon: Annotated[int, msgspec.Meta(ge=0, le=4096)] = 32
    """Turns between updates. With 0, each iteration plays all its games to their end."""
    shards: Annotated[int, msgspec.Meta(ge=1, le=1024)] = 1
    """Groups of games, each played on one thread with its own random numbers. A run has
    one for each core."""
    overlap: bool = True
    """Learn from each rollout while the next is played, so that no core waits."""
    quantised: bool = True
    """Play with 8-bit copies of the networks, many turns in one call, where the game can."""
    minibatch: Annotated[int, msgspec.Meta(ge=0, le=2**20)] = 2048
    """Samples per gradient step. With 0, all of an iteration's."""
    epochs: Annotated[int, msgspec.Meta(ge=1, le=100)] = 1
    keep: Annotated[float, msgspec.Meta(gt=0, le=1)] = 0.4
    """About this share of the samples is learned from, mostly those with large advantages."""
    gamma: Share = 0.999
    gae_lambda: Share = 0.85
    normalize: bool = True
    """Bring each iteration's advantages to mean 0 and deviation 1."""
    clip: Share = 0.5
    """Wider than the usual 0.2, as with `overlap` the ratio spans two updates and not one."""
    value_weight: Amount = 8.0
    outcome_weight: Amount = 0.25
    optimizer: Literal["adam", "muon"] = "muon"
    """Muon is for the hidden dense layers, at ten times the rate. The rest stays with Adam."""
    learning_rate: Amount | Schedule = Schedule(start=2e-3, end=0)
    warmup: Annotated[int, msgspec.Meta(ge=0)] = 0
    """Iterations over which the learning rate rises from 0."""
    max_kl: Amount = 0.0
    """An update stops once the policy is this far from the one that played; 0 for no limit."""
    entropy: Amount | Schedule = Schedule(start=0.08, end=0.012)
    epsilon: Share | Schedule = 0.0
    """The probability of a uniformly random unmasked action."""
    opening: Annotated[int, msgspec.Meta(ge=0, le=1000)] = 0
    """Games begin with up to so many random turns. Few starts are otherwise learned by heart."""
    adam_epsilon: Annotated[float, msgspec.Meta(gt=0, le=1)] = 1e-8
    """Gradients smaller than this move their weights by less than the learning rate."""
    weight_decay: Amount = 0.02
    max_gradient_norm: Amount = 1.0
    """0 turns clipping off."""

    def __post_init__(self) -> None:
        plugins.check_name("loss", self.loss or self.algorithm, get_args(Algorithm))
        if self.algorithm == "reinforce" and self.horizon:
            raise SnakeleagueError("REINFORCE needs whole games: its horizon must be 0")
        if self.shards > self.games:
            raise SnakeleagueError(f"{plural(self.games, 'game')} cannot fill {self.shards} shards")
        if isinstance(self.epsilon, Schedule) and max(self.epsilon.start, self.epsilon.end) > 1:
            raise SnakeleagueError("epsilon is a probability, and cannot be above 1")

    @property
    def has_critic(self) -> bool:
        return self.algorithm != "reinforce"

    def at(self, elapsed: Elapsed) -> Scheduled:
        warmth = min((elapsed.iteration + 1) / (self.warmup + 1), 1.0)
        rate, *others = (
            float(value_at(each, elapsed))
            for each in (self.learning_rate, self.entropy, self.epsilon)
        )
        return Scheduled(warmth * rate, *others)

    def for_fine_tuning(self, iterations: float) -> Self:
        """Adapt these settings to a converged network, which the usual schedules would wreck.

        A high rate unsettles it, and only a long run wins that back.
        """
        start, end = Elapsed(0, 0.0), Elapsed(2**31, 1.0)
        rate = value_at(self.learning_rate, start) * math.sqrt(min(iterations / _LONG_RUN, 1))
        entropy = value_at(self.entropy, end)
        limit = 0.08 if self.overlap else 0.02  # Two updates go four times as far in KL.
        return msgspec.structs.replace(
            self,
            learning_rate=Schedule(start=float(f"{rate:.2g}"), end=0),
            entropy=Schedule(start=entropy, end=entropy),
            epsilon=value_at(self.epsilon, end),
            warmup=self.warmup or 10,
            max_kl=self.max_kl or limit,
        )

    def for_exploiting(self, iterations: float) -> Self:
        """Return these settings for an exploiter. Its fixed opponent allows half the usual rate."""
        return self.for_fine_tuning(max(iterations, _LONG_RUN / 4))


class SearchSettings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The last phase of a run, in which the network learns from its own search."""

    share: Share = 0.0
    """How much of the run's minutes or iterations it takes."""
    simulations: Annotated[int, msgspec.Meta(ge=1, le=10_000)] = 48
    games: Annotated[int, msgspec.Meta(ge=1, le=4096)] = 128
    horizon: Annotated[int, msgspec.Meta(ge=1, le=256)] = 32
    value_lambda: Share = 0.5
    """With 0 the value learns the search's value, and with 1 the outcome."""
    buffer: Annotated[int, msgspec.Meta(ge=1, le=2**20)] = 2**18
    """How many positions are kept."""
    replays: Annotated[float, msgspec.Meta(gt=0, le=64)] = 2.0
    """Positions drawn for each new one."""
    sampling: Literal["uniform", "prioritised"] = "uniform"
    mirror: bool = True
    minibatch: Annotated[int, msgspec.Meta(ge=1, le=2**20)] = 2048
    learning_rate: Amount | Schedule = Schedule(start=3e-4, end=0)
