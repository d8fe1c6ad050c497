"""`snakeleague arena`: a tournament between any players."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from snakeleague.cli import options
from snakeleague.errors import SnakeleagueError
from snakeleague.system.text import plural
from snakeleague.views.console import warn
from snakeleague.views.progress import showing_games
from snakeleague.views.standings import Json, print_standings

_MODE = (
    "standard, duel, royale, constrictor, wrapped, wrapped-constrictor, snail, solo or blackout. "
    "Default: the first network's own game, or else standard with no more snakes than players."
)
_BY = "What counts: the game's payoff, which in Battlesnake is the finishing place, or only wins."
_JOBS = "Default: all cores for bots and networks, one game at a time for URLs and functions."

Seed = Annotated[int, typer.Option(help="The same seed gives the same games.")]
Jobs = Annotated[int | None, typer.Option(metavar="N", help=_JOBS)]
Timeout = Annotated[int, typer.Option(metavar="MS", help="For a move.")]


def _rule(text: str) -> object:
    return typer.Option(metavar="N", help=text, rich_help_panel="The game")


def arena(
    players: Annotated[list[str], typer.Argument(metavar="PLAYER...", help=options.PLAYER)],
    games: Annotated[
        int | None, typer.Option(metavar="N", help="For each line-up of players (default 100).")
    ] = None,
    seed: Seed = 0,
    gauntlet: Annotated[
        bool, typer.Option("--gauntlet", help="The first player, in one seat, meets all others.")
    ] = False,
    sprt: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="LOW HIGH", help="Stop once the first player's Elo lead is decided."),
    ] = None,
    by: Annotated[Literal["payoff", "wins"], typer.Option(help=_BY)] = "payoff",
    sample: Annotated[
        bool, typer.Option("--sample", help="Networks sample moves instead of playing greedily.")
    ] = False,
    think_ms: options.ThinkMs = 0,
    simulations: options.Simulations = 0,
    threads: Annotated[int, typer.Option(metavar="N", help="For each search.")] = 1,
    jobs: Jobs = None,
    timeout: Timeout = 500,
    sequential: Annotated[
        bool, typer.Option("--sequential", help="Ask a game's snakes one after another.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep every game here, and resume from it.")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Servers and functions in --out have not changed.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    ray: options.Ray = None,
    plugins: options.Plugins = None,
    other: options.OtherGame = None,
    mode: Annotated[str | None, typer.Option(help=_MODE, rich_help_panel="The game")] = None,
    size: Annotated[int | None, _rule("The board's side (default: the mode's).")] = None,
    height: Annotated[int | None, _rule("For a board that is not square.")] = None,
    snakes: Annotated[int | None, _rule("In each game (default: the mode's).")] = None,
    turn_limit: Annotated[int | None, _rule("Survivors draw after it (default 2000).")] = None,
    food_spawn_chance: Annotated[int | None, _rule("In percent (default 15).")] = None,
    minimum_food: Annotated[int | None, _rule("Always on the board (default 1).")] = None,
    hazard_damage: Annotated[int | None, _rule("For each turn in one (default 14).")] = None,
    shrink_every: Annotated[int | None, _rule("Turns, in royale (default 25).")] = None,
    view_radius: Annotated[int | None, _rule("Fog beyond so many cells; 0 for none.")] = None,
) -> None:
    """Find out which player is better: bots, checkpoints, servers or Python functions."""
    from snakeleague.arena.tournament import Tournament, game_for, plan_for
    from snakeleague.battlesnake.game import Battlesnake
    from snakeleague.battlesnake.players import trained_games
    from snakeleague.games import load_game
    from snakeleague.players import Effort, resolve_players
    from snakeleague.players.remote.protocol import DownError
    from snakeleague.ratings import Sprt
    from snakeleague.records.arena.folder import with_stored_opening
    from snakeleague.workers.cluster import workers_at

    if resume and not out:
        raise SnakeleagueError("--resume needs the --out DIR that holds the games so far")
    own = load_game(other) if other else Battlesnake()
    effort = Effort(think_ms, simulations, threads)
    entrants = resolve_players(players, own, sample=sample, effort=effort)
    chosen: Json = {
        "size": size,
        "height": size if height is None else height,
        "snakes": snakes,
        "turn_limit": turn_limit,
        "food_spawn_chance": food_spawn_chance,
        "minimum_food": minimum_food,
        "hazard_damage": hazard_damage,
        "shrink_every": shrink_every,
        "view_radius": view_radius,
    }
    game = game_for(entrants, other, mode, {k: v for k, v in chosen.items() if v is not None})
    homes = {} if other or mode else trained_games(entrants)
    if len({home.caption for home in homes.values()}) > 1:
        listed = "; ".join(f"{name}: {home.caption}" for name, home in homes.items())
        warn(f"these networks were trained on different games, and play the first's. {listed}")
    plan = with_stored_opening(out, plan_for(entrants, game, seed, gauntlet, timeout))
    tournament = Tournament(plan, entrants, games, Sprt(*sprt) if sprt else None, by)
    try:
        with (
            workers_at(ray) as workers,
            showing_games(tournament, endless=bool(sprt) and games is None) as on_game,
        ):
            tournament.run(out, jobs, sequential, on_game, resume, workers)
    except (KeyboardInterrupt, DownError) as stop:
        played = tournament.standings.games
        if played:
            print_standings(tournament.describe(), as_json)
        how = "the same command with --resume goes on" if out else "--out DIR would let it resume"
        if isinstance(stop, KeyboardInterrupt):
            warn(f"interrupted; {how}")
            raise typer.Exit(130) from None
        if not played:
            raise
        kept = f"The result has only the {plural(played, 'game')} before"
        raise SnakeleagueError(f"{stop}. {kept}; {how}") from None
    print_standings(tournament.describe(), as_json)
