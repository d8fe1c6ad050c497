"""`snakeleague arena`: a tournament between any players."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from snakeleague.cli import options
from snakeleague.cli.output import console, warn
from snakeleague.cli.standings import Json, print_standings
from snakeleague.errors import SnakeleagueError

if TYPE_CHECKING:
    from snakeleague.arena.tournament import Tournament

_PLAYER = (
    "champion, heuristic, random, a checkpoint, a run folder, an http(s):// URL, or "
    "file.py:function. NAME=PLAYER labels it, and PLAYER,think-ms=10 sets its own search."
)
_MODE = (
    "standard, duel, royale, constrictor, wrapped, wrapped-constrictor, snail or solo. Default: "
    "the first network's own game, else standard, with no more snakes than players."
)
_JOBS = "Default: all cores for bots and networks, one game at a time for URLs and functions."


def _rule(text: str) -> object:
    return typer.Option(metavar="N", help=text, rich_help_panel="The game")


def arena(
    players: Annotated[list[str], typer.Argument(metavar="PLAYER...", help=_PLAYER)],
    games: Annotated[
        int | None, typer.Option(metavar="N", help="For each line-up of players (default 100).")
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same games.")] = 0,
    gauntlet: Annotated[
        bool, typer.Option("--gauntlet", help="The first player, in one seat, meets all others.")
    ] = False,
    sprt: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="LOW HIGH", help="Stop once the first player's Elo lead is decided."),
    ] = None,
    sample: Annotated[
        bool, typer.Option("--sample", help="Networks sample moves instead of playing greedily.")
    ] = False,
    think_ms: options.ThinkMs = 0,
    simulations: options.Simulations = 0,
    threads: Annotated[int, typer.Option(metavar="N", help="For each search.")] = 1,
    jobs: Annotated[int | None, typer.Option(metavar="N", help=_JOBS)] = None,
    timeout: Annotated[int, typer.Option(metavar="MS", help="For a move.")] = 500,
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
    other: options.OtherGame = None,
    mode: Annotated[str | None, typer.Option(help=_MODE, rich_help_panel="The game")] = None,
    size: Annotated[int | None, _rule("The board's side (default 11).")] = None,
    height: Annotated[int | None, _rule("For a board that is not square.")] = None,
    snakes: Annotated[int | None, _rule("In each game (default: the mode's).")] = None,
    turn_limit: Annotated[int | None, _rule("Survivors draw after it (default 2000).")] = None,
    food_spawn_chance: Annotated[int | None, _rule("In percent (default 15).")] = None,
    minimum_food: Annotated[int | None, _rule("Always on the board (default 1).")] = None,
    hazard_damage: Annotated[int | None, _rule("For each turn in one (default 14).")] = None,
    shrink_every: Annotated[int | None, _rule("Turns, in royale (default 25).")] = None,
) -> None:
    """Find out which player is better: bots, checkpoints, servers or Python functions."""
    from msgspec.structs import asdict

    from snakeleague.arena.folder import with_stored_opening
    from snakeleague.arena.outsiders import DownError
    from snakeleague.arena.plan import OtherGame
    from snakeleague.arena.players import load_entrants, usual_game
    from snakeleague.arena.tournament import Tournament, plan_for
    from snakeleague.battlesnake.search import Effort
    from snakeleague.battlesnake.settings import Settings, check_range
    from snakeleague.cluster import on_ray
    from snakeleague.games import load_game
    from snakeleague.play import opening_steps
    from snakeleague.ratings import Sprt

    if resume and not out:
        raise SnakeleagueError("--resume needs the --out DIR that holds the games so far")
    own, effort = load_game(other) if other else None, Effort(think_ms, simulations, threads)
    entrants = load_entrants(players, sample=sample, effort=effort, game=own)
    chosen: Json = {
        "size": size,
        "height": size if height is None else height,
        "snakes": snakes,
        "turn_limit": turn_limit,
        "food_spawn_chance": food_spawn_chance,
        "minimum_food": minimum_food,
        "hazard_damage": hazard_damage,
        "shrink_every": shrink_every,
    }
    chosen = {name: value for name, value in chosen.items() if value is not None}
    game: Settings | OtherGame
    if other and own:
        if chosen or mode:
            raise SnakeleagueError("--mode and the other rules are Battlesnake's, not for --game")
        check_range("the number of seats in an arena's game", own.seats, 2, 1000)
        game = OtherGame(other, own.seats, opening=opening_steps(own) or 0)
    else:
        usual = usual_game(entrants, snakes) if mode is None else Settings(mode=mode)
        game = Settings(**asdict(usual) | chosen)
    plan = with_stored_opening(out, plan_for(entrants, game, seed, gauntlet, timeout))
    tournament = Tournament(plan, entrants, games, Sprt(*sprt) if sprt else None)
    try:
        with on_ray(ray), _progress(tournament, endless=bool(sprt) and games is None) as on_game:
            tournament.run(out, jobs, sequential, on_game, resume)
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
        raise SnakeleagueError(f"{stop}. Only the {played:,} games before count; {how}") from None
    print_standings(tournament.describe(), as_json)


@contextmanager
def _progress(tournament: "Tournament", *, endless: bool) -> Iterator[Callable[[], None]]:
    """A bar on a terminal, and elsewhere a plain line now and then."""
    from rich import progress

    screen, total = console(stderr=True), None if endless else tournament.total
    columns = progress.BarColumn(), progress.TextColumn("{task.description}", markup=False)
    bar = progress.Progress(
        *columns, progress.TimeRemainingColumn(), console=screen, transient=True
    )
    task = bar.add_task("starting", total=total)
    pause = 0.1 if screen.is_terminal else 10
    due = time.monotonic() + pause

    def on_game() -> None:
        nonlocal due
        if time.monotonic() >= due:
            due, standings = time.monotonic() + pause, tournament.standings
            text = f"{standings.games:,}{f' of {total:,}' if total else ''} games; "
            text += "first player +{} ={} -{}".format(*standings.leadoff)
            bar.update(task, completed=standings.games, description=text)
            if not screen.is_terminal:
                screen.print(text)

    with bar if screen.is_terminal else nullcontext():
        yield on_game
