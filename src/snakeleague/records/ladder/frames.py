"""A game as the live site's engine tells it: a description, and a frame for each turn."""

from dataclasses import dataclass, field
from typing import Annotated, Any

import msgspec

from snakeleague.battlesnake.api import wire
from snakeleague.errors import SnakeleagueError, check_range
from snakeleague.ratings.results import MAX_SEATS
from snakeleague.records.official import places_by

SITE_TURNS = 5000
"""The site stops a game that lasts so long."""


class FramePoint(msgspec.Struct, rename="pascal", gc=False):
    x: int = 0
    y: int = 0


def wire_points(points: list[FramePoint] | None) -> list[wire.Point]:
    return [wire.Point(point.x, point.y) for point in points or ()]


class FrameSnake(msgspec.Struct, rename="pascal", kw_only=True):
    """The dead stay listed, with the head that killed them."""

    id: str = msgspec.field(name="ID")
    name: str | None = ""
    author: str | None = ""
    body: Annotated[list[FramePoint], msgspec.Meta(min_length=1)]
    health: int = 0
    death: dict[str, Any] | None = None
    color: str | None = None
    shout: str | None = ""
    latency: str | float | None = ""
    """The milliseconds for the move that led to this frame."""
    error: str | None = ""
    """What was wrong with that answer."""

    def on_wire(self, timeout: int) -> wire.SnakeBody:
        return wire.SnakeBody(
            id=self.id,
            name=self.name,
            latency=str(timeout if self.latency == "timeout" else self.latency or 0),
            health=self.health,
            body=[*wire_points(self.body)],
            shout=self.shout,
            customizations=wire.Customizations(self.color or wire.Customizations().color),
        )


class Frame(msgspec.Struct, rename="pascal", kw_only=True):
    turn: Annotated[int, msgspec.Meta(ge=0)] = 0
    snakes: Annotated[list[FrameSnake], msgspec.Meta(min_length=1)]
    food: list[FramePoint] | None = None
    hazards: list[FramePoint] | None = None

    @property
    def ids(self) -> set[str]:
        return {snake.id for snake in self.snakes}

    @property
    def living(self) -> list[FrameSnake]:
        return [snake for snake in self.snakes if snake.death is None]

    @property
    def heads(self) -> frozenset[tuple[int, str | None, int, int]]:
        return frozenset((self.turn, s.name, s.body[0].x, s.body[0].y) for s in self.living)


class Description(msgspec.Struct, rename="pascal", kw_only=True):
    """The `Game` object. Not every release of the engine states the rules in it."""

    id: str = msgspec.field(name="ID", default="")
    status: str = ""
    width: int
    height: int
    ruleset_name: str | None = None
    map: str | None = None
    ruleset: dict[str, Any] | None = None
    snake_timeout: Annotated[int, msgspec.Meta(ge=0, le=2**31)] | None = None
    max_turns: int | None = None


@dataclass
class LadderLog:
    """All that a file holds of one game."""

    description: Description | None = None
    frames: list[Frame] = field(default_factory=list)

    @property
    def id(self) -> str:
        """Return the game's id, or else its snakes' ids, which are new in each game too."""
        return (self.description and self.description.id) or " ".join(sorted(self.frames[0].ids))

    @property
    def ended(self) -> bool:
        """Tell whether the frames reach the game's end. At the turn limit the survivors tie."""
        last, limit = self.frames[-1], self.description and self.description.max_turns
        return len(last.living) <= (len(last.snakes) > 1) or last.turn >= (limit or SITE_TURNS)

    @property
    def places(self) -> dict[str, int]:
        """Return each snake's place by its id. Those that die together tie."""
        return places_by({s.id: frame.turn for frame in self.frames for s in frame.living})

    def settle(self) -> None:
        """Leave one frame for each turn from 0, in order. Pages may overlap, or be shuffled."""
        by_turn: dict[int, Frame] = {}
        for frame in self.frames:
            if by_turn.setdefault(frame.turn, frame).heads != frame.heads:
                raise SnakeleagueError(f"there are two different frames for turn {frame.turn}")
        if not by_turn:
            raise SnakeleagueError("the game has no frames; `snakeleague pull` saves them all")
        self.frames = [by_turn[turn] for turn in sorted(by_turn)]
        check_range("the number of snakes", len(self.frames[0].snakes), 1, MAX_SEATS)
        ids = living = self.frames[0].ids
        for turn, frame in enumerate(self.frames):
            if frame.turn != turn:
                raise SnakeleagueError(
                    f"the frames of turns {turn} to {frame.turn - 1} are missing; "
                    "`snakeleague pull` saves them all"
                )
            if frame.ids != ids or len(frame.snakes) != len(ids):
                raise SnakeleagueError(f"turn {turn}: every snake must be listed once, dead or not")
            before, living = living, {snake.id for snake in frame.living}
            if living - before or (not turn and living != ids):
                raise SnakeleagueError(f"turn {turn}: a snake was dead before it played")
