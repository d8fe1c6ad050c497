"""`snakeleague train`."""

import contextlib
import os
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from snakeleague.cli import browse, options
from snakeleague.views.console import print_table, printable
from snakeleague.views.progress import showing_progress
from snakeleague.views.tensorboard import logging_to

if TYPE_CHECKING:
    from snakeleague.league.meter import Progress
    from snakeleague.recipes.run import Trained

_ROWS = 12


def _print_ratings(trained: "Trained") -> None:
    """The best and the last snapshot, the anchor, and others spread evenly among them."""
    players = trained.ratings.players
    last = max(player.name for player in players if player.name.startswith("snapshot-"))
    notes = {trained.anchor: "anchor", last: "final", trained.best_name: "best"}
    if last == trained.best_name:
        notes[last] = "best, final"
    spread = {round(row * (len(players) - 1) / (_ROWS - 1)) for row in range(_ROWS)}
    rows = [
        (p.name, notes.get(p.name, ""), f"{p.elo:+.0f}", f"{p.low:+.0f} to {p.high:+.0f}", p.games)
        for index, p in enumerate(players)
        if index in spread or p.name in notes
    ]
    print_table(("Player", "", "Elo", "95% interval", "Games"), rows, text_columns=2)
    print(f"\n{len(rows)} of {len(players)} players. In rated games networks play greedily.")


def train(
    out: Annotated[Path, typer.Option(help="The run folder. A run that is there is resumed.")],
    mode: options.Mode = None,
    size: options.Size = None,
    snakes: options.Snakes = None,
    game: options.OtherGame = None,
    minutes: options.Minutes = None,
    iterations: options.Iterations = None,
    seed: options.Seed = None,
    preset: options.Preset = None,
    config: options.ConfigFile = None,
    algorithm: Annotated[str | None, typer.Option(help="ppo, a2c or reinforce.")] = None,
    network: options.NetworkKind = None,
    encoder: options.Encoder = None,
    init: Annotated[str | None, typer.Option(help="Start from this checkpoint or run.")] = None,
    matchmaking: Annotated[
        str | None,
        typer.Option(help="mixed, latest, uniform, recent, pfsp, pfsp-even, nash or MODULE:NAME."),
    ] = None,
    member: Annotated[
        list[str] | None,
        typer.Option(
            help="A player that joins the pool; a URL or Python snake does so as a clone."
        ),
    ] = None,
    assignments: options.Assignments = None,
    ray: options.Ray = None,
    plugins: options.Plugins = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Serve the report, live, on a local page.")
    ] = False,
    port: browse.Port = 0,
    no_browser: browse.NoBrowser = False,
    tensorboard: Annotated[
        bool, typer.Option("--tensorboard", help="Also log to the run's folder `tensorboard`.")
    ] = False,
) -> None:
    """Learn by self-play against a league. By default: four snakes on 11x11, three minutes."""
    flags = options.game_flags(mode, size, snakes) | {
        "game": game,
        "minutes": minutes,
        "iterations": iterations,
        "seed": seed,
        "learn.algorithm": algorithm,
        "network.kind": network,
        "encoder": encoder,
        "init": init,
        "league.matchmaking": matchmaking,
        "league.members": member or None,
    }
    settings = options.settings_of(assignments, flags)
    try:
        with contextlib.ExitStack() as stack:
            readers = [stack.enter_context(logging_to(out / "tensorboard"))] if tensorboard else []
            if watch:
                from snakeleague.views.report.build import LiveReport

                live = LiveReport([out])
                news = {"news": (str, live.news)}
                stack.enter_context(browse.showing(live.page, news, port, no_browser))
            readers.append(stack.enter_context(showing_progress()))
            from snakeleague.recipes import run

            def show(progress: "Progress") -> None:
                for reader in readers:
                    reader(progress)

            trained = run.train(
                out, preset=preset, config=config, settings=settings, progress=show, ray=ray
            )
            if watch:
                live.see_out()
    except KeyboardInterrupt:
        print("\nStopped. The same command resumes from the last snapshot.", file=sys.stderr)
        raise typer.Exit(130) from None
    print()
    _print_ratings(trained)
    print(f"\n{trained.verdict}")
    print(printable(f"The report is {trained.report}"))
    program = sys.argv[0] if Path(sys.argv[0]).stem == "snakeleague" else "snakeleague"
    purpose, command = "To play live games", ["serve", os.fspath(trained)]
    if trained.game:
        purpose = "To measure it"
        command = ["arena", os.fspath(trained), trained.anchor, "--game", trained.game]
    command += [word for name in trained.plugins for word in ("--plugin", name)]
    print(f"{purpose}:\n\n    " + printable(shlex.join([program, *command])))
