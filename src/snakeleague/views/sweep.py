"""Showing a sweep: its tables in a terminal, and its page."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from snakeleague.errors import SnakeleagueError
from snakeleague.league.rated import ratings_of
from snakeleague.ratings.elo import Floats
from snakeleague.records.run import RunFolder, RunState
from snakeleague.views import pages
from snakeleague.views.console import print_table, printable

PAGE = "sweep.html"
_POINTS = 60
_UNEVEN = 1.1
"""Timed runs are not compared fairly if one had this many times another's CPU time."""

Json = dict[str, Any]
Curve = tuple[Floats, Floats]


def _state(run: Json) -> RunState:
    if not (saved := RunFolder(Path(run["folder"])).load()):
        raise SnakeleagueError(f"{run['folder']} holds no run")
    return saved[0]


def _curves(folder: RunFolder, state: RunState, timed: bool) -> dict[str, Curve]:
    metrics, players = (folder.table(name, state.iteration) for name in ("metrics", "players"))
    x = np.divide(metrics["seconds"], 60) if timed else np.array(metrics["iteration"], float)
    stretch = np.arange(len(x)) * min(len(x), _POINTS) // len(x)

    def ratio(above: Any, below: Any = None) -> Floats:
        return np.bincount(stretch, above) / np.maximum(np.bincount(stretch, below), 1)

    anchor = next(member.name for member in state.members if member.kind == "bot")
    ratings = ratings_of(folder.results(state.iteration), anchor)
    own = [row for row, kind in enumerate(players["kind"]) if kind == "snapshot"]
    elo = np.array([ratings[players["name"][row]].elo for row in own])
    at, exact = np.append(0, x), {}
    if state.exploitability:
        rows = folder.table("exploitability", state.iteration)
        exact = {key: (at[rows["iteration"]], np.array(rows[key])) for key in ("newest", "mixture")}
    return exact | {
        "elo": (at[[players["iteration"][row] for row in own]], elo),
        "entropy": (ratio(x), ratio(metrics["entropy"])),
        "length": (ratio(x), ratio(metrics["turns"], metrics["games"])),
        "decisions": (at, np.cumsum([0, *metrics["decisions"]], dtype=float)),
    }


def _band(seeds: list[Curve]) -> Json:
    """Over the stretch that all seeds cover."""
    ends = max(x[0] for x, _ in seeds), min(x[-1] for x, _ in seeds)
    grid = np.unique(np.linspace(*ends, _POINTS))
    values = np.array([np.interp(grid, *curve) for curve in seeds])
    lines = {"x": grid, "y": values.mean(0), "low": values.min(0), "high": values.max(0)}
    return {key: [float(f"{value:.5g}") for value in line] for key, line in lines.items()}


def _shown(measure: Json, value: float, sign: str = "") -> str:
    other = "z.1%" if "score" in measure["name"] else "z.3f"
    return format(value, f"{sign}z.0f" if measure["name"] == "Elo" else other)


def _table(result: Json) -> tuple[list[str], list[list[str]]]:
    measures = result["measures"]
    rows = [[variant["name"]] for variant in measures[0]["variants"]]
    for measure in measures:
        for row, each in zip(rows, measure["variants"], strict=True):
            row.append(f"{_shown(measure, each['mean'], '+')} ± {_shown(measure, each['margin'])}")
    return ["variant", *(measure["name"] for measure in measures)], rows


def _differences(measure: Json) -> list[list[str]]:
    return [
        [
            pair["ahead"],
            pair["behind"],
            f"{_shown(measure, pair['lead'])} ± {_shown(measure, pair['margin'])}",
            "real" if pair["real"] else "may be luck",
        ]
        for pair in sorted(measure["differences"], key=lambda pair: not pair["real"])
    ]


def _findings(result: Json) -> Iterator[str]:
    for measure in result["measures"]:
        below = defaultdict(list)
        for pair in measure["differences"]:
            if pair["real"]:
                below[pair["ahead"]].append(pair["behind"])
        for ahead, behind in below.items():
            yield f"In {measure['name']}, {ahead} is really above {' and '.join(behind)}."


def _verdict(result: Json) -> list[str]:
    if len(result["measures"][0]["variants"]) == 1:
        return []
    none = f"With {result['seeds']} seeds, every difference may be luck. More may tell them apart."
    return [*_findings(result)] or [none]


def unfairness(result: Json) -> str | None:
    """A warning, if runs had the same minutes but not the same CPU time."""
    timed = (run for run in result["runs"] if "minutes" in _state(run).config)
    shares = [run["core_share"] for run in timed if run["core_share"]]
    if not shares or max(shares) <= _UNEVEN * min(shares):
        return None
    return (
        f"The runs had from {min(shares):.0%} to {max(shares):.0%} of a core, so their minutes "
        "were not worth the same. Sweep on an idle machine, or by --iterations."
    )


def save_page(out: Path, result: Json) -> Path:
    states = [_state(run) for run in result["runs"]]
    timed = any("minutes" in state.config for state in states)
    seeds: dict[str, dict[str, list[Curve]]] = defaultdict(lambda: defaultdict(list))
    for run, state in zip(result["runs"], states, strict=True):
        for key, curve in _curves(RunFolder(Path(run["folder"])), state, timed).items():
            seeds[key][run["variant"]].append(curve)
    data = {key: result[key] for key in ("game", "seeds", "games")} | {
        "players": sorted({run["player"] for run in result["runs"]}),
        "verdict": _verdict(result),
        "warning": unfairness(result),
        "standings": _table(result),
        "measures": [
            {
                "name": measure["name"],
                "differences": _differences(measure),
                "seeds": [
                    [each["name"], *(_shown(measure, value, "+") for value in each["seeds"])]
                    for each in measure["variants"]
                ],
            }
            for measure in result["measures"]
        ],
        "xLabel": "minutes of training" if timed else "iterations",
        "curves": {key: [*map(_band, variants.values())] for key, variants in seeds.items()},
    }
    pages.save(out / PAGE, pages.page("sweep", f"Sweep {pages.label(out)}", data))
    return out / PAGE


def print_sweep(result: Json) -> None:
    print_table(*_table(result))
    print(f"\nMeans of {result['seeds']} seeds, with 95% intervals over the seeds.")
    for line in _verdict(result):
        print(printable(line))
