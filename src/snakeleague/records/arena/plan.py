"""Who meets whom, in which seats and on which seed. It all follows from a game's number."""

import functools
import itertools
import math
import uuid
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from snakeleague.battlesnake.api import wire
from snakeleague.battlesnake.api.bodies import Scene, blank_snakes
from snakeleague.battlesnake.engine.settings import Settings
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.errors import SnakeleagueError, check_range
from snakeleague.games import Game, load_game
from snakeleague.jit.random import mix, to_unit
from snakeleague.players.resolver import MAX_ENTRANTS, Identity
from snakeleague.system.text import plural

MAX_GAMES, MAX_LINEUPS = 1_000_000, 100_000
MAX_TURNS, MAX_TIMEOUT = 20_000, 600_000

Keys = NDArray[np.uint64]


class Fixtures(NamedTuple):
    """G games of S seats that are yet to be played."""

    numbers: list[int]
    """[G] counted from 1."""
    seeds: Keys
    """[G] fix the start, the food and the hazards."""
    seating: NDArray[np.int32]
    """[G, S] the player in each seat."""
    keys: Keys
    """[G, S] fix the players' own chance."""

    def noise(self, turn: int) -> NDArray[np.float64]:
        """Return [G, S] numbers in [0, 1). A game's do not depend on the others in its batch."""
        return to_unit(mix(self.keys, turn))


class OtherGame(msgspec.Struct, frozen=True):
    """A game of the user's own."""

    factory: str
    seats: Annotated[int, msgspec.Meta(ge=2, le=1000)]
    turn_limit: int = MAX_TURNS
    opening: Annotated[int, msgspec.Meta(ge=0, le=1000)] | None = None
    """How many steps are played at random, so that games differ. Format 1 had None."""
    stake: Annotated[float, msgspec.Meta(gt=0)] | None = None
    """The game's `stake`, if it has one. Its seats then store their payoffs."""

    @property
    def caption(self) -> str:
        return f"{self.factory}, {plural(self.seats, 'seat')}"


class Plan(msgspec.Struct, frozen=True, kw_only=True, dict=True):
    """All that decides a tournament's games, however many of them are played."""

    players: tuple[Identity, ...]
    game: Settings = Settings()
    other: OtherGame | None = None
    """If there is one, it is played in place of `game`."""
    seed: int = 0
    gauntlet: bool = False
    timeout: int = 500
    """Milliseconds for a move."""

    def __post_init__(self) -> None:
        check_range("the number of players", len(self.players), 1, MAX_ENTRANTS)
        check_range("the seed", self.seed, 0, 2**63 - 1)
        check_range("the timeout in ms", self.timeout, 1, MAX_TIMEOUT)
        check_range("the turn limit", self.game.turn_limit, 1, MAX_TURNS)
        if self.gauntlet and (len(self.players) < 2 or self.played.seats < 2):
            raise SnakeleagueError("a gauntlet needs at least two players and two snakes")
        lineups = math.comb(len(self.players) - self.gauntlet, self.played.seats - self.gauntlet)
        if lineups > MAX_LINEUPS:
            raise SnakeleagueError(
                f"these players make {lineups:,} line-ups, and the limit is {MAX_LINEUPS:,}"
            )

    @property
    def played(self) -> Settings | OtherGame:
        return self.other or self.game

    @property
    def stake(self) -> float | None:
        return self.played.stake

    def playable(self) -> Game:
        return load_game(self.other.factory) if self.other else Battlesnake(self.game)

    @functools.cached_property
    def seatings(self) -> NDArray[np.int32]:
        """Who sits where, as [line-ups, rotations, seats]. Over all rotations it is fair."""
        fixed = (0,) * self.gauntlet  # the challenger takes exactly one seat in every game
        others, free = range(len(fixed), len(self.players)), self.played.seats - len(fixed)
        if len(others) >= free:
            lineups = np.array([fixed + some for some in itertools.combinations(others, free)])
            turned = [np.roll(lineups, turn, axis=1) for turn in range(self.played.seats)]
            return np.stack(turned, axis=1).astype(np.int32)
        # Too few players: they fill the seats in turn, and each has its turn to come first.
        fills = [fixed + tuple(np.resize(np.roll(others, -turn), free)) for turn in others]
        turns = range(self.played.seats if fixed else 1)
        return np.array([[np.roll(fill, turn) for fill in fills for turn in turns]], np.int32)

    @property
    def lineups(self) -> int:
        """How many different sets of players meet. They take turns, game by game."""
        return len(self.seatings)

    @property
    def round(self) -> int:
        """How many games in a row share a seed: every line-up in every rotation."""
        return self.lineups * int(self.seatings.shape[1])

    @property
    def equal_sides(self) -> bool:
        """Whether two players share the seats evenly, so that equals win equally often."""
        return len(self.players) == 2 and not (self.gauntlet and self.played.seats > 2)

    def describe_game(self) -> dict[str, Any]:
        """The game's settings, less the rewards, which only training reads."""
        return {k: v for k, v in msgspec.structs.asdict(self.played).items() if k != "rewards"}

    def game_id(self, number: int, seating: Iterable[int]) -> uuid.UUID:
        """Return a game's id. It is the same in a replay, for snakes that seed chance with it."""
        names = [self.players[player].name for player in seating]
        return uuid.uuid5(uuid.NAMESPACE_OID, repr((self.seed, number, self.game.mode, names)))

    def scene(
        self, number: int, seating: Sequence[int], looks: Mapping[int, wire.Customizations]
    ) -> Scene:
        """Describe a game as its requests do. `looks` holds each player's color, head and tail."""
        game_id, rules = self.game_id(number, seating), self.game.rules
        snakes = blank_snakes(str(uuid.uuid5(game_id, str(seat))) for seat in range(len(seating)))
        for snake, player in zip(snakes, seating, strict=True):
            snake.name = self.players[player].name
            snake.customizations = looks.get(player, snake.customizations)
        return Scene(rules, wire.game_info(rules, str(game_id), self.timeout), snakes)

    def total(self, games: int) -> int:
        """How many games it takes for each line-up to play this many."""
        check_range("the number of games", games, 1, MAX_GAMES)
        if games * self.lineups > MAX_GAMES:
            raise SnakeleagueError(
                f"{games:,} games for each of {plural(self.lineups, 'line-up')} are past the "
                f"limit of {MAX_GAMES:,} in all"
            )
        return games * self.lineups

    def number(self, round_: int, lineup: int, visit: int) -> int:
        """Number a line-up's game in this round. Each visit has another rotation."""
        return round_ * self.round + visit % int(self.seatings.shape[1]) * self.lineups + lineup + 1

    def fixtures(self, numbers: list[int]) -> Fixtures:
        index = np.array(numbers, np.int64) - 1
        visit, lineup = np.divmod(index, self.lineups)
        seating = self.seatings[lineup, (visit + lineup) % self.seatings.shape[1]]
        for_boards, for_players = mix(np.full(2, self.seed, np.uint64), np.arange(1, 3))[:, None]
        seeds = mix(for_boards, index // self.round) >> np.uint64(11)  # 53 bits suit any JSON
        keys = mix(mix(for_players, index)[:, None], np.arange(self.played.seats))
        return Fixtures(numbers, seeds, seating, keys)
