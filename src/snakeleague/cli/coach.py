"""`snakeleague coach` and `snakeleague drill`."""

from pathlib import Path
from typing import Annotated

import typer

from snakeleague.cli import options
from snakeleague.views.console import print_json, warn
from snakeleague.views.status import showing_status

_SOURCES = "Arena folders, game files and folders of them; or one player, which first plays."
_SNAKE = "Whose games these are. Default: the recording server's, or the one name in all games."
_GAMES = "For a player to play (default 200), or the most to take from each source."
_MODE = "A player's game (default: standard), or that of ladder files which state no rules."
_SIMULATIONS = "For each position that the confirming search looks at."


def coach(
    sources: Annotated[list[str], typer.Argument(metavar="SOURCE...", help=_SOURCES)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the page and the tests.")],
    snake: Annotated[str | None, typer.Option(metavar="NAME", help=_SNAKE)] = None,
    games: Annotated[int | None, typer.Option(metavar="N", min=1, help=_GAMES)] = None,
    against: Annotated[
        list[str] | None, typer.Option(metavar="PLAYER", help="Its rivals. Default: heuristic.")
    ] = None,
    mode: Annotated[str | None, typer.Option(help=_MODE)] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives a player the same games.")] = 0,
    simulations: Annotated[
        int, typer.Option(metavar="N", min=1, max=200_000, help=_SIMULATIONS)
    ] = 300,
    resume: Annotated[
        bool, typer.Option("--resume", help="The server or function in --out has not changed.")
    ] = False,
    since: Annotated[
        Path | None, typer.Option(metavar="DIR", help="An earlier review, to compare with.")
    ] = None,
    plugins: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Find the remedies that would gain a snake most, and make a test of each clear mistake."""
    import msgspec

    from snakeleague.coach.comparison import changes
    from snakeleague.coach.lesson import lesson_from
    from snakeleague.coach.sources import gathered
    from snakeleague.records.reviews import read_summary
    from snakeleague.views.coach import print_lesson, save_page

    earlier = read_summary(since) if since else None
    try:
        with showing_status() as say:
            material = gathered(
                sources, out, say, snake, against or [], games, mode, seed=seed, resume=resume
            )
            lesson = lesson_from(material, out, say, simulations)
    except KeyboardInterrupt:
        warn("interrupted; the same command with --resume goes on")
        raise typer.Exit(130) from None
    changed = changes(earlier, lesson.summary()) if earlier else None
    save_page(lesson, out, changed)
    if as_json:
        compared = changed and msgspec.to_builtins([change._asdict() for change in changed])
        print_json(lesson.document() | {"since": compared})
    else:
        print_lesson(lesson, out, changed)


def drill(
    player: Annotated[str, typer.Argument(help=options.PLAYER)],
    folder: Annotated[
        Path | None, typer.Argument(help="The coach's DIR/positions. Default: the shipped set.")
    ] = None,
    plugins: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Test a snake on positions with known good moves. Exits with 1 if it fails any."""
    from snakeleague.coach import drill as drilling
    from snakeleague.server.player import Player
    from snakeleague.views.coach import print_drill

    with showing_status() as say:
        result = drilling.drill(Player(player), folder, say)
    if as_json:
        print_json(result.document())
    else:
        print_drill(result)
    if result.failures:
        raise typer.Exit(1)
