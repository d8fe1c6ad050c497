"""Slow losses: what a snake's small choices cost, and in which situations that gathers.

A rule is tried on every choice of every game. Where it forbids the played move, it gains the mean
score of the moves that it allows, less that of the played one. That may be negative, so a rule is
also charged for the good moves that it would spoil.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any, NamedTuple, Self

import msgspec
import numpy as np

from snakeleague.battlesnake.api.board import Board
from snakeleague.coach.moments import Glance
from snakeleague.coach.outlook import places_at_stake
from snakeleague.coach.position import alive
from snakeleague.coach.remedies import HUNGRY, Choice
from snakeleague.ratings.seeds import margin_of_mean
from snakeleague.ratings.shares import Share
from snakeleague.records.reviews import ALWAYS, ANY, Estimate, Kind, Tallies, Tally

LAPSES: dict[str, Kind] = {"timeout": "timeout", "bad answer": "bad-answer"}
EARLY, LATE = 30, 100
"""The turns at which the opening ends, and the late game begins."""
_GATHERS = 0.2
"""A habit is told with a situation, if that has this much more of its gain than of all choices."""


def situations(board: Board, snake: str) -> list[str]:
    """Name what is so on one turn, by phase, length, health, wall, snakes and hazards."""
    rivals = alive(board)
    me = rivals.pop(snake)
    (x, y), longest = me.body[0], max((len(rival.body) for rival in rivals.values()), default=0)
    lead, to_wall = len(me.body) - longest, min(x, y, board.width - 1 - x, board.height - 1 - y)
    found = ["early" if board.turn < EARLY else "middle" if board.turn < LATE else "late"]
    found.append("hungry" if me.health <= HUNGRY else "fed")
    if rivals:
        found.append("shorter" if lead < 0 else "longest" if lead > 0 else "level")
        found.append("duel" if len(rivals) == 1 else "three" if len(rivals) == 2 else "crowd")
    if not board.rules.wrapped:
        found.append("at-wall" if to_wall == 0 else "near-wall" if to_wall == 1 else "open")
    if hazards := board.hazards:
        found.append("in-hazard" if (x, y) in hazards else "out-of-hazard")
    return found


def _trials(glance: Glance) -> Iterator[tuple[str, Tally]]:
    """Try each rule that has a say in one choice."""
    board, played = glance.position.board, glance.played
    choice, places = Choice.of(board, glance.snake), places_at_stake(len(alive(board)))
    yield ANY, Tally(1, played != glance.favourite, 0, places * glance.cost)
    verdicts = choice.verdicts()
    if lapse := glance.position.lapses.get(glance.snake):
        yield LAPSES[lapse], Tally(1, 1, 0, places * glance.cost)
        return
    sound = verdicts["head-to-head"][1]
    if played not in choice.safe:
        yield "crash", Tally(1, 1, 0, places * fmean(glance.scores[move] for move in sound))
    for kind, (asked, allowed) in verdicts.items():
        if played in asked and len(allowed) < len(asked):
            broken = played not in allowed
            gain = fmean(glance.scores[move] for move in allowed) - glance.scores[played]
            yield kind, Tally(1, broken, glance.favourite not in allowed, broken * places * gain)


def tallies_of(glances: Sequence[Glance]) -> Tallies:
    tallies: Tallies = defaultdict(lambda: defaultdict(Tally))
    for glance in glances:
        if glance.had_choice:
            found = [ALWAYS, *situations(glance.position.board, glance.snake)]
            for kind, tally in _trials(glance):
                for situation in found:
                    tallies[kind][situation] += tally
    return {kind: dict(rows) for kind, rows in tallies.items()}


def per_game(values: Sequence[float]) -> Estimate:
    margin = round(float(margin_of_mean(values)), 3) if len(values) > 1 else None
    return Estimate(round(fmean(values), 3) + 0.0, margin)


def _rate(hits: Sequence[int], cases: Sequence[int]) -> Estimate | None:
    share = Share.of(np.array(hits), np.array(cases))
    return (
        None if np.isnan(share.value) else Estimate(round(share.value, 3), round(share.margin, 3))
    )


class Habit(NamedTuple):
    """How a snake fares with one rule in one situation, over all games."""

    situation: str
    cases: int
    """The choices in which the rule had a say."""
    own: Estimate | None
    champion: Estimate | None
    """The shares of those in which each broke it. Too few cases give none."""
    gain: Estimate
    """The places a game that following it would gain."""

    @classmethod
    def of(cls, games: Sequence[Tallies], kind: str, situation: str = ALWAYS) -> Self:
        rows = [game.get(kind, {}).get(situation, Tally()) for game in games]
        cases = [row.cases for row in rows]
        own, champion = [row.broken for row in rows], [row.champion for row in rows]
        gain = per_game([row.gain for row in rows])
        return cls(situation, sum(cases), _rate(own, cases), _rate(champion, cases), gain)

    def document(self) -> dict[str, Any]:
        return dict(msgspec.to_builtins(self._asdict()))


def costs_by_situation(games: Sequence[Tallies]) -> dict[str, Habit]:
    """Give what all of the snake's moves cost against the champion's, in each situation."""
    met = dict.fromkeys([ALWAYS, *(situation for game in games for situation in game.get(ANY, ()))])
    return {situation: Habit.of(games, ANY, situation) for situation in met}


def where_it_gathers(games: Sequence[Tallies], kind: Kind, costs: dict[str, Habit]) -> Habit:
    """Return a habit in the situation that has most more of its gain than of the choices."""
    habits = {situation: Habit.of(games, kind, situation) for situation in costs}
    total, choices = habits[ALWAYS].gain.value, costs[ALWAYS].cases

    def excess(habit: Habit) -> float:
        return habit.gain.value / total - costs[habit.situation].cases / choices

    if total <= 0:
        return habits[ALWAYS]
    most = max(habits.values(), key=excess)
    return most if excess(most) >= _GATHERS else habits[ALWAYS]
