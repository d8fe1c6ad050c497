"""Which game is played: the modes, the rules they stand for, and what training rewards."""

from typing import Annotated, Any, Literal, NamedTuple, Self

import msgspec

from snakeleague.errors import SnakeleagueError, check_range, located
from snakeleague.system.text import plural


class Mode(NamedTuple):
    ruleset: str
    map: str
    snakes: int
    size: int = 11
    view_radius: int = 0
    points: tuple[int, ...] = ()
    """What the first places earn, where the others earn nothing. Without it, every place counts."""


MODES = {
    "standard": Mode("standard", "standard", 4),
    "duel": Mode("standard", "standard", 2),
    "royale": Mode("royale", "royale", 4),
    "constrictor": Mode("constrictor", "standard", 4),
    "wrapped": Mode("wrapped", "standard", 4),
    "wrapped-constrictor": Mode("wrapped_constrictor", "standard", 4),
    "snail": Mode("standard", "snail_mode", 4),
    "solo": Mode("solo", "standard", 1),
    "blackout": Mode("standard", "standard", 4, size=15, view_radius=5, points=(2, 1)),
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
    view_radius: int = 0
    """A snake sees only the cells within so many moves of its head. With 0 there is no fog."""

    def __post_init__(self) -> None:
        check_range("the board's width", self.width, MIN_SIZE, MAX_SIZE)
        check_range("the board's height", self.height, MIN_SIZE, MAX_SIZE)
        check_range("hazard_damage", self.hazard_damage, -MAX_SETTING, MAX_SETTING)
        for name in ("food_spawn_chance", "minimum_food", "shrink_every", "view_radius"):
            check_range(name, getattr(self, name), 0, MAX_SETTING)

    def refuse_fog(self, what: str) -> None:
        """Fail if there is fog, because `what` needs the whole board."""
        if self.view_radius:
            raise SnakeleagueError(f"{what} needs the whole board, and this game has fog")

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
    third: _Amount | msgspec.UnsetType = msgspec.UNSET
    """For third place among four or more, if that is not to be interpolated."""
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
    size: int | None = None
    """By default the mode's own, as for `snakes` and `view_radius`."""
    height: int | None = None
    """For a board that is not square; `size` is then its width."""
    snakes: int | None = None
    view_radius: int | None = None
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
    def _mode(self) -> Mode:
        return MODES[mode_name(self.mode)]

    @property
    def seats(self) -> int:
        return self._mode.snakes if self.snakes is None else self.snakes

    @property
    def rules(self) -> Rules:
        mode = self._mode
        size = mode.size if self.size is None else self.size
        return Rules(
            ruleset=mode.ruleset,
            map=mode.map,
            width=size,
            height=size if self.height is None else self.height,
            food_spawn_chance=self.food_spawn_chance,
            minimum_food=self.minimum_food,
            hazard_damage=self.hazard_damage,
            shrink_every=self.shrink_every,
            view_radius=mode.view_radius if self.view_radius is None else self.view_radius,
        )

    @property
    def payoffs(self) -> tuple[float, ...]:
        """What each place earns above the mean, or nothing if that falls evenly with the place."""
        points = self._mode.points
        if not points or self.seats <= len(points) + 1:
            return ()
        unpaid = [0] * (self.seats - len(points))
        return tuple(each - sum(points) / self.seats for each in (*points, *unpaid))

    @property
    def place_rewards(self) -> dict[str, float]:
        """The payoff of three snakes or more as `Rewards`, from 1 for a win to -1 for a loss."""
        if not self.payoffs:
            return {"second": (self.seats - 3) / (self.seats - 1)}
        first, second, third, *_, last = self.payoffs
        own = {"second": second, "third": third}
        return {name: 2 * (paid - last) / (first - last) - 1 for name, paid in own.items()}

    @property
    def stake(self) -> float | None:
        """As in `Game`."""
        return max(self.payoffs, default=None)

    @property
    def caption(self) -> str:
        rules, snakes = self.rules, plural(self.seats, "snake")
        fog = f", view radius {rules.view_radius}" if rules.view_radius else ""
        return f"{mode_name(self.mode)}, {rules.width}x{rules.height}, {snakes}{fog}"

    def resolved(self) -> Self:
        """The same game with nothing left to a default or an alternative spelling."""
        rules = self.rules
        radius = rules.view_radius if rules.view_radius or self._mode.view_radius else None
        board = {"size": rules.width, "height": rules.height, "view_radius": radius}
        return msgspec.structs.replace(self, mode=mode_name(self.mode), snakes=self.seats, **board)

    def for_matches(self, turn_limit: int) -> Self:
        """The same game where only places count, so that no reward of the user's is needed."""
        return msgspec.structs.replace(self, turn_limit=turn_limit, rewards=Rewards())

    def shortest(self) -> Self:
        """The same game, without the `snakes`, `height` and `view_radius` that the rest implies."""
        game, mode = self.resolved(), self._mode
        implied = {"snakes": mode.snakes, "height": game.size, "view_radius": mode.view_radius}
        needless = [name for name, value in implied.items() if getattr(game, name) == value]
        return msgspec.structs.replace(game, **dict.fromkeys(needless))

    @classmethod
    def of_checkpoint(cls, game: dict[str, Any]) -> Self:
        """The game that a checkpoint says it was trained on."""
        if game.get("name") != "battlesnake":
            raise SnakeleagueError(f"the model plays {game.get('name')!r}, not Battlesnake")
        with located("the model's game is damaged", msgspec.ValidationError):
            return msgspec.convert(game.get("settings"), cls)
