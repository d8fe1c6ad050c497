"""The reference figures of `lab check`, and how each is measured."""

from typing import Any

from snakeleague.lab.check import Claim
from snakeleague.lab.elo import EloStudy, run_elo_study
from snakeleague.lab.estimates import Estimate
from snakeleague.lab.measure import run_study
from snakeleague.lab.study import Study

Rows = list[list[Estimate]]


def _moves(**options: Any) -> Rows:
    report = run_study(Study(**options))
    final = report.results[0].learners[0].current
    columns = map(Estimate, report.worth), final.median, final.first_percentile
    return list(map(list, zip(*columns, strict=True)))


def _circling(**options: Any) -> Rows:
    each = run_study(Study(**options)).results[0].learners[0]
    figures = each.circling, each.swing, each.current.exploitability, each.average.exploitability
    return [[figure] for figure in figures]


def _exploitability(**options: Any) -> Rows:
    outcomes = [result.learners[0] for result in run_study(Study(**options)).results]
    return [[each.current.exploitability, each.average.exploitability] for each in outcomes]


def _pools(**options: Any) -> Rows:
    outcomes = [result.learners[0] for result in run_study(Study(**options)).results]
    return [
        [each.current.exploitability, each.pool.exploitability] for each in outcomes if each.pool
    ]


def _accuracy(**options: Any) -> Rows:
    steps = run_elo_study(EloStudy(**options)).reported
    return [[step.right_order, step.rms_error, step.worst_error] for step in steps]


CLAIMS = (
    Claim(
        "rps",
        {"mix": [50, 25, 25], "alpha": [0.05], "rounds": [3000], "runs": 1000},
        _moves,
        """
| Move | Worth | Final probability, median | First percentile |
| rock | 0.00 | 0.0096 (0.0094 to 0.0099) | 0.0050 (0.0043 to 0.0051) |
| paper | 0.25 | 0.9853 (0.9850 to 0.9856) | 0.9699 (0.9652 to 0.9716) |
| scissors | -0.25 | 0.0049 (0.0048 to 0.0050) | 0.0026 (0.0021 to 0.0026) |
""",
    ),
    Claim(
        "rps",
        {"against": ["learner"], "alpha": [0.02], "rounds": [20000], "runs": 1000},
        _circling,
        """
| First learner | Over the runs |
| share of runs circling | 0.987 (0.978 to 0.993) |
| swing of rock | 0.751 (0.743 to 0.759) |
| current exploitability | 0.530 (0.517 to 0.544) |
| time-averaged exploitability | 0.019 (0.018 to 0.019) |
""",
    ),
    Claim(
        "rps",
        {
            "against": ["learner"],
            "alpha": [0.1, 0.05, 0.025, 0.05, 0.025],
            "rounds": [500, 500, 500, 2000, 8000],
            "runs": 400,
        },
        _exploitability,
        """
| Pace | Current exploitability | Time-averaged exploitability |
| alpha 0.1, 500 rounds | 0.441 (0.421 to 0.460) | 0.091 (0.086 to 0.097) |
| alpha 0.05, 500 rounds | 0.249 (0.236 to 0.262) | 0.085 (0.080 to 0.090) |
| alpha 0.025, 500 rounds | 0.125 (0.119 to 0.132) | 0.063 (0.060 to 0.067) |
| alpha 0.05, 2,000 rounds | 0.427 (0.407 to 0.446) | 0.049 (0.046 to 0.052) |
| alpha 0.025, 8,000 rounds | 0.446 (0.425 to 0.466) | 0.025 (0.024 to 0.027) |
""",
    ),
    Claim(
        "rps",
        {"against": ["league"], "weights": ["fresh", "kept"], "rounds": [10000]},
        _pools,
        """
| Weights | Current exploitability | The pool's exploitability |
| fresh | 0.113 (0.101 to 0.126) | 0.011 (0.010 to 0.012) |
| kept | 0.978 (0.964 to 0.993) | 0.568 (0.534 to 0.601) |
""",
    ),
    Claim(
        "rps",
        {
            "against": ["latest", "league"],
            "matchmaking": ["uniform", "pfsp"],
            "weights": ["kept"],
            "alpha": [0.02, 0.2],
            "rounds": [10000],
        },
        _exploitability,
        """
| Opponent | Current exploitability | Time-averaged exploitability |
| latest copy, alpha 0.02 | 0.769 (0.737 to 0.800) | 0.083 (0.074 to 0.091) |
| latest copy, alpha 0.2 | 0.990 (0.985 to 0.994) | 0.381 (0.343 to 0.420) |
| uniform league, alpha 0.02 | 0.933 (0.910 to 0.957) | 0.427 (0.402 to 0.452) |
| uniform league, alpha 0.2 | 0.998 (0.997 to 0.999) | 0.670 (0.637 to 0.704) |
| PFSP league, alpha 0.02 | 0.861 (0.828 to 0.893) | 0.388 (0.365 to 0.410) |
| PFSP league, alpha 0.2 | 0.852 (0.814 to 0.890) | 0.447 (0.405 to 0.488) |
""",
    ),
    Claim(
        "rps",
        {
            "against": ["latest", "league"],
            "matchmaking": ["nash"],
            "weights": ["kept"],
            "alpha": [0.02],
            "rounds": [4000],
            "runs": 20,
        },
        _exploitability,
        """
| Opponent | Current exploitability | Time-averaged exploitability |
| latest copy | 0.578 (0.491 to 0.664) | 0.071 (0.054 to 0.088) |
| Nash league | 0.299 (0.241 to 0.356) | 0.153 (0.127 to 0.179) |
""",
        repeats=False,
    ),
    Claim(
        "elo",
        {"strengths": [1000, 1100, 1200, 1400], "k": [4, 16, 64], "games": [100, 1000, 3000]},
        _accuracy,
        """
| Setting | Right order | RMS error | Worst player's error |
| K 4, 100 games | 0.845 (0.821 to 0.866) | 111.2 (110.8 to 111.5) | 169.2 (168.6 to 169.8) |
| K 4, 1,000 games | 1.000 (0.995 to 1.000) | 20.5 (20.1 to 21.0) | 28.8 (28.1 to 29.6) |
| K 4, 3,000 games | 1.000 (0.995 to 1.000) | 16.4 (15.9 to 16.8) | 22.8 (22.2 to 23.4) |
| K 16, 100 games | 0.813 (0.788 to 0.836) | 59.2 (58.3 to 60.1) | 87.1 (85.6 to 88.5) |
| K 16, 1,000 games | 0.932 (0.915 to 0.946) | 32.4 (31.6 to 33.2) | 45.0 (43.7 to 46.2) |
| K 16, 3,000 games | 0.943 (0.927 to 0.956) | 33.3 (32.5 to 34.1) | 46.0 (44.8 to 47.3) |
| K 64, 100 games | 0.622 (0.592 to 0.652) | 67.5 (65.8 to 69.1) | 93.0 (90.5 to 95.5) |
| K 64, 1,000 games | 0.648 (0.618 to 0.677) | 69.3 (67.6 to 71.0) | 95.8 (93.3 to 98.4) |
| K 64, 3,000 games | 0.654 (0.624 to 0.683) | 70.1 (68.4 to 71.8) | 96.7 (94.1 to 99.2) |
""",
    ),
)
