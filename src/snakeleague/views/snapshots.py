"""The table that ends a run: how its snapshots stood, from the first to the last."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from snakeleague.views.console import print_table

if TYPE_CHECKING:
    from snakeleague.ratings import Ratings
    from snakeleague.training.league.rated import Scale

_ROWS = 20


def _figures(ratings: "Ratings", scale: "Scale") -> tuple[list[str], dict[str, list[str]]]:
    """The headings, and each player's cells."""
    headings, cells = ["Return" if scale.stake else "Elo", "95% interval", "Games"], {}
    for player in ratings.players:
        value, low, high = scale.text(player)
        level = [f"{scale.level(player.elo):.1f}"] if scale.levels else []
        cells[player.name] = [*level, value, f"{low} to {high}", f"{player.games:,}"]
    return ["Level", *headings] if scale.levels else headings, cells


def print_snapshots(
    best: str,
    ratings: "Ratings",
    scale: "Scale",
    exploitabilities: Mapping[str, float],
    sampled: bool,
) -> None:
    """Print the snapshots. Of many, it shows the best, the last and an even spread of others."""
    if exploitabilities:
        headings = ["Exploitability"]
        cells = {name: [f"{gain:.3f}"] for name, gain in exploitabilities.items()}
        note = "Exploitability is a best response's mean return against it, so lower is better."
    else:
        headings, cells = _figures(ratings, scale)
        unit = "Return is the mean against" if scale.stake else "Elo is measured from"
        way = "sample their moves" if sampled else "play greedily"
        note = f"{unit} {scale.anchor}. In rated games networks {way}."
    snapshots = sorted(
        (name for name in cells if name.startswith("snapshot-")), key=lambda name: (len(name), name)
    )
    notes = {snapshots[-1]: "final"} | {best: "best, final" if best == snapshots[-1] else "best"}
    spread = {snapshots[round(row * (len(snapshots) - 1) / (_ROWS - 1))] for row in range(_ROWS)}
    shown = [name for name in snapshots if name in spread or name in notes]
    members = sorted(name for name in cells if name.startswith("outside-"))
    rows = [(name, notes.get(name, ""), *cells[name]) for name in (*members, *shown)]
    print_table(("Player", "", *headings), rows, text_columns=2)
    some = f"{len(shown)} of {len(snapshots)} snapshots. " * (len(shown) < len(snapshots))
    print(f"\n{some}{note}")
