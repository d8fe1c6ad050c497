"""The JSON bodies of the Battlesnake API.

Unknown fields are ignored, and those that are missing or null take their defaults. So does a field
that no move depends on, if it is of another type than the official engine sends.
"""

import contextlib
import functools
import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Self

import msgspec

from snakeleague.battlesnake.engine.settings import Rules
from snakeleague.errors import SnakeleagueError, located

HIDDEN = -1, -1
"""Stands for a run of segments that fog hides. In a record it is cell 0, which is never in view."""
_DEFAULTS = Rules()
_rules = functools.lru_cache(256, typed=True)(Rules)
_LONGEST_NAME = 64
"""The longest name of a ruleset or map. Caches keep these, and no known one is nearly so long."""


class Point(msgspec.Struct, gc=False):
    x: int
    y: int


class Food(Point, gc=False):
    spawn_turn: int | msgspec.UnsetType = msgspec.UNSET
    """It is given only under fog."""


class Customizations(msgspec.Struct):
    color: str | tuple[int, int, int] | None = "#888888"
    """Under fog it is red, green and blue."""
    head: str | None = "default"
    tail: str | None = "default"


class SnakeBody(msgspec.Struct, kw_only=True):
    id: str
    name: str | None = ""
    latency: str | float | None = "0"
    health: int | None
    body: list[Point | None]
    """Under fog, a rival's health is 0 or null, and each hidden run is one null, or (-1, -1)."""
    head: Point | None = None
    length: int | None = None
    shout: str | None = ""
    squad: str | None = ""
    customizations: Customizations | None = msgspec.field(default_factory=Customizations)
    elimination: Any = msgspec.UNSET
    elimination_event: Any = msgspec.UNSET
    """The simulator hisss marks a dead snake with the first, and the Blackout kit with this."""

    @property
    def milliseconds(self) -> float:
        """The latency of its last answer, or 0 if none is given."""
        try:
            return max(0.0, float(self.latency or 0))
        except ValueError:
            return 0.0


def points_of(points: Sequence[Point | None] | None) -> list[tuple[int, int]]:
    return [HIDDEN if point is None else (point.x, point.y) for point in points or ()]


def head_of(snake: SnakeBody) -> tuple[int, int]:
    return points_of(snake.body[:1])[0]


class Royale(msgspec.Struct, rename="camel"):
    shrink_every_n_turns: int = _DEFAULTS.shrink_every


class Squad(msgspec.Struct, rename="camel"):
    """Obsolete, but the official engine sends it and strict clients require it."""

    allow_body_collisions: bool = False
    shared_elimination: bool = False
    shared_health: bool = False
    shared_length: bool = False


class RulesetSettings(msgspec.Struct, rename="camel"):
    food_spawn_chance: int = _DEFAULTS.food_spawn_chance
    minimum_food: int = _DEFAULTS.minimum_food
    hazard_damage_per_turn: int = _DEFAULTS.hazard_damage
    hazard_map: str | None = ""
    hazard_map_author: str | None = ""
    royale: Royale | None = msgspec.field(default_factory=Royale)
    squad: Squad | None = msgspec.field(default_factory=Squad)
    view_radius: int | msgspec.UnsetType | None = msgspec.UNSET


class Ruleset(msgspec.Struct):
    name: str = _DEFAULTS.ruleset
    version: str | None = "cli"
    settings: RulesetSettings | None = None


class GameInfo(msgspec.Struct):
    id: str = ""
    ruleset: Ruleset = msgspec.field(default_factory=Ruleset)
    map: str | None = _DEFAULTS.map
    timeout: Annotated[int, msgspec.Meta(ge=0, le=2**31)] = 500
    source: str | None = ""


if TYPE_CHECKING:
    _Snakes = list[SnakeBody]
else:  # Go writes an empty list as null.
    _Snakes = list[SnakeBody] | None


class BoardBody(msgspec.Struct):
    height: int
    width: int
    snakes: _Snakes
    food: list[Food] | None = None
    hazards: list[Point] | None = None

    def __post_init__(self) -> None:
        """Leave out the snakes that are marked as dead, as the official engine would have."""
        listed = self.snakes or []
        self.snakes = [each for each in listed if not (each.elimination or each.elimination_event)]


class Request(msgspec.Struct, kw_only=True):
    """The body of /start, /move and /end."""

    game: GameInfo = msgspec.field(default_factory=GameInfo)
    turn: int = 0
    board: BoardBody
    you: SnakeBody | None = None

    def asked(self) -> SnakeBody:
        """Return the snake `you`, which a request for a move must have."""
        if self.you is None:
            raise SnakeleagueError("not a Battlesnake request: `you` is missing")
        return self.you

    @property
    def key(self) -> int:
        """What tells one snake in one game from all others: a hash, so that ids take no memory."""
        return hash((self.game.id, self.you and self.you.id))

    def with_snakes(self, snakes: Iterable[SnakeBody]) -> Self:
        board = msgspec.structs.replace(self.board, snakes=list(snakes))
        return msgspec.structs.replace(self, board=board)

    def with_you(self) -> Self:
        """Return the request with `you` on the board, where a snake that is asked must be."""
        you, snakes = self.asked(), self.board.snakes
        if any(snake.id == you.id for snake in snakes):
            return self
        you = msgspec.structs.replace(you, elimination=None, elimination_event=None)
        return self.with_snakes([*snakes, you])

    @property
    def rules(self) -> Rules:
        settings = self.game.ruleset.settings or RulesetSettings()
        return _rules(
            ruleset=self.game.ruleset.name[:_LONGEST_NAME],
            map=(self.game.map or _DEFAULTS.map)[:_LONGEST_NAME],
            width=self.board.width,
            height=self.board.height,
            food_spawn_chance=settings.food_spawn_chance,
            minimum_food=settings.minimum_food,
            hazard_damage=settings.hazard_damage_per_turn,
            shrink_every=(settings.royale or Royale()).shrink_every_n_turns,
            view_radius=settings.view_radius or 0,
        )


def game_info(rules: Rules, game_id: str, timeout: int = 500) -> GameInfo:
    """The `game` object that the official engine sends under these rules."""
    settings = RulesetSettings(
        rules.food_spawn_chance,
        rules.minimum_food,
        rules.hazard_damage,
        royale=Royale(rules.shrink_every),
        view_radius=rules.view_radius or msgspec.UNSET,
    )
    return GameInfo(game_id, Ruleset(rules.ruleset, settings=settings), rules.map, timeout)


_PARTS: dict[str, type[msgspec.Struct]] = {
    "game": GameInfo,
    "ruleset": Ruleset,
    "settings": RulesetSettings,
    "royale": Royale,
    "board": BoardBody,
    "you": SnakeBody,
    "customizations": Customizations,
}
"""These fields hold objects with fields of their own."""
_INCIDENTAL: dict[type[msgspec.Struct], set[str]] = {
    GameInfo: {"source"},
    Food: {"spawn_turn"},
    Ruleset: {"version"},
    RulesetSettings: {"hazard_map", "hazard_map_author", "squad"},
    SnakeBody: set(SnakeBody.__struct_fields__) - {"id", "health", "body"},
    Customizations: set(Customizations.__struct_fields__),
}
"""A move can be made without these fields."""
_fields = functools.cache(msgspec.structs.fields)


def _fits(value: object, kind: Any) -> bool:
    """Say whether a value has this type, and can be written as JSON again."""
    try:
        msgspec.json.encode(msgspec.convert(value, kind))
    except (msgspec.MsgspecError, TypeError, UnicodeError):
        return False
    return True


def _is_marked_dead(snake: object) -> bool:
    marks = "elimination", "elimination_event"
    return isinstance(snake, dict) and any(map(snake.get, marks))


def _mended(given: Any, kind: type[msgspec.Struct]) -> Any:
    """Return a decoded object without its nulls, its odd incidental fields and its dead snakes."""
    if not isinstance(given, dict):
        return given
    kept = {}
    for field in _fields(kind):
        value = given.get(field.encode_name)
        if field.name in _PARTS:
            value = _mended(value, _PARTS[field.name])
        elif field.name == "snakes" and isinstance(value, list):
            value = [_mended(each, SnakeBody) for each in value if not _is_marked_dead(each)]
        elif field.name == "food" and isinstance(value, list):
            value = [_mended(each, Food) for each in value]
        odd = field.name in _INCIDENTAL.get(kind, ()) and not _fits(value, field.type)
        if field.encode_name in given and (field.required or not (value is None or odd)):
            kept[field.encode_name] = value
    return kept


def parse_request(body: bytes | dict[str, Any]) -> Request:
    """Read a request from its JSON text or from the decoded object."""
    with located("not a Battlesnake request", msgspec.DecodeError, ValueError, RecursionError):
        with contextlib.suppress(msgspec.DecodeError, UnicodeError):  # Most need no mending.
            if isinstance(body, bytes):
                return msgspec.json.decode(body, type=Request)
            return msgspec.convert(body, Request)
        given = json.loads(body.decode(errors="replace")) if isinstance(body, bytes) else body
        request = msgspec.convert(_mended(given, Request), Request)
        msgspec.json.encode(request)  # Python reads half a surrogate pair, which nothing can write.
        return request
