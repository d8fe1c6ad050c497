"""Slow losses: what a snake's small choices cost, and in which situations that gathers.

A rule is tried on every choice of every game. Where it forbids the played move, it gains the mean
score of the moves that it allows, less that of the played one. That may be negative, so a rule is
also charged for the good moves that it would spoil.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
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
"""A habit is told with a situation, if its share of the gain is over half, and this much more than
its share of the choices."""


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


class Slip(NamedTuple):
    """A choice in which the snake broke a rule."""

    gain: float
    glance: Glance
    better: str
    """The best move that the rule allows."""


def _trials(glance: Glance) -> Iterator[tuple[Kind, Tally, Collection[str]]]:
    """Try each rule that has a say in one choice, and give the moves that it allows."""
    board, played, scores = glance.position.board, glance.played, glance.scores
    verdicts, places = Choice.of(board, glance.snake).verdicts(), places_at_stake(len(alive(board)))
    sound = verdicts["head-to-head"][1]
    lapse = glance.position.lapses.get(glance.snake)
    if lapse or played not in glance.safe:
        gain = fmean(scores[move] for move in sound) - scores.get(played, 0)
        yield LAPSES[lapse] if lapse else "crash", Tally(1, 1, 0, places * gain), sound
        return
    for kind, (asked, allowed) in verdicts.items():
        if played in asked and len(allowed) < len(asked):
            broken = played not in allowed
            gain = broken * places * (fmean(scores[move] for move in allowed) - scores[played])
            yield kind, Tally(1, int(broken), int(glance.favourite not in allowed), gain), allowed


def tried(glances: Sequence[Glance]) -> tuple[Tallies, dict[Kind, Slip]]:
    """Tally every rule over one game, and find the slip at which each would gain most."""
    tallies: Tallies = defaultdict(lambda: defaultdict(Tally))
    slips: dict[Kind, Slip] = {}
    for glance in (each for each in glances if each.had_choice):
        board = glance.position.board
        cost = places_at_stake(len(alive(board))) * glance.cost
        found: dict[str, Tally] = {ANY: Tally(cases=1, gain=cost)}
        for kind, tally, allowed in _trials(glance):
            found[kind] = tally
            if tally.gain > (slips[kind].gain if kind in slips else 0):
                slips[kind] = Slip(tally.gain, glance, max(allowed, key=glance.scores.__getitem__))
        for situation in ALWAYS, *situations(board, glance.snake):
            for name, tally in found.items():
                tallies[name][situation] += tally
    return {name: dict(rows) for name, rows in tallies.items()}, slips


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
    """Return a habit in the situation where its cost stands out most, if any does."""
    habits = {situation: Habit.of(games, kind, situation) for situation in costs}
    total, choices = habits[ALWAYS].gain.value, costs[ALWAYS].cases

    def excess(habit: Habit) -> float:
        return habit.gain.value / total - costs[habit.situation].cases / choices

    if total <= 0:
        return habits[ALWAYS]
    most = max((each for each in habits.values() if each.gain.value > total / 2), key=excess)
    return most if excess(most) >= _GATHERS else habits[ALWAYS]
