"""The recipe of a run: everything in its config but the game.

The defaults here are those of `snakeleague train`. `recipes/defaults.toml` has the other recipes'.
"""

from typing import Annotated, Literal

import msgspec

from snakeleague.errors import SnakeleagueError
from snakeleague.model import Shape
from snakeleague.system import plugins
from snakeleague.training.league.matchmaking import SCHEMES
from snakeleague.training.learn.settings import Elapsed, LearnSettings, SearchSettings, Share

Games = Annotated[int, msgspec.Meta(ge=2, le=100_000)]


class LeagueSettings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The `[league]` table of a config."""

    matchmaking: str = "mixed"
    """One of the `SCHEMES`, or the `module:name` of a `Matchmaker`."""
    self_play: Share = 0.9
    """The share of games in which the current network takes every seat."""
    bots: Share = 0.0
    """The share of games against the built-in bots. The rest are against the pool."""
    anchor: Annotated[float, msgspec.Meta(ge=0, lt=1)] = 0.0
    """The share of games against the first bot alone. The shares above are of the other games."""
    learner_seats: Annotated[int, msgspec.Meta(ge=1)] = 1
    """How many seats it takes against the pool or the bots, but never all."""
    greedy_opponents: bool = False
    members: Annotated[tuple[str, ...], msgspec.Meta(max_length=64)] = ()
    """Bots and networks that stay in the pool for the whole run."""
    pool_size: Annotated[int, msgspec.Meta(ge=1, le=512)] = 24
    """How many snapshots and exploiters the pool holds. The newest and the best always stay."""
    eviction: Literal["diverse", "oldest"] = "diverse"
    snapshot_every: Annotated[int, msgspec.Meta(ge=0)] = 0
    """In iterations. With 0, snapshots follow the budget, as `schedule.py` says."""
    reset: Share = 0.0
    """After each snapshot, the learner's weights go this far back to untrained ones, or to `init`.

    Its optimiser and its schedules start again, so that each snapshot is one best response.
    """
    rating_games: Games = 256
    """Played by each newcomer: mostly against the nearest levels, and the rest against the pool."""
    gate: Literal["sprt", "threshold"] = "sprt"
    gate_games: Games = 512
    """The threshold gate plays this many; the SPRT at most this many."""
    gate_score: Share = 0.55
    """The threshold gate asks for more than this against the previous snapshot."""
    gate_elo: Annotated[float, msgspec.Meta(gt=0, le=2000)] = 50.0
    """The SPRT tests "no better than the best so far" against "better by this much"."""
    exploiter_every: Annotated[int, msgspec.Meta(ge=0)] = 0
    """In snapshots; 0 for no exploiters."""
    exploiter_iterations: Annotated[int, msgspec.Meta(ge=1)] = 25

    def __post_init__(self) -> None:
        plugins.check_name("matchmaking", self.matchmaking, SCHEMES)
        if self.self_play + self.bots > 1 + 1e-9:
            raise SnakeleagueError(
                f"the shares self_play ({self.self_play:g}) and bots ({self.bots:g}) add up to "
                f"more than 1; set league.self_play to {1 - self.bots:g} or less"
            )


class Budget(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How long to train. One of the two is set."""

    minutes: Annotated[float, msgspec.Meta(gt=0, le=1e7)] | None = None
    iterations: Annotated[int, msgspec.Meta(ge=1, le=10**9)] | None = None

    def __post_init__(self) -> None:
        if (self.minutes is None) == (self.iterations is None):
            raise SnakeleagueError("give either minutes or iterations, not both")

    @property
    def length(self) -> float:
        """The budget in iterations, of which a laptop does about 400 a minute."""
        return self.iterations or 400 * (self.minutes or 0)

    def elapsed(self, iteration: int, seconds: float) -> Elapsed:
        """Say where training stands after this much of it."""
        spent = seconds / 60 / self.minutes if self.minutes else iteration / (self.iterations or 1)
        return Elapsed(iteration, min(spent, 1.0))


class Recipe(Budget, frozen=True, kw_only=True, forbid_unknown_fields=True):
    version: int = 3
    """The version of the config format."""
    seed: Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)] = 0
    init: str | None = None
    """A checkpoint or run folder to start from, in place of an untrained network."""
    encoder: str
    network: Shape = Shape()
    learn: LearnSettings = LearnSettings()
    league: LeagueSettings = LeagueSettings()
    search: SearchSettings = SearchSettings()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.league.reset and self.search.share:
            raise SnakeleagueError("league.reset would undo what search.share learns; set one to 0")
