"""Printing the lab's results."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from snakeleague.lab.check import Check
from snakeleague.lab.elo import START, Findings
from snakeleague.lab.measure import NEAR_NASH, WIDE_SWING, Outcome, Report
from snakeleague.lab.study import Experiment
from snakeleague.system.text import plural
from snakeleague.views.console import print_table, printable


def opponent(experiment: Experiment) -> str:
    """Say whom the learner plays, in a word or two."""
    kept = "kept" if experiment.weights == "kept" else None
    return " ".join(filter(None, [experiment.against, experiment.matchmaking, kept]))


def runs_and_seed(runs: int, seed: int) -> str:
    return f"{plural(runs, 'run')} from seed {seed}"


def print_study(report: Report) -> None:
    """Print the game, a single experiment's strategies, and every experiment's exploitability."""
    study = report.study
    print(*map(printable, _theory(report)), sep="\n", end="\n\n")
    if len(report.results) == 1:
        for number, outcome in enumerate(report.results[0].learners, 1):
            _print_strategies(report, number, outcome)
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
    print_table([*headers, "swing", "circling"], rows)
    print(
        f"\nMeans of {runs_and_seed(study.runs, study.seed)}, with 95% intervals.\n"
        "Swing: the range of the first move's probability in the last quarter of the rounds.\n"
        f"Circling: runs where that is over {WIDE_SWING}, yet its average is within {NEAR_NASH} "
        "of Nash."
    )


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


def _print_strategies(report: Report, number: int, outcome: Outcome) -> None:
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
    print_table([f"learner {number}", *columns], [*rows, replies])
    print()


def print_game(game: dict[str, Any]) -> None:
    """Print the calculator's answer."""
    a, b = game["a"], game["b"]
    print(f"A at {a:g} is expected to score {game['expected']:.3f} against B at {b:g}.\n")
    results = {1: "A wins", 0.5: "draw", 0: "B wins"}
    rows = [
        [
            *(results[after["score"]], f"{after['k']:g}", f"{after['a'] - a:+z.1f}"),
            *(f"{after[player]:z.1f}" for player in "ab"),
        ]
        for after in game["updates"]
    ]
    print_table(["result", "K", "A gains", "new A", "new B"], rows)


def print_scale(scale: list[dict[str, float]]) -> None:
    """Print the expected score by rating gap."""
    rows = [[row["gap"], f"{row['expected']:.3f}", f"{1 - row['expected']:.3f}"] for row in scale]
    print_table(["gap", "stronger scores", "weaker scores"], rows, text_columns=0)


def print_elo_study(findings: Findings) -> None:
    """Print how near the ratings came to the hidden strengths."""
    study = findings.study
    strengths = ", ".join(f"{strength:g}" for strength in study.strengths)
    print(f"Hidden strengths {strengths}; all ratings start at {START:g}.\n")
    rows = [
        [
            *(f"{step.k:g}", f"{step.games:,}", f"{step.right_order:.1%}"),
            *(f"{step.rms_error:.1f}", f"{step.worst_error:.1f}"),
        ]
        for step in findings.reported
    ]
    headers = ["K", "games", "right order", "RMS error", "worst player's error"]
    print_table(headers, rows, text_columns=0)
    print(f"\n{runs_and_seed(study.runs, study.seed)}, with 95% intervals. Errors are centred.")


def print_checks(checks: Sequence[Check]) -> None:
    """Print each command, and below it its figures."""
    for command, own in groupby(checks, lambda check: check.command):
        print(command, end="\n\n")
        rows = [[c.figure, c.quoted, c.measured, "ok" if c.holds else "OFF"] for c in own]
        print_table(["figure", "quoted", "measured", ""], rows)
        print()
    print(f"{sum(check.holds for check in checks)} of {len(checks)} figures hold.")
