"""`snakeleague export`: an arena's games in the official engine's format."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from snakeleague.errors import SnakeleagueError
from snakeleague.system.text import pasteable


def export(
    folder: Annotated[Path, typer.Argument(metavar="ARENA_DIR", help="From `arena --out`.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a file for each game here.")
    ] = None,
    game: Annotated[
        int | None, typer.Option(metavar="N", help="Only game N; printed if there is no --out.")
    ] = None,
) -> None:
    """Write an arena's games as `battlesnake play --output` would."""
    if out is None and game is None:
        raise SnakeleagueError("give --out DIR for all games, or --game N to print one")
    from snakeleague.records.archive import arena_games, export_game, game_numbered

    count, down, games = 0, 0, arena_games(folder)
    for found in games if game is None else [game_numbered(games, game, folder)]:
        if out is None:
            sys.stdout.buffer.write(found.official())
            return
        if game is None and found.record.down:  # That format could not say so.
            down += 1
        else:
            export_game(found, out)
            count += 1
    if out is not None:
        print(f"Games exported to {pasteable(out)}: {count:,}")
    if down:
        print(f"Games left out because a player was down: {down:,}")
