"""Results as tables and lines of text."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from snakeleague.lab.elo import START, Findings
from snakeleague.lab.measure import NEAR_NASH, WIDE_SWING, Outcome, Report
from snakeleague.lab.study import Experiment


class TextTable(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[object]]
    text_columns: int = 1


Block = TextTable | list[str]
"""A table, or a paragraph as its lines."""


def opponent(experiment: Experiment) -> str:
    """Whom the learner plays, in a word or two."""
    kept = "kept" if experiment.weights == "kept" else None
    return " ".join(filter(None, [experiment.against, experiment.matchmaking, kept]))


def runs_and_seed(runs: int, seed: int) -> str:
    return f"{runs:,} run{'s' * (runs > 1)} from seed {seed}"


def study_blocks(report: Report) -> Iterator[Block]:
    """The game, a single experiment's strategies, and every experiment's exploitability."""
    study = report.study
    yield list(_theory(report))
    if len(report.results) == 1:
        for number, outcome in enumerate(report.results[0].learners, 1):
            yield from _strategies(report, number, outcome)
    headers = ["against", "alpha", "rounds", "learner", "exploitability now", "of the average"]
    pooled = "league" in study.against
    headers += ["of the pool"] * pooled
    rows = [
        [
            *(opponent(result.experiment), f"{result.experiment.alpha:g}"),
            *(f"{result.experiment.rounds:,}", number),
            *(f"{each.exploitability:.3f}" for each in (outcome.current, outcome.average)),
            *[f"{outcome.pool.exploitability:.3f}" if outcome.pool else ""] * pooled,
            *(f"{outcome.swing.value:.2f}", f"{outcome.circling.value:.1%}"),
        ]
        for result in report.results
        for number, outcome in enumerate(result.learners, 1)
    ]
    yield TextTable([*headers, "swing", "circling"], rows)
    yield [
        f"Means of {runs_and_seed(study.runs, study.seed)}, with 95% intervals.",
        "Swing: the range of the first move's probability in the last quarter of the rounds.",
        f"Circling: runs where that is over {WIDE_SWING}, yet its average is within {NEAR_NASH} "
        "of Nash.",
    ]


def _mix(moves: Sequence[str], probabilities: Sequence[float]) -> str:
    return ", ".join(f"{m} {c:.1%}" for m, c in zip(moves, probabilities, strict=True) if c > 0)


def _theory(report: Report) -> Iterator[str]:
    study, solution, game = report.study, report.solution, report.study.game
    sides = [""] if game.symmetric else [" for the rows", " for the columns"]
    for side, moves, mix in zip(sides, game.moves, solution.mixes, strict=False):
        yield f"Nash equilibrium{side}: {_mix(moves, mix.tolist())}"
    if not game.symmetric:
        yield f"Value to the rows: {solution.value:+z.4g}"
    if "fixed" in study.against:
        yield f"Fixed opponent: {_mix(game.moves[1], study.fixed_mix.tolist())}"
        worth = zip(game.moves[0], report.worth, strict=True)
        yield "Worth against it: " + ", ".join(f"{move} {gain:+z.3f}" for move, gain in worth)
        yield "Best reply to it: " + " or ".join(solution.best_replies(1, study.fixed_mix))


def _strategies(report: Report, number: int, outcome: Outcome) -> Iterator[Block]:
    now, average = outcome.current, outcome.average

    columns = {"run 1 now": now.first_run, "run 1 average": average.first_run}
    if report.study.runs > 1:
        columns["median now"] = [each.value for each in now.median]
        columns["1st percentile now"] = [each.value for each in now.first_percentile]
        columns["median average"] = [each.value for each in average.median]
    rows = [
        [move, *(f"{column[index]:.3f}" for column in columns.values())]
        for index, move in enumerate(report.study.game.moves[outcome.seat])
    ]
    replies = ["best reply", *(" or ".join(each.best_replies) for each in (now, average))]
    yield TextTable([f"learner {number}", *columns], [*rows, replies])


def game_blocks(game: dict[str, Any]) -> Iterator[Block]:
    """The calculator's answer."""
    a, b = game["a"], game["b"]
    yield [f"A at {a:g} is expected to score {game['expected']:.3f} against B at {b:g}."]
    results = {1: "A wins", 0.5: "draw", 0: "B wins"}
    rows = [
        [
            *(results[after["score"]], f"{after['k']:g}", f"{after['a'] - a:+z.1f}"),
            *(f"{after[player]:z.1f}" for player in "ab"),
        ]
        for after in game["updates"]
    ]
    yield TextTable(["result", "K", "A gains", "new A", "new B"], rows)


def scale_blocks(scale: list[dict[str, float]]) -> Iterator[Block]:
    """Expected score by rating gap."""
    rows = [[row["gap"], f"{row['expected']:.3f}", f"{1 - row['expected']:.3f}"] for row in scale]
    yield TextTable(["gap", "stronger scores", "weaker scores"], rows, 0)


def elo_study_blocks(findings: Findings) -> Iterator[Block]:
    """How near the ratings came to the hidden strengths."""
    study = findings.study
    strengths = ", ".join(f"{strength:g}" for strength in study.strengths)
    yield [f"Hidden strengths {strengths}; all ratings start at {START:g}."]
    rows = [
        [
            *(f"{step.k:g}", f"{step.games:,}", f"{step.right_order:.1%}"),
            *(f"{step.rms_error:.1f}", f"{step.worst_error:.1f}"),
        ]
        for step in findings.reported
    ]
    yield TextTable(["K", "games", "right order", "RMS error", "worst player's error"], rows, 0)
    yield [f"{runs_and_seed(study.runs, study.seed)}, with 95% intervals. Errors are centred."]
