"""`snakeleague pull`."""

from pathlib import Path
from typing import Annotated

import typer

from snakeleague.errors import SnakeleagueError, check_range
from snakeleague.system.text import pasteable, plural
from snakeleague.views.console import warn

_LINKS = "The link to a snake's page on a leaderboard, or a game's link or id."


def pull(
    links: Annotated[list[str], typer.Argument(metavar="URL_OR_ID...", help=_LINKS)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Games that it holds are skipped.")],
    games: Annotated[
        int, typer.Option(metavar="N", help="How many of a snake's latest games to take.")
    ] = 100,
    site: Annotated[
        str, typer.Option(metavar="URL", help="Where to ask for a bare id.")
    ] = "https://arena.battlesnake.com",
) -> None:
    """Download games from the live site."""
    from snakeleague.records.ladder import site as ladder

    check_range("the number of games", games, 1, 10_000)
    failed = new = kept = 0
    for result in ladder.pull(links, out, site, games):
        if isinstance(result, SnakeleagueError):
            warn(str(result))
            failed += 1
        elif result.new:
            print(f"Wrote {pasteable(result.path)}", flush=True)
            new += 1
        else:
            kept += 1
    print(f"Fetched {plural(new, 'game')}, and skipped {kept:,} that the folder had.")
    if failed:
        raise SnakeleagueError(f"games that could not be pulled: {failed:,}")
