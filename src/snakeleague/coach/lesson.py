"""What many games teach: which remedies gain most, with examples and tests."""

import functools
import hashlib
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, get_args

import msgspec

from snakeleague.battlesnake.champions import CHAMPION
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.coach.finish import Ending, Finish
from snakeleague.coach.habits import Habit, costs_by_situation, where_it_gathers
from snakeleague.coach.lines import sequel
from snakeleague.coach.review import review
from snakeleague.coach.sources import Material, Say, snakes_of
from snakeleague.coach.story import Story
from snakeleague.errors import located
from snakeleague.players import resolve_player
from snakeleague.records import reviews
from snakeleague.records.archive import Sourced
from snakeleague.records.positions import Answer, write_problem
from snakeleague.records.reviews import ALWAYS, Kind, LessonSummary, Mistake, Review
from snakeleague.system.text import plural
from snakeleague.workers import THREADS

SIMULATIONS = 300
_GAMES_PER_CORE = 8
_GRADES = {"easy": 2, "medium": 8}
"""The most turns until the wrong move kills. Any other position is hard."""


MAX_EXAMPLES, _SLIPS = 12, 3
"""So many of each kind are shown."""
_SLOW_LOSS = 0.25
"""A habit explains a game if it cost so many places there."""
_LUCK = "luck"


class Example(NamedTuple):
    mistake: Mistake
    real: Story
    """What happened from that turn on."""
    path: Path
    number: int
    """Its game's file or folder, and its number there."""
    ending: Ending


class Toll(NamedTuple):
    """These are the games that were not won for one reason."""

    lost: int
    drawn: int
    cost: float
    """Their payoffs together fell short of those of wins by this much."""

    @classmethod
    def of(cls, results: list[Finish]) -> "Toll":
        endings = [result.ending for result in results]
        cost = sum(1 - result.payoff for result in results)
        return cls(endings.count("lost"), endings.count("drawn"), round(cost, 3))

    def document(self) -> dict[str, float]:
        return {"games": self.lost, "drawn": self.drawn, "cost": self.cost}


class _Reviewed(NamedTuple):
    key: str
    """It tells the game from all others."""
    review: Review
    result: Finish
    faults: Counter[str]


class Topic(NamedTuple):
    kind: Kind
    habit: Habit
    gathers: Habit
    """The habit over all games, and in the situation where its cost gathers."""
    toll: Toll
    mistakes: int
    examples: list[Example]
    """Clear mistakes, of which those that decided a game come first; or else a few slips."""

    def document(self) -> dict[str, Any]:
        counts = {"kind": self.kind, **self.toll.document(), "mistakes": self.mistakes}
        return counts | self.habit.document() | {"gathers": self.gathers.document()}


def _digest(content: object) -> str:
    return hashlib.sha256(msgspec.json.encode(content, order="sorted")).hexdigest()[:16]


def problem_name(mistake: Mistake) -> str | None:
    """Return the name of a mistake's test file, if it has one."""
    return f"{mistake.kind}-{_digest(mistake.body)[:8]}.json" if mistake.testable else None


def _rank(example: Example) -> tuple[bool, bool, float]:
    return example.mistake.is_slip, not example.mistake.decisive, -example.mistake.cost


def _answer(mistake: Mistake) -> Answer:
    grades = (grade for grade, most in _GRADES.items() if mistake.end and len(mistake.line) <= most)
    return Answer(acceptable=mistake.acceptable, kind=mistake.kind, grade=next(grades, "hard"))


def _blamed(found: Review, helpful: list[Kind]) -> str | None:
    """Name what lost a game: a clear mistake, or else a habit, or else luck.

    A habit counts only if it is `helpful` to mend, so that one game's noise explains nothing.
    """
    for mistake in found.mistakes:
        if mistake.decisive:
            return mistake.kind
    gains = {kind: found.tallies[kind][ALWAYS].gain for kind in helpful if kind in found.tallies}
    if max(gains.values(), default=0) >= _SLOW_LOSS:
        return max(gains, key=gains.__getitem__)
    return _LUCK if found.unlucky else None


@dataclass(frozen=True)
class Lesson:
    snake: str
    results: list[Finish]
    deaths: Counter[str]
    """These are the causes in the games that it lost."""
    topics: list[Topic]
    """The one whose remedy gains most comes first."""
    luck: Toll
    unexplained: Toll
    costs: dict[str, Habit]
    """What all its moves cost, by situation."""
    tests: int
    faults: list[Counter[str]]
    """What was wrong with its answers, in each game with any fault."""
    simulations: int

    def summary(self) -> LessonSummary:
        gains = {topic.kind: topic.habit.gain for topic in self.topics}
        return LessonSummary(snake=self.snake, games=len(self.results), gains=gains)

    def document(self) -> dict[str, Any]:
        endings = Counter(result.ending for result in self.results)
        payoffs = [result.payoff for result in self.results if result.ending != "unfinished"]
        return {
            "snake": self.snake,
            "games": len(self.results),
            **{ending: endings[ending] for ending in get_args(Ending)},
            "payoff": round(fmean(payoffs), 3) + 0.0 if payoffs else None,
            "unexplained": self.unexplained.lost,
            "unexplained_drawn": self.unexplained.drawn,
            "unexplained_cost": self.unexplained.cost,
            "luck": self.luck.document(),
            "deaths": dict(self.deaths.most_common()),
            "faulty_games": len(self.faults),
            "faults": dict(sum(self.faults, Counter[str]()).most_common()),
            "kinds": [topic.document() for topic in self.topics],
            "situations": [
                {"situation": name, "choices": habit.cases, "cost": msgspec.to_builtins(habit.gain)}
                for name, habit in self.costs.items()
            ],
            "positions": self.tests,
        }


def _lesson(
    games: list[_Reviewed], examples: dict[Kind, list[Example]], simulations: int
) -> Lesson:
    tallies = [game.review.tallies for game in games]
    mistakes = [mistake for game in games for mistake in game.review.mistakes]
    counts, costs = Counter(mistake.kind for mistake in mistakes), costs_by_situation(tallies)
    habits = {kind: Habit.of(tallies, kind) for kind in get_args(Kind)}
    helpful = [kind for kind, habit in habits.items() if habit.gain.is_positive]
    charged = defaultdict[str | None, list[Finish]](list)
    for _, found, result, _ in games:
        if result.ending in ("lost", "drawn"):
            charged[_blamed(found, helpful)].append(result)
    topics = [
        Topic(
            kind,
            habit,
            where_it_gathers(tallies, kind, costs),
            Toll.of(charged[kind]),
            counts[kind],
            [each for each in examples[kind] if not each.mistake.is_slip]
            or examples[kind][:_SLIPS],
        )
        for kind, habit in habits.items()
        if counts[kind] or habit.gain.value
    ]
    topics.sort(key=lambda topic: (topic.kind == "other", -topic.habit.gain.value))
    return Lesson(
        snake=games[-1].review.snake,
        results=[game.result for game in games],
        deaths=Counter(game.review.death for game in games if game.result.ending == "lost"),
        topics=topics,
        luck=Toll.of(charged[_LUCK]),
        unexplained=Toll.of(charged[None]),
        costs=costs,
        tests=len({*map(problem_name, mistakes)} - {None}),
        faults=[game.faults for game in games if game.faults],
        simulations=simulations,
    )


@functools.cache
def _judge() -> str:
    """The checksum of the champions and the search, by which every move is judged."""
    return resolve_player(f"{CHAMPION},simulations=1", Battlesnake()).identity.sha256


def _reviewed(
    source: Sourced, name: str | None, simulations: int, out: Path
) -> tuple[_Reviewed, list[Example]]:
    """A stored review is not made again."""
    with located(source.path):
        story, snakes = Story.of(source.game), snakes_of(source.game, name)
    start = story.positions[0].board
    course = [(each.moves, each.lapses) for each in story.positions]
    terms = snakes, simulations, _judge(), reviews.VERSION
    key = _digest([start.to_request(start.entrants[0].id), course, *terms])
    found = reviews.read_review(out, key) or review(story, snakes, simulations)
    found.snake, result = source.game.names[snakes[0]], Finish.of(story, snakes)
    stated = source.game.remarks.faults
    faults = sum((Counter(stated.get(snake)) for snake in snakes), Counter[str]())
    examples = [
        Example(each, sequel(story, each.body["turn"]), source.path, source.number, result.ending)
        for each in (*found.mistakes, *found.slips)
    ]
    return _Reviewed(key, found, result, faults), examples


def _reviews(
    material: Material, out: Path, simulations: int
) -> Iterator[tuple[_Reviewed, list[Example]]]:
    games = iter(material)
    while batch := list(itertools.islice(games, _GAMES_PER_CORE * THREADS.cores)):
        yield from THREADS.map(lambda each: _reviewed(each, material.name, simulations, out), batch)


def lesson_from(material: Material, out: Path, say: Say, simulations: int = SIMULATIONS) -> Lesson:
    """Review the games, and keep that work and the tests in `out`. A copy of a game is skipped."""
    games, kept = dict[str, _Reviewed](), defaultdict[Kind, list[Example]](list)
    with reviews.opened(out, material.names):
        for done, examples in _reviews(material, out, simulations):
            if done.key in games:
                continue
            games[done.key] = done
            for example in examples:
                mistake, best = example.mistake, kept[example.mistake.kind]
                best.append(example)
                best.sort(key=_rank)
                del best[MAX_EXAMPLES:]
                if file := problem_name(mistake):
                    write_problem(out / reviews.POSITIONS / file, mistake.body, _answer(mistake))
            reviews.write_review(out, done.key, done.review)
            say(f"reviewed {len(games):,} of {plural(material.total, 'game')}")
        lesson = _lesson([*games.values()], kept, simulations)
        reviews.write_summary(out, lesson.summary())
    return lesson
