"""`snakeleague gauge`: a player's level."""

from typing import Annotated

import typer

from snakeleague.cli import options
from snakeleague.cli.arena import Jobs, Seed, Timeout
from snakeleague.system.text import plural
from snakeleague.views.console import warn
from snakeleague.views.gauge import print_gauge
from snakeleague.views.status import showing_status

_MODE = "duel or standard. Default: a network's own game, or else duel."


def gauge(
    player: Annotated[str, typer.Argument(help=options.PLAYER)],
    mode: Annotated[str | None, typer.Option(help=_MODE)] = None,
    margin: Annotated[
        float, typer.Option(metavar="ELO", help="Stop once the 95% interval is ± this.")
    ] = 50,
    minutes: Annotated[float | None, typer.Option(help="Stop after this long at most.")] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    timeout: Timeout = 500,
    as_json: options.Json = False,
    plugins: options.Plugins = None,
) -> None:
    """Find a player's level from 1 to 10, and its Elo, by games against the nearest levels."""
    from snakeleague.arena.gauge import Gauge

    found = Gauge(player, mode, seed, timeout)
    try:
        with showing_status() as show:
            for elo, so_far in found.run(margin, minutes, jobs):
                show(f"{plural(found.games, 'game')}: {elo:+z.0f} ± {so_far:.0f} Elo")
    except KeyboardInterrupt:
        warn("interrupted")
        raise typer.Exit(130) from None
    finally:
        if found.games:
            print_gauge(found.describe(), as_json)
