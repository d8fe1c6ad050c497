"""Showing a tuning: a line of progress, its page, and its verdict."""

from dataclasses import asdict
from pathlib import Path

import msgspec

from snakeleague.ratings import EloDifference, elo_difference
from snakeleague.records.tuning import Range, Tuning
from snakeleague.system.text import plural
from snakeleague.views import pages
from snakeleague.views.console import print_json, print_table
from snakeleague.views.standings import Json, fault_note, sprt_line, warn_of_faults

PAGE = "tune.html"
_WINDOW = 5
"""Generations whose games against the starting values make one point of the curve."""


def _lead(tuning: Tuning, generations: int) -> EloDifference:
    checks = [each.check for each in tuning.generations[:generations][-_WINDOW:]]
    return elo_difference(*map(sum, zip(*checks, strict=True)))


def range_line(of: Range) -> str:
    kind = "whole numbers" if isinstance(of.low, int) else "any number"
    start = "its own default" if of.start is None else of.start
    return f"{of.name}: {kind} from {of.low} to {of.high}, against {start}"


def progress_line(tuning: Tuning) -> str:
    line = f"generation {(done := len(tuning.generations)) + 1}, after {tuning.seconds:.0f} s"
    if not done:
        return line
    lead = _lead(tuning, done)
    values = ", ".join(f"{name} {value}" for name, value in tuning.generations[-1].values.items())
    return f"{line}; untested {lead.elo:+z.0f} ± {lead.margin:.0f} Elo; {values}"


def _verdict(result: Json) -> str:
    test = result["test"]
    if result["void"]:
        return "The test says nothing, as the snake failed to answer too often. Mend it first."
    games = plural(test["games"], "fresh game")
    if not result["gain"]:
        return f"No gain was shown in {games}: keep the starting values."
    lead = "{elo:+z.0f} Elo (95%: {low:+z.0f} to {high:+z.0f})".format(**test["match"])
    return f"The tuned values are better: {lead} in {games}."


def save_page(folder: Path, tuning: Tuning, fault: str, result: Json | None = None) -> None:
    """Write the page. `fault` is the first late or bad answer before the test, if there was one."""
    notes = [*filter(None, map(fault_note, result["test"]["players"] if result else ()))]
    parameters = tuning.terms.parameters
    data = {
        "verdict": _verdict(result) if result else "These values have not been tested yet.",
        "gain": result and result["gain"],
        "faults": notes or [fault] * bool(fault),
        "game": tuning.terms.game.caption,
        "window": _WINDOW,
        "leads": [asdict(_lead(tuning, n + 1)) for n in range(len(tuning.generations))],
        "parameters": msgspec.to_builtins(parameters),
        "values": [each.values for each in tuning.generations],
        # As texts, since a script would write 2.0 as 2, which makes it a whole number.
        "starts": {p.name: None if p.start is None else str(p.start) for p in parameters},
        "latest": {name: str(value) for name, value in tuning.generations[-1].values.items()},
    }
    pages.save(folder / PAGE, pages.page("tune", f"Tuning {tuning.terms.player}", data))


def print_tuning(result: Json, as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        keys = "name", "low", "high", "start", "tuned"
        rows = [["-" if p[key] is None else p[key] for key in keys] for p in result["parameters"]]
        print_table([*keys[:-1], "tuned" if result["gain"] else "tried"], rows)
        print(f"\nGenerations: {result['generations']:,}, games: {result['games']:,}.")
        print(sprt_line(result["test"]["sprt"], "too few of the games differ"))
        print(_verdict(result))
    for player in result["test"]["players"]:
        warn_of_faults(player)
