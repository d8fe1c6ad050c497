"""`snakeleague arena`: a tournament between any players."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from snakeleague.cli import options
from snakeleague.cli.output import console, print_json, print_table, printable, warn

if TYPE_CHECKING:
    from snakeleague.arena.tournament import Tournament

Json = dict[str, Any]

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
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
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

    from snakeleague.arena.players import load_entrants, usual_game
    from snakeleague.arena.tournament import Tournament, plan_for
    from snakeleague.battlesnake.search import Effort
    from snakeleague.battlesnake.settings import Settings
    from snakeleague.ratings import Sprt

    entrants = load_entrants(players, sample=sample, effort=Effort(think_ms, simulations, threads))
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
    usual = usual_game(entrants, snakes) if mode is None else Settings(mode=mode)
    game = Settings(**asdict(usual) | {k: v for k, v in chosen.items() if v is not None})
    plan = plan_for(entrants, game, seed, gauntlet, timeout)
    tournament = Tournament(plan, entrants, games, Sprt(*sprt) if sprt else None)
    try:
        with _progress(tournament, endless=bool(sprt) and games is None) as on_game:
            tournament.run(out, jobs, sequential, on_game)
    except KeyboardInterrupt:
        if tournament.standings.games:
            _report(tournament.describe(), as_json)
        warn("interrupted; " + ("the same command resumes" if out else "--out DIR would resume"))
        raise typer.Exit(130) from None
    _report(tournament.describe(), as_json)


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


def _report(result: Json, as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        players = sorted(result["players"], key=lambda player: -(player["elo"] or 0))
        print(_heading(result), end="\n\n")
        for show in (_print_results, _print_deaths, _print_answers):
            show(players)
        for line in _findings(result):
            print(printable(line))
    for player in result["players"]:
        if player["faults"]:
            fault, count = next(iter(player["faults"].items()))
            warn(
                f"{player['name']} failed to answer properly in {player['faulty_games']:,} of its "
                f"{player['games']:,} games, most often ({count:,} times) at {fault}"
            )


def _heading(result: Json) -> str:
    game = "{mode}, {size}x{height}, snakes: {snakes}".format(**result["game"])
    kind = "Gauntlet" if result["gauntlet"] else "Round robin"
    return f"{kind}: {game}, games: {result['games']:,}, seed: {result['seed']}"


def _cell(template: str, *values: object) -> str:
    return "-" if None in values else template.format(*values)


def _print_results(players: list[Json]) -> None:
    rows = [
        [
            p["name"],
            *(f"{p[key]:,}" for key in ("games", "wins", "draws", "losses")),
            _cell("{:.1%}", p["score"]),
            _cell("{:.1%}-{:.1%}", p["score_low"], p["score_high"]).replace("%-", "-"),
            _cell("{:z.0f}", p["elo"]),
            "-" if p["elo"] is None else f"±{p['high'] - p['elo']:.0f}",
        ]
        for p in players
    ]
    print_table(["name", "games", "won", "drawn", "lost", "score", "95%", "elo", "95%"], rows)
    print()


def _print_deaths(players: list[Json]) -> None:
    short = {
        "wall-collision": "wall",
        "snake-self-collision": "self",
        "snake-collision": "body",
        "head-collision": "head",
        "out-of-health": "starved",
        "hazard": "hazard",
    }
    rows = [
        [
            p["name"],
            "/".join(map(str, p["places"])),
            _cell("{:.0f}", p["mean_turns"]),
            *(f"{p['deaths'].get(cause, 0):,}" for cause in short),
        ]
        for p in players
    ]
    print_table(["name", "places", "turns", *short.values()], rows)
    print()


def _print_answers(players: list[Json]) -> None:
    counts = ("moves", "timeouts", "errors", "faulty_games")
    rows = [
        [
            p["name"],
            *(f"{p['latency_ms'][key]:.1f}" for key in ("mean", "max")),
            *(f"{p[key]:,}" for key in counts),
        ]
        for p in players
        if p["latency_ms"]
    ]
    if rows:
        print_table(["name", "mean ms", "max ms", *(key.replace("_", " ") for key in counts)], rows)
        print()


def _findings(result: Json) -> Iterator[str]:
    players = result["players"]
    if any(player["elo"] is not None for player in players):
        yield f"Intervals are 95%. Elo is measured from {result['anchor'] or 'the mean'}."
    for way in ("greedy", "sampled", "searched"):
        if names := [player["name"] for player in players if player["play"] == way]:
            yield f"Played with {way} moves: {', '.join(names)}."
    if result["cut_short"]:
        limit = result["game"]["turn_limit"]
        yield f"Games stopped at the limit of {limit:,} turns: {result['cut_short']:,}."
    if match := result["match"]:
        yield (
            f"{players[0]['name']} against {players[1]['name']}: "
            + "{elo:+z.0f} Elo ({low:+z.0f} to {high:+z.0f}); ".format(**match)
            + f"likelihood of superiority {match['los']:.1%}."
        )
    if test := result["sprt"]:
        verdict = {
            "H1": "H1 accepted: the lead is above {low:g} Elo",
            "H0": "H0 accepted: the lead is below {high:g} Elo",
            None: "undecided; play more games",
        }[test["accepted"]]
        ratio = "log-likelihood ratio {llr:z.2f} ({bounds[0]:.2f}, {bounds[1]:.2f})"
        yield f"SPRT of H0 {{low:g}} against H1 {{high:g}} Elo: {ratio}; {verdict}.".format(**test)
