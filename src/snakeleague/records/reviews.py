"""The folder of `coach`. `reviews` gains a file for each game, so that the work can resume."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, Self

import msgspec

from snakeleague.errors import SnakeleagueError, check_version, located
from snakeleague.records import PLAN_FILE
from snakeleague.records.versioned import read_versioned
from snakeleague.system.files import locked, write_whole

VERSION = 3
"""Version 2 added the kind `bad-answer`, and 3 the snake's name, its luck and its tallies."""
LESSON, LESSON_FORMAT, LESSON_VERSION = "lesson.json", "snakeleague-lesson", 1
REVIEWS, POSITIONS, GAMES, PAGE = "reviews", "positions", "games", "coach.html"

Kind = Literal[
    "dead-end",
    "head-to-head",
    "starved",
    "outgrown",
    "cut-off",
    "cornered",
    "lost-tail",
    "hazard",
    "ground",
    "crash",
    "timeout",
    "bad-answer",
    "other",
]
ANY, ALWAYS = "any", "always"
"""They stand for all kinds together, and for all situations."""


class Tally(msgspec.Struct, array_like=True, frozen=True):
    """The choices of one game in which a rule had a say."""

    cases: int = 0
    broken: int = 0
    champion: int = 0
    """How often the snake broke the rule, and how often the champion would have."""
    gain: float = 0.0
    """The places that following it would have gained."""

    def __add__(self, other: Self) -> Self:
        return type(self)(
            self.cases + other.cases,
            self.broken + other.broken,
            self.champion + other.champion,
            self.gain + other.gain,
        )


Tallies = dict[str, dict[str, Tally]]
"""These are by kind, and then by situation."""


class Estimate(msgspec.Struct, frozen=True):
    value: float
    margin: float | None
    """Half of its 95% interval. One game gives none."""

    @property
    def is_positive(self) -> bool:
        """Say whether all of its interval lies above 0."""
        return self.value > (self.margin or 0)


class Mistake(msgspec.Struct, kw_only=True):
    kind: Kind
    body: dict[str, Any]
    """The request that was answered badly."""
    played: str
    guessed: bool
    """The record does not hold the move, and `played` is inferred."""
    better: str
    acceptable: list[str]
    after_played: float
    after_better: float
    """The share of its rivals that the snake can expect to outlive, if they reply well."""
    line: list[dict[str, str]]
    """The moves that punish it, by turn and snake id. The first turn is its own."""
    end: str
    """How the snake dies in that line, or "" if it lives."""
    testable: bool = True
    """The snake chose the move, and it is wrong by a margin that no deeper search should close."""
    decisive: bool = False
    """The player died of it, and so lost the game or drew it."""

    @property
    def cost(self) -> float:
        return self.after_better - self.after_played

    @property
    def is_slip(self) -> bool:
        return not self.line


class Review(msgspec.Struct, kw_only=True):
    """What the coach found about one player in one game."""

    version: int = VERSION
    death: str
    """The cause, or "" if one of its snakes lived."""
    mistakes: list[Mistake]
    snake: str = ""
    """The player's name. Before version 3, only the bodies of its mistakes have it."""
    unlucky: bool = False
    """A lost guess, or luck with food or hazards, ended its game."""
    tallies: Tallies = {}
    slips: list[Mistake] = []
    """The costliest breach of each rule. These had only a glance, and so have no line."""

    @property
    def names(self) -> set[str]:
        return {self.snake, *(each.body["you"].get("name") for each in self.mistakes)} - {"", None}


class Summary(msgspec.Struct, kw_only=True):
    """What a later review is compared with."""

    format: str = LESSON_FORMAT
    version: int = LESSON_VERSION
    snake: str
    games: int
    gains: dict[Kind, Estimate]
    """The places a game that each kind's remedy would gain."""


class _Versioned(msgspec.Struct):
    version: int


def check_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise SnakeleagueError(f"{folder} is a file, and the coach needs a folder")
    begun = (folder / REVIEWS).is_dir() or (folder / GAMES / PLAN_FILE).is_file()
    if not begun and any(folder.glob("[!.]*")):
        raise SnakeleagueError(f"{folder} holds other files; give the coach a new or empty folder")


def _check_owner(folder: Path, names: Collection[str]) -> None:
    """One snake's tests would fail another for mistakes that it never made."""
    owners = set[str]()
    for path in (folder / REVIEWS).glob("[!.]*.json"):
        owners |= found.names if (found := read_review(folder, path.stem)) else set()
        if not owners.isdisjoint(names):
            return
    if owners:
        raise SnakeleagueError(
            f"{folder} holds the review and tests of {min(owners)!r}; give this snake another --out"
        )


@contextmanager
def opened(folder: Path, names: Collection[str]) -> Iterator[None]:
    """Make the folder if need be, and hold it for this process and a snake with these `names`."""
    check_folder(folder)
    with locked(folder, f"another coach is at work in {folder}"):
        for name in REVIEWS, POSITIONS:
            (folder / name).mkdir(exist_ok=True)
        _check_owner(folder, names)
        yield


def read_review(folder: Path, key: str) -> Review | None:
    if not (path := folder / REVIEWS / f"{key}.json").exists():
        return None
    with located(f"{path} is unusable, and may be deleted", msgspec.DecodeError, UnicodeError):
        text = path.read_bytes()
        check_version("it", msgspec.json.decode(text, type=_Versioned).version, VERSION)
        return msgspec.json.decode(text, type=Review)


def write_review(folder: Path, key: str, review: Review) -> None:
    write_whole(folder / REVIEWS / f"{key}.json", msgspec.json.encode(review))


def read_summary(folder: Path) -> Summary:
    if not (folder / LESSON).is_file():
        raise SnakeleagueError(
            f"{folder} has no {LESSON} to compare with; run `coach` on its games to write one"
        )
    return read_versioned(folder / LESSON, Summary, LESSON_FORMAT, LESSON_VERSION)


def write_summary(folder: Path, summary: Summary) -> None:
    write_whole(folder / LESSON, msgspec.json.encode(summary))
