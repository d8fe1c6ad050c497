"""`snakeleague train`."""

import contextlib
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from snakeleague.cli import browse, options
from snakeleague.system.text import pasteable
from snakeleague.views.progress import showing_progress
from snakeleague.views.snapshots import print_snapshots
from snakeleague.views.tensorboard import logging_to

if TYPE_CHECKING:
    from snakeleague.training.league.meter import Progress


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
            help="A player that joins the pool; in Battlesnake, a URL or function as a clone."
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
                from snakeleague.views.report.live import LiveReport

                live = LiveReport([out], training=True)
                stack.enter_context(browse.showing(live.page, live.actions, port, no_browser))
            readers.append(stack.enter_context(showing_progress()))
            from snakeleague.training.recipes import run

            def show(progress: "Progress") -> None:
                for reader in readers:
                    reader(progress)

            trained = run.train(
                out,
                preset=preset,
                config=config,
                settings=settings,
                progress=show,
                ray=ray,
                tell=options.tell,
            )
            if watch:
                live.see_out()
    except KeyboardInterrupt:
        print("\nStopped. The same command resumes from the last snapshot.", file=sys.stderr)
        raise typer.Exit(130) from None
    print()
    print_snapshots(
        trained.best_name, trained.ratings, trained.scale, trained.exploitabilities, trained.sampled
    )
    print(f"\n{trained.verdict}")
    print(f"The report is {pasteable(trained.report)}")
    program = sys.argv[0] if Path(sys.argv[0]).stem == "snakeleague" else "snakeleague"
    purpose, command = "To play live games", ["serve", os.fspath(trained)]
    if trained.game:
        purpose = "To measure it"
        command = ["arena", os.fspath(trained), trained.scale.anchor, "--game", trained.game]
    command += [word for name in trained.plugins for word in ("--plugin", name)]
    print(f"{purpose}:\n\n    {pasteable(program, *command)}")
