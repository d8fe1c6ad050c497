"""The coach's lesson and a drill, as a page and in the terminal."""

import textwrap
from pathlib import Path
from typing import Any

from snakeleague.coach.comparison import Change
from snakeleague.coach.drill import Drill
from snakeleague.coach.lesson import Example, Lesson, Toll, Topic, problem_name
from snakeleague.coach.review import glancing
from snakeleague.records.reviews import ALWAYS, PAGE, POSITIONS
from snakeleague.system.text import pasteable, percents, plural
from snakeleague.views import pages
from snakeleague.views.advice import ADVICE, SITUATIONS, finding, with_margin
from snakeleague.views.cards import Card
from snakeleague.views.console import print_table, printable
from snakeleague.views.standings import fault_note, warn_of_faults
from snakeleague.workers import THREADS

_SUBJECT = "coach"
_CHANGE_HEADERS = "Kind", "Before", "Now", "Verdict"
_CHANGE_NOTE = "Before and now are the places a game that each remedy would gain."
_DEATHS = {
    "out-of-health": "starved",
    "wall-collision": "wall",
    "snake-self-collision": "own body",
    "snake-collision": "other body",
    "head-collision": "head-to-head",
}


def _example_data(example: Example, out: Path, simulations: int) -> dict[str, Any]:
    mistake, snake = example.mistake, example.mistake.body["you"]["id"]
    replies = dict(example.real.positions[0].moves) if mistake.is_slip else mistake.line[0]
    card = Card(example.real, snake, mistake.played, mistake.better, replies, mistake.kind)
    verdict = "slip" if mistake.is_slip else "blunder"
    name = problem_name(mistake)
    return card.data(glancing(simulations), mistake.line) | {
        "text": card.told(verdict, mistake.after_played, mistake.after_better),
        "decisive": mistake.decisive,
        "ending": example.ending,
        "game": pasteable(
            "snakeleague", "analyse", example.path.resolve(), "--game", str(example.number)
        ),
        "test": name and pasteable(out.resolve() / POSITIONS / name),
    }


def _gain(topic: Topic) -> str:
    return "" if topic.kind == "other" else with_margin(topic.habit.gain)


def _topic_data(topic: Topic, out: Path, simulations: int) -> dict[str, Any]:
    return {
        "title": ADVICE[topic.kind].title,
        "remedy": ADVICE[topic.kind].remedy,
        "finding": finding(topic.kind, topic.habit, topic.gathers),
        "gain": _gain(topic),
        "sure": topic.habit.gain.is_positive,
        "examples": THREADS.map(lambda each: _example_data(each, out, simulations), topic.examples),
    }


def _costs_data(lesson: Lesson) -> dict[str, Any]:
    facets = []
    for facet, phrases in SITUATIONS.items():
        met = {
            phrase: lesson.costs[name] for name, phrase in phrases.items() if name in lesson.costs
        }
        shares = percents(habit.cases / lesson.costs[ALWAYS].cases for habit in met.values())
        rows = [
            (phrase, f"{share}%", with_margin(habit.gain))
            for (phrase, habit), share in zip(met.items(), shares, strict=True)
        ]
        facets += [(facet, rows)] if rows else []
    note = (
        "Beside the champion's moves in the same positions, all its moves together cost "
        f"{with_margin(lesson.costs[ALWAYS].gain)} places a game. Rivals give some back, so that "
        "can be more than a game has. The tables divide it up, beside each situation's share of "
        "the choices."
    )
    return {"note": note, "facets": facets}


def _first(lesson: Lesson) -> Topic | None:
    """Return the topic to mend first, if any remedy would gain."""
    return next((topic for topic in lesson.topics if topic.habit.gain.value > 0), None)


def _deaths(lesson: Lesson) -> str:
    counts = lesson.deaths.most_common()
    return ", ".join(f"{_DEATHS.get(cause, cause)} {count:,}" for cause, count in counts) or "none"


def _change_rows(changes: list[Change]) -> list[tuple[str, ...]]:
    return [
        (ADVICE[kind].title, with_margin(before), with_margin(now), verdict)
        for kind, before, now, verdict in changes
    ]


def save_page(lesson: Lesson, out: Path, changes: list[Change] | None = None) -> None:
    data, first = lesson.document(), _first(lesson)
    data |= {
        "faults": fault_note(data | {"name": lesson.snake}),
        "deaths": _deaths(lesson),
        "first": first and finding(first.kind, first.habit, first.gathers),
        "topics": [_topic_data(topic, out, lesson.simulations) for topic in lesson.topics],
        "costs": _costs_data(lesson),
    }
    if changes is not None:
        rows = _change_rows(changes)
        data["since"] = {"note": _CHANGE_NOTE, "headers": _CHANGE_HEADERS, "rows": rows}
    page = pages.page("coach", f"Coaching {lesson.snake}", data, _SUBJECT)
    pages.save(out / PAGE, page, subject=_SUBJECT)


def _record(found: dict[str, Any]) -> str:
    text = "{snake} won {won:,}, drew {drawn:,} and lost {lost:,} of "
    text += f"{plural(found['games'], 'game')}."
    if found["unfinished"]:
        text += " The record stops too soon in {unfinished:,}."
    if found["payoff"] is not None:
        text += " Its mean payoff is {payoff:+.2f}."
    return text.format_map(found)


def _cells(toll: Toll) -> tuple[str, ...]:
    return f"{toll.lost:,}", f"{toll.drawn:,}"


def print_lesson(lesson: Lesson, out: Path, changes: list[Change] | None = None) -> None:
    found = lesson.document()
    print(printable(_record(found)), end="\n\n")
    rows = [
        (ADVICE[topic.kind].title, _gain(topic), *_cells(topic.toll), f"{topic.mistakes:,}")
        for topic in lesson.topics
    ]
    rows.append(("bad luck", "", *_cells(lesson.luck), ""))
    rows.append(("unexplained", "", *_cells(lesson.unexplained), ""))
    print_table(("Kind", "Gain", "Lost", "Drawn", "Clear mistakes"), rows)
    print("\nGain is the places a game that the kind's remedy would save, with a 95% interval.")
    print(f"Deaths in lost games: {_deaths(lesson)}.\n")
    if first := _first(lesson):
        print(textwrap.fill(finding(first.kind, first.habit, first.gathers), 96))
        print(textwrap.fill(f"Remedy: {ADVICE[first.kind].remedy}", 96), end="\n\n")
    if changes is not None:
        print_table(_CHANGE_HEADERS, _change_rows(changes))
        print(f"\n{_CHANGE_NOTE}")
    tests = f"{plural(lesson.tests, 'test')} in {pasteable(out / POSITIONS)}"
    print(f"Wrote {pasteable(out / PAGE)}, and {tests}")
    warn_of_faults(found | {"name": lesson.snake})


def print_drill(drill: Drill) -> None:
    found = drill.document()
    for failure in drill.failures:
        print(printable(str(failure)))
    for heading, groups in ("Kind", found["kinds"]), ("Grade", found["grades"]):
        if groups:
            print()
            rows = [(label, each["passed"], each["positions"]) for label, each in groups.items()]
            print_table((heading, "Passed", "Of"), rows)
    print(f"\nPassed {found['passed']:,} of {plural(found['positions'], 'position')}.")
