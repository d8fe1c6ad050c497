"""Which game is played: the modes, the rules they stand for, and what training rewards."""

from typing import Annotated, Any, Literal, NamedTuple, Self

import msgspec

from snakeleague.errors import SnakeleagueError, check_range, located
from snakeleague.system.text import plural


class Mode(NamedTuple):
    ruleset: str
    map: str
    snakes: int


MODES = {
    "standard": Mode("standard", "standard", 4),
    "duel": Mode("standard", "standard", 2),
    "royale": Mode("royale", "royale", 4),
    "constrictor": Mode("constrictor", "standard", 4),
    "wrapped": Mode("wrapped", "standard", 4),
    "wrapped-constrictor": Mode("wrapped_constrictor", "standard", 4),
    "snail": Mode("standard", "snail_mode", 4),
    "solo": Mode("solo", "standard", 1),
}
_OFFICIAL_SPELLINGS = {"wrapped_constrictor": "wrapped-constrictor", "snail_mode": "snail"}

MIN_SIZE, MAX_SIZE, MAX_SNAKES = 3, 25, 8
MAX_SETTING = 1_000_000
_Amount = Annotated[float, msgspec.Meta(ge=-MAX_SETTING, le=MAX_SETTING)]


def mode_name(mode: str) -> str:
    """The key of a mode in MODES. The official engine's spellings are understood too."""
    name = _OFFICIAL_SPELLINGS.get(mode.replace("-", "_"), mode)
    if name not in MODES:
        raise SnakeleagueError(f"unknown mode {mode!r}; there are {', '.join(MODES)}")
    return name


class Rules(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Everything about a game that is fixed before it starts, with the official defaults."""

    ruleset: str = "standard"
    map: str = "standard"
    width: int = 11
    height: int = 11
    food_spawn_chance: int = 15
    minimum_food: int = 1
    hazard_damage: int = 14
    shrink_every: int = 25

    def __post_init__(self) -> None:
        check_range("the board's width", self.width, MIN_SIZE, MAX_SIZE)
        check_range("the board's height", self.height, MIN_SIZE, MAX_SIZE)
        check_range("hazard_damage", self.hazard_damage, -MAX_SETTING, MAX_SETTING)
        for name in ("food_spawn_chance", "minimum_food", "shrink_every"):
            check_range(name, getattr(self, name), 0, MAX_SETTING)

    @property
    def longest(self) -> int:
        """No snake can have more segments."""
        return self.width * self.height + 3

    @property
    def wrapped(self) -> bool:
        return self.ruleset in ("wrapped", "wrapped_constrictor")

    @property
    def constrictor(self) -> bool:
        return self.ruleset in ("constrictor", "wrapped_constrictor")

    @property
    def royale(self) -> bool:
        return "royale" in (self.ruleset, self.map)

    @property
    def snail(self) -> bool:
        return self.map == "snail_mode"


class Rewards(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What training pays a snake."""

    win: _Amount = 1.0
    loss: _Amount = -1.0
    """For dying first, and for any death in a duel or alone."""
    second: _Amount = -0.5
    """For dying last but one among three or more. Places between are interpolated."""
    draw: _Amount | Literal["mean"] = -0.7
    """For dying together with all that were left, unless that place is worth more.

    Other snakes that die on one turn get the worst of their places. With "mean", any that do get
    the mean of their places, as on the ladder.
    """
    food: _Amount = 0.0
    survival: _Amount = 0.0
    """For each turn lived through."""
    extra: str | msgspec.UnsetType = msgspec.UNSET
    """The `module:name` of a `Reward`, which is paid on top of these."""

    def __post_init__(self) -> None:
        if self.extra is not msgspec.UNSET and ":" not in self.extra:
            raise SnakeleagueError(f"extra is your own module:name, not {self.extra!r}")


class Settings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A game as users choose it: the `[game]` table of a config."""

    mode: str = "standard"
    size: int = 11
    height: int | None = None
    """For a board that is not square; `size` is then its width."""
    snakes: int | None = None
    """By default the mode's own number."""
    food_spawn_chance: int = 15
    minimum_food: int = 1
    hazard_damage: int = 14
    shrink_every: int = 25
    turn_limit: Annotated[int, msgspec.Meta(ge=1, le=MAX_SETTING)] = 2000
    rewards: Rewards = Rewards()

    def __post_init__(self) -> None:
        rules = self.rules
        check_range("the number of snakes", self.seats, 1, MAX_SNAKES)
        if rules.ruleset == "solo" and self.seats != 1:
            raise SnakeleagueError(f"solo is for one snake, not {self.seats}")
        centre_is_even = ((rules.width - 1) // 2 + (rules.height - 1) // 2) % 2 == 0
        starts = (rules.width * rules.height + 1) // 2 - centre_is_even
        if self.seats > starts:
            raise SnakeleagueError(
                f"a {rules.width}x{rules.height} board has starts for {plural(starts, 'snake')}, "
                f"not {self.seats}"
            )

    @property
    def seats(self) -> int:
        return MODES[mode_name(self.mode)].snakes if self.snakes is None else self.snakes

    @property
    def rules(self) -> Rules:
        mode = MODES[mode_name(self.mode)]
        return Rules(
            ruleset=mode.ruleset,
            map=mode.map,
            width=self.size,
            height=self.size if self.height is None else self.height,
            food_spawn_chance=self.food_spawn_chance,
            minimum_food=self.minimum_food,
            hazard_damage=self.hazard_damage,
            shrink_every=self.shrink_every,
        )

    @property
    def caption(self) -> str:
        snakes = plural(self.seats, "snake")
        return f"{mode_name(self.mode)}, {self.size}x{self.rules.height}, {snakes}"

    def resolved(self) -> Self:
        """The same game with nothing left to a default or an alternative spelling."""
        return msgspec.structs.replace(
            self, mode=mode_name(self.mode), snakes=self.seats, height=self.rules.height
        )

    def for_matches(self, turn_limit: int) -> Self:
        """The same game where only places count, so that no reward of the user's is needed."""
        return msgspec.structs.replace(self, turn_limit=turn_limit, rewards=Rewards())

    def shortest(self) -> Self:
        """The same game, with `snakes` and `height` left out if the mode and size imply them."""
        game = self.resolved()
        snakes = None if game.snakes == MODES[game.mode].snakes else game.snakes
        height = None if game.height == game.size else game.height
        return msgspec.structs.replace(game, snakes=snakes, height=height)

    @classmethod
    def of_checkpoint(cls, game: dict[str, Any]) -> Self:
        """The game that a checkpoint says it was trained on."""
        if game.get("name") != "battlesnake":
            raise SnakeleagueError(f"the model plays {game.get('name')!r}, not Battlesnake")
        with located("the model's game is damaged", msgspec.ValidationError):
            return msgspec.convert(game.get("settings"), cls)
