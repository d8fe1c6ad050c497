"""What many games teach: their mistakes by kind, and a test for each."""

import hashlib
import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from snakeleague.coach.position import OF_HEALTH
from snakeleague.coach.review import review
from snakeleague.coach.sources import Material, Say, Sourced, snakes_of
from snakeleague.coach.story import Story
from snakeleague.errors import located
from snakeleague.records import reviews
from snakeleague.records.positions import Answer, write_problem
from snakeleague.records.reviews import Kind, Mistake, Review
from snakeleague.workers import THREADS

SIMULATIONS = 300
_GAMES_PER_CORE = 8
_GRADES = {"easy": 2, "medium": 8}
"""The most turns until the wrong move kills. Any other position is hard."""


class Example(NamedTuple):
    mistake: Mistake
    path: Path
    number: int
    """Its game's file or folder, and its number there."""


class Topic(NamedTuple):
    kind: Kind
    games: int
    """That it lost."""
    examples: list[Example]
    """Those that lost a game first, and then the costliest."""


def _digest(content: object) -> str:
    return hashlib.sha256(msgspec.json.encode(content, order="sorted")).hexdigest()[:16]


def problem_name(mistake: Mistake) -> str | None:
    """Of its test's file, if it has one."""
    return f"{mistake.kind}-{_digest(mistake.body)[:8]}.json" if mistake.testable else None


def _answer(mistake: Mistake) -> Answer:
    grades = (grade for grade, most in _GRADES.items() if mistake.end and len(mistake.line) <= most)
    return Answer(acceptable=mistake.acceptable, kind=mistake.kind, grade=next(grades, "hard"))


def _blamed(found: Review) -> Kind | None:
    """A snake may eat too little without any one wrong move."""
    decisive = (mistake.kind for mistake in found.mistakes if mistake.decisive)
    if found.death in OF_HEALTH:
        return next(decisive, "starved")
    return next(decisive, "outgrown" if found.outgrown else None)


@dataclass(frozen=True)
class Lesson:
    snake: str
    games: int
    deaths: Counter[str]
    topics: list[Topic]
    """The one that lost most games first."""

    @property
    def unexplained(self) -> int:
        """Games lost by a guess, or little by little."""
        return self.deaths.total() - sum(topic.games for topic in self.topics)

    def document(self) -> dict[str, Any]:
        tests = {problem_name(each.mistake) for topic in self.topics for each in topic.examples}
        return {
            "snake": self.snake,
            "games": self.games,
            "lost": self.deaths.total(),
            "unexplained": self.unexplained,
            "deaths": dict(self.deaths.most_common()),
            "kinds": [
                {"kind": kind, "games": games, "mistakes": len(examples)}
                for kind, games, examples in self.topics
            ],
            "positions": len(tests - {None}),
        }


def _topics(found: list[Review], examples: list[Example]) -> list[Topic]:
    examples = sorted(examples, key=lambda each: (not each.mistake.decisive, -each.mistake.cost))
    blamed = Counter(filter(None, map(_blamed, found)))
    topics = [
        Topic(kind, blamed[kind], [each for each in examples if each.mistake.kind == kind])
        for kind in sorted({*blamed, *(each.mistake.kind for each in examples)})
    ]
    return sorted(topics, key=lambda topic: (-topic.games, -len(topic.examples)))


def _reviewed(source: Sourced, name: str | None, simulations: int, out: Path) -> tuple[str, Review]:
    """With a key that tells the game from all others. A stored review is not made again."""
    with located(source.path):
        story, snakes = Story.of(source.game), snakes_of(source.game, name)
    start = story.positions[0].board
    course = [(each.moves, each.lapses) for each in story.positions]
    key = _digest([start.to_request(start.entrants[0].id), course, snakes, simulations])
    return key, reviews.read_review(out, key) or review(story, snakes, simulations)


def _reviews(
    material: Material, out: Path, simulations: int
) -> Iterator[tuple[Sourced, tuple[str, Review]]]:
    games = iter(material)
    while batch := list(itertools.islice(games, _GAMES_PER_CORE * THREADS.cores)):
        results = THREADS.map(lambda each: _reviewed(each, material.name, simulations, out), batch)
        yield from zip(batch, results, strict=True)


def lesson_from(material: Material, out: Path, say: Say, simulations: int = SIMULATIONS) -> Lesson:
    """Review the games, and keep that work and the tests in `out`. A copy of a game is skipped."""
    found, examples, name = dict[str, Review](), list[Example](), ""
    with reviews.opened(out):
        for (game, path, number), (key, result) in _reviews(material, out, simulations):
            if key in found:
                continue
            found[key], name = result, game.names[snakes_of(game, material.name)[0]]
            for mistake in result.mistakes:
                examples.append(Example(mistake, path, number))
                if file := problem_name(mistake):
                    write_problem(out / reviews.POSITIONS / file, mistake.body, _answer(mistake))
            reviews.write_review(out, key, result)
            say(f"reviewed {len(found):,} of {material.total:,} games; {len(examples):,} mistakes")
    deaths = Counter(each.death for each in found.values() if each.death)
    return Lesson(name, len(found), deaths, _topics([*found.values()], examples))
