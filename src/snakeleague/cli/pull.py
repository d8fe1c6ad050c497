"""`snakeleague pull`."""

from pathlib import Path
from typing import Annotated

import typer

from snakeleague.errors import SnakeleagueError
from snakeleague.views.console import printable, warn


def pull(
    games: Annotated[
        list[str], typer.Argument(metavar="URL_OR_ID...", help="A game's link, or its id.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Games that it holds are skipped.")],
    site: Annotated[
        str, typer.Option(metavar="URL", help="Where to ask for a bare id.")
    ] = "https://arena.battlesnake.com",
) -> None:
    """Download games from the live site."""
    from snakeleague.records.ladder import site as ladder

    failed = 0
    for result in ladder.pull(games, out, site):
        if isinstance(result, SnakeleagueError):
            warn(str(result))
            failed += 1
        else:
            print(printable(f"{'Wrote' if result.new else 'Kept'} {result.path}"), flush=True)
    if failed:
        raise SnakeleagueError(f"games that could not be pulled: {failed:,}")
