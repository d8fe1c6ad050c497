"""Printing what a gauge found."""

from snakeleague.views.console import print_json, print_table, printable
from snakeleague.views.standings import Json, warn_of_faults


def print_gauge(result: Json, as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        rows = [
            [each["name"], f"{each['elo']:z.0f}", f"{each['games']:,}", f"{each['score']:.0%}"]
            for each in result["opponents"]
        ]
        print_table(["against", "elo", "games", "score"], rows)
        beyond = {1: " or below", 10: " or above"}.get(result["level"], "")
        line = (
            "{name} plays {mode} at level {level:.1f}{beyond}: {elo:+z.0f} Elo from heuristic "
            "(95%: {low:+z.0f} to {high:+z.0f}; games: {games:,})."
        )
        print("\n" + printable(line.format(**result, beyond=beyond)))
    warn_of_faults(result)
