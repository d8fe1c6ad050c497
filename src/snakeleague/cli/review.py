"""`snakeleague replay` and `snakeleague analyse`."""

import dataclasses
import itertools
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from snakeleague.cli import options
from snakeleague.errors import SnakeleagueError, check_between, check_range
from snakeleague.system.text import pasteable
from snakeleague.views.console import print_json, warn

if TYPE_CHECKING:
    from snakeleague.battlesnake.api.board import Board
    from snakeleague.coach.story import Story

_SOURCE = (
    "A ladder game, a file from `battlesnake play` or `serve --record`, a folder of those, or an "
    "arena folder."
)
Source = Annotated[Path, typer.Argument(metavar="GAME", help=_SOURCE)]
Number = Annotated[
    int, typer.Option("--game", metavar="N", help="Which one, if there are several.")
]
Turns = Annotated[tuple[int, int] | None, typer.Option(metavar="FIRST LAST", help="Only these.")]


def _compiling(board: "Board") -> AbstractContextManager[None]:
    from snakeleague.battlesnake.champions import champion_for
    from snakeleague.battlesnake.compiling import compiling_game

    rules, snakes = board.rules, len(board.snakes)
    rules.refuse_fog("an analysis")
    encoder = champion_for(rules, snakes).network.encoding.name
    return compiling_game(rules, snakes, [encoder], ["step"], search=True)


def _read(
    source: Path,
    number: int,
    turns: tuple[int, int] | None,
    mode: str | None,
    on_first_board: Callable[["Board"], None] = lambda _: None,
) -> tuple["Story", str, str]:
    """The game, a name for it, and a text that tells it from all others."""
    from snakeleague.coach.story import Story
    from snakeleague.records.archive import find_games, game_numbered
    from snakeleague.views.pages import label

    game, path, number = game_numbered(find_games(source, mode, warn), number, source)
    for turn in itertools.islice(game.turns(), 1):
        on_first_board(turn.board)
    story, name = Story.of(game), label(path).removesuffix(".jsonl").removesuffix(".json")
    name += f"-{number}" * (path.is_dir() or number > 1)
    return story.between(*turns) if turns else story, name, f"game {number} in {path.resolve()}"


def _viewer(story: "Story", wanted: str | None) -> str | None:
    """Return the id of the snake whose view of a fogged game is wanted."""
    if not story.positions[0].board.rules.view_radius:
        if wanted is not None:
            raise SnakeleagueError("--snake picks whose view to show, and this game has no fog")
        return None
    names = {snake: role.name for snake, role in story.cast.items() if story.ours in (None, snake)}
    for snake, name in names.items():
        if wanted in (None, snake, name):
            return snake
    raise SnakeleagueError(f"the record has the view of {', '.join(map(repr, names.values()))}")


def replay(
    source: Source,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="FILE.html or FILE.gif. Default: GAME.html.")
    ] = None,
    terminal: Annotated[bool, typer.Option("--terminal", help="Show it here instead.")] = False,
    number: Number = 1,
    turns: Turns = None,
    mode: options.LadderMode = None,
    speed: Annotated[float, typer.Option(help="Turns a second, from 0.1 to 50.")] = 8,
    snake: Annotated[
        str | None, typer.Option(metavar="NAME", help="Under fog, whose view. Default: the first.")
    ] = None,
    force: options.Force = False,
) -> None:
    """Watch a recorded game: as a page, as a GIF, or in the terminal."""
    check_between("--speed", speed, 0.1, 50)
    if out and (terminal or out.suffix.lower() not in (".html", ".gif")):
        raise SnakeleagueError("give --out FILE.html, --out FILE.gif or --terminal")
    from snakeleague.views import pages
    from snakeleague.views.gif import gif
    from snakeleague.views.stories import story_data
    from snakeleague.views.terminal import print_summary, show_game

    story, name, game = _read(source, number, turns, mode)
    story = dataclasses.replace(story, viewer=_viewer(story, snake))
    if terminal:
        show_game(story, speed)
        return
    out, subject = out or Path(f"{name}.html"), f"replay of {game}"
    if out.suffix.lower() == ".gif":
        content = gif(story, speed, subject)
    else:
        content = pages.page("replay", name, {"story": story_data(story), "speed": speed}, subject)
    pages.save(out, content, force, subject)
    print_summary(story)
    print(f"Wrote {pasteable(out)}")


def _judge(source: Path, simulations: int, as_json: bool) -> None:
    from snakeleague.coach.analysis import MAX_SIMULATIONS
    from snakeleague.coach.judgement import Judgement
    from snakeleague.records.positions import board_of, read_position
    from snakeleague.views.analysis import print_judgement

    check_range("the number of simulations", simulations, 1, MAX_SIMULATIONS)
    request = read_position(source)
    with _compiling(board_of(request)):
        judgement = Judgement(request, simulations)
    if as_json:
        print_json(judgement.document())
    else:
        print_judgement(judgement)


def _print_position(story: "Story", turn: int, wanted: str | None) -> None:
    from snakeleague.coach.position import alive

    board = story.between(turn, turn).positions[0].board
    names = {snake: story.cast[snake].name for snake in alive(board)}
    wanted = story.ours if wanted is None else wanted
    found = [snake for snake, name in names.items() if wanted in (snake, name)]
    if not found:
        listed = ", ".join(map(repr, names.values()))
        raise SnakeleagueError(f"--snake must name one that lives on turn {turn}: {listed}")
    print_json(board.to_request(found[0]))


def analyse(
    source: Annotated[Path, typer.Argument(metavar="GAME", help=f"{_SOURCE} Or one /move body.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The page. Default: GAME-analysis.html.")
    ] = None,
    number: Number = 1,
    turns: Turns = None,
    mode: options.LadderMode = None,
    simulations: Annotated[int, typer.Option(metavar="N", help="For each turn.")] = 1000,
    position: Annotated[
        int | None, typer.Option(metavar="TURN", help="Only print this turn as a /move body.")
    ] = None,
    snake: Annotated[
        str | None, typer.Option(metavar="NAME", help="The `you` of --position, by name or id.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, and write no page.")] = False,
    force: options.Force = False,
) -> None:
    """See why a game was lost: winning chances, the deciding moves, and better ones."""
    if snake is not None and position is None:
        raise SnakeleagueError("--snake picks the `you` of --position; give --position TURN too")
    if out and (as_json or position is not None):
        raise SnakeleagueError("--json and --position print their result, and write no --out")
    if out and out.suffix.lower() != ".html":
        raise SnakeleagueError(f"an analysis is a page: give --out FILE.html, not {out}")
    from snakeleague.coach.analysis import Analysis
    from snakeleague.records.positions import is_position
    from snakeleague.views import pages
    from snakeleague.views.analysis import analysis_data, print_moments
    from snakeleague.views.terminal import print_summary

    if is_position(source):
        if out or turns or mode or position is not None or number != 1:
            raise SnakeleagueError(f"{source} is one position: only --simulations and --json apply")
        _judge(source, simulations, as_json)
        return
    if position is not None:
        _print_position(_read(source, number, turns, mode)[0], position, snake)
        return
    with ExitStack() as stack:
        story, name, game = _read(
            source, number, turns, mode, lambda board: stack.enter_context(_compiling(board))
        )
        if as_json:
            print_json(Analysis.of(story, simulations).document())
            return
        out, subject = out or Path(f"{name}-analysis.html"), f"analysis of {game}"
        pages.check_replaceable(out, force, subject)
        analysis = Analysis.of(story, simulations)
    pages.save(out, pages.page("replay", name, analysis_data(analysis), subject), force, subject)
    print_summary(story)
    print()
    print_moments(analysis)
    print(f"Wrote {pasteable(out)}")
