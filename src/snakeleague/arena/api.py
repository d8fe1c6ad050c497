"""`snakeleague arena` for Python."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from snakeleague.agents import resolve_players
from snakeleague.agents.resolver import Source
from snakeleague.arena.tournament import Tournament, game_for, plan_for
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.settings import Settings
from snakeleague.errors import SnakeleagueError
from snakeleague.games import load_game
from snakeleague.ratings import Sprt
from snakeleague.records.arena.folder import with_stored_opening
from snakeleague.workers import THREADS


def tournament(
    *players: Source,
    games: int | None = None,
    seed: int = 0,
    gauntlet: bool = False,
    sprt: Sequence[float] | None = None,
    jobs: int | None = None,
    timeout: int = 500,
    sequential: bool = False,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    game: str | None = None,
    mode: str | None = None,
    **rules: int,
) -> dict[str, Any]:
    """What `snakeleague arena --json` prints. `rules` are such as `size` and `turn_limit`."""
    if unknown := rules.keys() - (set(Settings.__struct_fields__) - {"rewards"}):
        raise SnakeleagueError(f"a tournament has no setting {min(unknown)!r}")
    entrants = resolve_players(players, load_game(game) if game else Battlesnake())
    folder = None if out is None else Path(out)
    plan = plan_for(entrants, game_for(entrants, game, mode, rules), seed, gauntlet, timeout)
    whole = Tournament(
        with_stored_opening(folder, plan), entrants, games, Sprt(*sprt) if sprt else None
    )
    whole.run(folder, jobs, sequential, lambda: None, resume, THREADS)
    return whole.describe()
