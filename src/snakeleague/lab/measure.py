"""Running a study, and what is measured in it. The records here are the shape of `--json`."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from snakeleague.lab import estimates
from snakeleague.lab.contests import AgainstPast, Contest
from snakeleague.lab.estimates import Estimate
from snakeleague.lab.study import Experiment, Study
from snakeleague.lab.theory import Solution
from snakeleague.ratings.elo import Floats

WIDE_SWING = 0.3
NEAR_NASH = 0.04
TRACE_POINTS = 100
"""In each quarter of an experiment."""


@dataclass(frozen=True)
class FinalStrategy:
    """A learner's current or time-averaged strategy at the end. Lists follow the moves."""

    first_run: list[float]
    best_replies: list[str]
    """To the first run's strategy."""
    median: list[Estimate]
    first_percentile: list[Estimate]
    exploitability: Estimate


@dataclass(frozen=True)
class Outcome:
    """How one learner ended."""

    seat: int
    current: FinalStrategy
    average: FinalStrategy
    swing: Estimate
    """The first move's highest probability less its lowest, in the last quarter of the rounds."""
    circling: Estimate
    """The share of runs in which that swing is wide although the move's average is near Nash."""
    pool: FinalStrategy | None
    """A league's snapshots, blended as its matchmaking draws them."""


class Trace:
    """The first learner's way there, for plots. Each list has one entry for each of `rounds`."""

    def __init__(self) -> None:
        self.rounds: list[int] = []
        self.mixes: dict[str, list[Floats]] = {"current": [], "average": []}
        """The strategies of the first run."""
        self.exploitability: dict[str, list[Estimate]] = {"current": [], "average": []}

    def record(self, contest: Contest, solution: Solution) -> None:
        learner = contest.learners[0]
        self.rounds.append(contest.rounds)
        for kind, mix in ("current", learner.mix), ("average", learner.average):
            self.mixes[kind].append(mix[:, 0].copy())
            self.exploitability[kind].append(estimates.mean(solution.exploitability(0, mix)))


@dataclass(frozen=True)
class Measurement:
    """One experiment, played out."""

    experiment: Experiment
    learners: list[Outcome]
    trace: Trace


@dataclass(frozen=True)
class Report:
    """A study, played out."""

    study: Study
    solution: Solution
    results: list[Measurement]

    @property
    def worth(self) -> list[float]:
        """Return what each of the learner's moves gains against the fixed mix."""
        return list((self.study.game.payoffs @ self.study.fixed_mix).tolist())

    def document(self) -> dict[str, Any]:
        """Return everything but the traces, as JSON values."""
        study, solution = self.study, self.solution
        rows, columns = (mix.tolist() for mix in solution.mixes)
        fixed = {
            "mix": study.fixed_mix.tolist(),
            "worth": self.worth,
            "best_replies": solution.best_replies(1, study.fixed_mix),
            "exploitability": float(solution.exploitability(1, study.fixed_mix)),
        }
        return {
            "game": study.game.describe(),
            "nash": {"rows": rows, "columns": columns, "value": solution.value},
            "fixed": fixed if "fixed" in study.against else None,
            "runs": study.runs,
            "seed": study.seed,
            "snapshot_every": study.snapshot_every,
            "experiments": [
                asdict(result.experiment) | {"learners": list(map(asdict, result.learners))}
                for result in self.results
            ],
        }


def run_study(study: Study) -> Report:
    """Play every experiment of a study."""
    solution = Solution(study.game)
    return Report(study, solution, [_run(study, each, solution) for each in study.experiments])


def _run(study: Study, experiment: Experiment, solution: Solution) -> Measurement:
    contest, trace = study.contest(experiment), Trace()
    trace.record(contest, solution)
    for quarter in 1, 2, 3, 4:
        swings = _play_until(experiment.rounds * quarter // 4, contest, trace, solution)
    outcomes = []
    for index, (learner, swing) in enumerate(zip(contest.learners, swings, strict=True)):
        seat, pool = contest.seats[index], None
        if isinstance(contest, AgainstPast) and experiment.against == "league":
            pool = _strategy(seat, contest.mixture(index), solution)
        near = np.abs(learner.average[0] - solution.mixes[seat][0]) <= NEAR_NASH
        current, average = (_strategy(seat, m, solution) for m in (learner.mix, learner.average))
        circling = estimates.share((swing > WIDE_SWING) & near)
        outcomes.append(Outcome(seat, current, average, estimates.mean(swing), circling, pool))
    return Measurement(experiment, outcomes, trace)


def _play_until(end: int, contest: Contest, trace: Trace, solution: Solution) -> Floats:
    """Play on, and return the [learners, runs] swing of the first move's probability on the way."""
    low = high = np.array([learner.mix[0] for learner in contest.learners])
    stops = set(np.linspace(contest.rounds, end, TRACE_POINTS + 1).round().tolist())
    while contest.rounds < end:
        contest.advance(1)
        now = np.array([learner.mix[0] for learner in contest.learners])
        low, high = np.minimum(low, now), np.maximum(high, now)
        if contest.rounds in stops:
            trace.record(contest, solution)
    return np.asarray(high - low)


def _strategy(seat: int, mix: Floats, solution: Solution) -> FinalStrategy:
    return FinalStrategy(
        first_run=mix[:, 0].tolist(),
        best_replies=solution.best_replies(seat, mix[:, 0]),
        median=[estimates.quantile(probability, 0.5) for probability in mix],
        first_percentile=[estimates.quantile(probability, 0.01) for probability in mix],
        exploitability=estimates.mean(solution.exploitability(seat, mix)),
    )
