"""Progress: a live display on a terminal, and plain lines anywhere else."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from snakeleague.system.text import percents, plural
from snakeleague.views.console import console, printable, warn

if TYPE_CHECKING:
    from snakeleague.arena.tournament import Tournament
    from snakeleague.training.league.meter import Progress

_SECONDS_PER_LINE = 5


def clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes}:{seconds:02d}"


def _strength(progress: "Progress") -> str:
    if progress.exploitability:
        return "exploitability {:.3f}, of the mixture {:.3f}  ".format(*progress.exploitability)
    if not (progress.rating and progress.scale):
        return ""
    rating, scale = progress.rating, progress.scale
    if scale.stake:
        return "mean return {} ({} to {})  ".format(*scale.text(rating))
    level = f", level {level:.1f}" if (level := scale.level(rating.elo)) else ""
    return f"rating {rating.elo:+z.0f} +/- {rating.high - rating.elo:.0f}{level}  "


def _figures(progress: "Progress") -> tuple[str, str]:
    games = progress.outcomes.games
    shares = "-/-/-"
    if games:
        shares = "/".join(f"{each}%" for each in percents(n / games for n in progress.outcomes))
    return (
        f"iteration {progress.iteration}  {progress.decisions_per_second:,.0f} decisions/s  "
        f"{clock(progress.seconds_left)} left",
        f"{_strength(progress)}won/drawn/lost {shares}  length {progress.game_length:.0f}  "
        f"entropy {progress.entropy:.2f}",
    )


@contextlib.contextmanager
def showing_progress() -> Iterator[Callable[["Progress"], None]]:
    """A function that shows each report on standard error."""
    starting = "Starting; the first time, compiling takes up to a minute."
    if not sys.stderr.isatty():
        next_line = 0.0

        def print_line(progress: "Progress") -> None:
            nonlocal next_line
            if not next_line:
                print(f"Learning on {progress.device}.", file=sys.stderr)
            for message in progress.warnings:
                warn(message)
            if progress.seconds >= next_line or progress.fraction == 1:
                next_line = progress.seconds + _SECONDS_PER_LINE
                print(*_figures(progress), sep="  ", file=sys.stderr, flush=True)

        print(starting, file=sys.stderr, flush=True)
        yield print_line
        return

    from rich.console import Group
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.spinner import Spinner

    with Live(Spinner("dots", starting), console=console(stderr=True)) as live:

        def redraw(progress: "Progress") -> None:
            for message in progress.warnings:
                live.console.print(f"warning: {printable(message)}", style="yellow")
            bar = ProgressBar(1, progress.fraction, width=72)
            live.update(Group(f"Learning on {progress.device}.", *_figures(progress), bar))

        try:
            yield redraw
        finally:
            if isinstance(live.get_renderable(), Spinner):
                live.update("")


@contextlib.contextmanager
def showing_games(tournament: "Tournament", *, endless: bool) -> Iterator[Callable[[], None]]:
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
            text = f"{standings.games:,} of " * bool(total) + plural(
                total or standings.games, "game"
            )
            text += f"; the first player scores {standings.leadoff.score:.1%}"
            bar.update(task, completed=standings.games, description=text)
            if not screen.is_terminal:
                screen.print(text)

    with bar if screen.is_terminal else contextlib.nullcontext():
        yield on_game
