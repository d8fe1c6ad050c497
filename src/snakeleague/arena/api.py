"""`snakeleague arena` for Python."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from snakeleague.agents import resolve_players
from snakeleague.agents.resolver import Source
from snakeleague.arena.tournament import Tournament, game_for, plan_for
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.settings import Settings
from snakeleague.errors import SnakeleagueError
from snakeleague.games import load_game
from snakeleague.games.passed import game_name
from snakeleague.ratings import Sprt
from snakeleague.records.arena.folder import with_stored_opening
from snakeleague.system.tables import data_frame, html_table
from snakeleague.workers import THREADS


class Result(dict[str, Any]):
    """The arena's JSON, which a notebook shows as standings."""

    def to_frame(self) -> Any:
        """A row for each player, in a `pandas.DataFrame`."""
        return data_frame(self["players"]).set_index("name")

    def _repr_html_(self) -> str:
        def row(p: Mapping[str, Any]) -> list[object]:
            score = "{score:.1%} ({score_low:.1%} to {score_high:.1%})"
            return [
                *(p[key] for key in ("name", "games", "wins", "draws", "losses")),
                "" if p["score"] is None else score.format(**p),
                "" if p["elo"] is None else "{elo:+z.0f} ({low:+z.0f} to {high:+z.0f})".format(**p),
            ]

        players = sorted(self["players"], key=lambda player: -(player["elo"] or 0))
        headers = "Player", "Games", "Won", "Drawn", "Lost", "Score (95%)", "Elo (95%)"
        return html_table(headers, map(row, players))


def check_rules(rules: Mapping[str, Any]) -> None:
    if unknown := rules.keys() - (set(Settings.__struct_fields__) - {"rewards"}):
        raise SnakeleagueError(f"a tournament has no setting {min(unknown)!r}")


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
    game: str | Callable[[], Any] | None = None,
    mode: str | None = None,
    **rules: int,
) -> Result:
    """What `snakeleague arena --json` prints. `rules` are such as `size` and `turn_limit`."""
    check_rules(rules)
    game = game_name(game)
    entrants = resolve_players(players, load_game(game) if game else Battlesnake())
    folder = None if out is None else Path(out)
    plan = plan_for(entrants, game_for(entrants, game, mode, rules), seed, gauntlet, timeout)
    whole = Tournament(
        with_stored_opening(folder, plan), entrants, games, Sprt(*sprt) if sprt else None
    )
    whole.run(folder, jobs, sequential, lambda: None, resume, THREADS)
    return Result(whole.describe())
