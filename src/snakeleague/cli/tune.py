"""`snakeleague tune`: better values for a snake's own constants."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from snakeleague.cli import options
from snakeleague.cli.arena import Jobs, Seed, Timeout
from snakeleague.errors import check_between, check_range
from snakeleague.system.text import pasteable, plural
from snakeleague.views.console import printable, warn
from snakeleague.views.status import showing_status

_PLAYER = (
    "file.py:function, or run:COMMAND, which starts a server on $PORT. PLAYER,NAME=VALUE sets a "
    "starting value."
)
_PARAM = (
    "A module-level constant of the Python snake, or an environment variable of the server. It "
    "takes whole numbers if LOW, HIGH and its start are written so; else write 0.0:1.0."
)


def tune(
    player: Annotated[str, typer.Argument(help=_PLAYER)],
    ranges: Annotated[list[str], typer.Option("--param", metavar="NAME=LOW:HIGH", help=_PARAM)],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="For its state, its page and its test's games.")
    ] = Path("tuning"),
    minutes: Annotated[
        float, typer.Option(help="Tune this long in all, and then test. More extends a tuning.")
    ] = 10,
    generations: Annotated[
        int | None, typer.Option(metavar="N", help="Tune for so many generations instead.")
    ] = None,
    games: Annotated[
        int, typer.Option(metavar="N", help="For each of a generation's 16 candidates.")
    ] = 8,
    gain: Annotated[
        float, typer.Option(metavar="ELO", help="The final SPRT tells this from no gain.")
    ] = 30,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with --out: the snake has not changed.")
    ] = False,
    mode: options.Mode = "duel",
    size: options.Size = None,
    snakes: options.Snakes = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    timeout: Timeout = 500,
    as_json: options.Json = False,
) -> None:
    """Tune a snake's constants by games, and test the result against its starting values."""
    from snakeleague.arena.tournament import Tournament
    from snakeleague.arena.tune import Tuner, terms_for
    from snakeleague.battlesnake.engine.settings import Settings
    from snakeleague.battlesnake.game import Battlesnake
    from snakeleague.players import resolve_players
    from snakeleague.records.tuning import opened_tuning
    from snakeleague.views import tuning as views

    check_between("the minutes", minutes, 0, 100_000)
    check_between("the gain in Elo", gain, 1, 1000)
    check_range("the number of generations", 1 if generations is None else generations, 1, 100_000)
    game = Settings(mode=mode or "duel", size=size, snakes=snakes)
    (entrant,) = resolve_players([player], Battlesnake())
    terms = terms_for(entrant, ranges, game, games, seed, timeout)

    def on_game(test: Tournament) -> None:
        match = test.standings.leadoff
        played = plural(match.games, "game")
        show(f"testing: {match.score:.1%} in {played} against the starting values")

    try:
        with opened_tuning(out, terms, resume) as tuning, showing_status() as show:
            plots = f"Plots: {pasteable(out / views.PAGE)}"
            lines = *map(views.range_line, terms.parameters), plots
            print(*map(printable, lines), sep="\n", file=sys.stderr)
            tuner = Tuner(entrant, tuning, out, jobs)
            while not tuner.is_spent(minutes, generations):
                known = tuner.fault
                tuner.step(lambda: show(views.progress_line(tuning)))
                views.save_page(out, tuning, tuner.fault)
                if tuner.fault != known:
                    warn(tuner.fault)
            result = tuner.test(gain, on_game)
            views.save_page(out, tuning, tuner.fault, result)
    except KeyboardInterrupt:
        warn("interrupted; add --resume to go on, and --minutes 0 to test what there is")
        raise typer.Exit(130) from None
    views.print_tuning(result, as_json)
