"""The Python behind `lab page`. The page draws, and the lab's own learners and ladders play."""

from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from snakeleague.errors import SnakeleagueError
from snakeleague.lab.contests import Contest
from snakeleague.lab.elo import Ladder, Search, one_game
from snakeleague.lab.limits import require
from snakeleague.lab.lists import numbers_in
from snakeleague.lab.study import Study
from snakeleague.pages.local import Actions
from snakeleague.ratings import Elo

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

    def start(self, wish: Start) -> list[list[float]]:
        """Each learner's mix."""
        study = Study(against=[wish.against], runs=1, seed=wish.seed)
        self._contest = study.contest(study.experiments[0])
        return [learner.mix[:, 0].tolist() for learner in self._contest.learners]

    def more(self, wish: More) -> dict[str, Any]:
        if (contest := self._contest) is None:
            raise SnakeleagueError("no contest has been started")
        require("alpha", wish.alpha, 0, 100)
        require("the number of rounds", contest.rounds + wish.rounds, 0, MAX_ROUNDS)
        for learner in contest.learners:
            learner.alpha = wish.alpha
        points = []
        for _ in range(wish.rounds // _ROUNDS_PER_POINT):
            contest.play(_ROUNDS_PER_POINT)
            points.append((contest.rounds, [each.mix[:, 0].tolist() for each in contest.learners]))
        return {"points": points, "average": contest.learners[0].average[:, 0].tolist()}


def _find_the_truth(wish: Truth) -> dict[str, Any]:
    """Elo knows only differences, so the ratings are moved to the truth's mean."""
    search = Search(numbers_in("Strengths", wish.strengths), [wish.k], [wish.games], 1, wish.seed)
    strengths = np.array(search.strengths, np.float64)
    ladder = Ladder(strengths, Elo(wish.k), 1, np.random.default_rng(wish.seed))
    games, ratings = [], []
    for stop in [*range(0, wish.games, _GAMES_PER_POINT), wish.games]:
        ladder.play(stop - ladder.games)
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
