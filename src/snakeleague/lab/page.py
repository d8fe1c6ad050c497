"""The Python behind `lab page`. The page draws, and the lab's own learners and ladders play."""

from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from snakeleague.errors import SnakeleagueError, check_between
from snakeleague.lab.contests import Contest
from snakeleague.lab.elo import EloStudy, Ladder, one_game
from snakeleague.lab.lists import numbers_in
from snakeleague.lab.study import Study
from snakeleague.ratings import Elo
from snakeleague.views.local import Actions

MAX_ROUNDS = 50_000
_ROUNDS_PER_POINT, _GAMES_PER_POINT = 10, 10


class Start(msgspec.Struct):
    against: Literal["fixed", "learner", "league"]
    seed: int


class More(msgspec.Struct):
    rounds: Annotated[int, msgspec.Meta(ge=0, le=5_000, multiple_of=_ROUNDS_PER_POINT)]
    alpha: float


class Pair(msgspec.Struct):
    a: float
    b: float
    k: float


class Truth(msgspec.Struct):
    strengths: str
    """As typed."""
    k: float
    games: Annotated[int, msgspec.Meta(ge=1, le=10_000)]
    seed: int


class _Bench:
    """The one contest that is on show."""

    _contest: Contest | None = None

    def start(self, asked: Start) -> list[list[float]]:
        """Each learner's mix."""
        study = Study(against=[asked.against], runs=1, seed=asked.seed)
        self._contest = study.contest(study.experiments[0])
        return [learner.mix[:, 0].tolist() for learner in self._contest.learners]

    def more(self, asked: More) -> dict[str, Any]:
        if (contest := self._contest) is None:
            raise SnakeleagueError("no contest has been started")
        check_between("alpha", asked.alpha, 0, 100)
        check_between("the number of rounds", contest.rounds + asked.rounds, 0, MAX_ROUNDS)
        for learner in contest.learners:
            learner.alpha = asked.alpha
        points = []
        for _ in range(asked.rounds // _ROUNDS_PER_POINT):
            contest.advance(_ROUNDS_PER_POINT)
            points.append((contest.rounds, [each.mix[:, 0].tolist() for each in contest.learners]))
        return {"points": points, "average": contest.learners[0].average[:, 0].tolist()}


def _find_the_truth(asked: Truth) -> dict[str, Any]:
    """Elo knows only differences, so the ratings are moved to the truth's mean."""
    study = EloStudy(
        numbers_in("Strengths", asked.strengths), [asked.k], [asked.games], 1, asked.seed
    )
    strengths = np.array(study.strengths, np.float64)
    ladder = Ladder(strengths, Elo(asked.k), 1, np.random.default_rng(asked.seed))
    games, ratings = [], []
    for stop in [*range(0, asked.games, _GAMES_PER_POINT), asked.games]:
        ladder.advance(stop - ladder.games)
        games.append(stop)
        ratings.append(ladder.ratings[:, 0] - ladder.ratings.mean() + strengths.mean())
    lines = np.transpose(ratings).round(1).tolist()
    return {"strengths": strengths.tolist(), "games": games, "ratings": lines}


def actions() -> Actions:
    bench = _Bench()
    return {
        "start": (Start, bench.start),
        "more": (More, bench.more),
        "game": (Pair, lambda pair: one_game(pair.a, pair.b, [pair.k])),
        "truth": (Truth, _find_the_truth),
    }
