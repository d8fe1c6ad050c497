"""The `snakeleague` command.

Each command lives in its own module and imports what it needs when it runs, so that `--help`
loads neither NumPy nor Numba nor JAX.
"""

import gc
import io
import sys
from typing import Annotated

import typer

from snakeleague.cli.arena import arena
from snakeleague.cli.coach import coach, drill
from snakeleague.cli.exploit import exploit
from snakeleague.cli.export import export
from snakeleague.cli.gauge import gauge
from snakeleague.cli.help import PlainHelp
from snakeleague.cli.imitate import imitate
from snakeleague.cli.lab import lab
from snakeleague.cli.play import play
from snakeleague.cli.pull import pull
from snakeleague.cli.rate import rate
from snakeleague.cli.report import report
from snakeleague.cli.review import analyse, replay
from snakeleague.cli.serve import pack, serve
from snakeleague.cli.sweep import sweep
from snakeleague.cli.train import train
from snakeleague.cli.tune import tune
from snakeleague.errors import SnakeleagueError
from snakeleague.system.caches import keep_gradient_steps
from snakeleague.version import __version__
from snakeleague.views.console import printable, show_compiling

app = typer.Typer(
    cls=PlainHelp,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
def _root(
    show: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Learn Battlesnake by self-play, rate every player, and serve the result."""
    if show:
        print(f"snakeleague {__version__}")
        raise typer.Exit


for command in train, serve, arena, report, replay, analyse, play, export, rate, imitate, exploit:
    app.command()(command)
app.command()(pull)
app.command()(gauge)
app.command()(pack)
app.command()(tune)
app.command()(sweep)
app.command()(coach)
app.command()(drill)
app.add_typer(lab, name="lab")


def main() -> None:
    """Run the command line. Bad input ends in one message and exit code 1, bad usage in 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    gc.set_threshold(20_000)  # Importing makes many objects that stay, and little garbage.
    keep_gradient_steps()
    if sys.stderr.isatty() or sys.argv[1:2] in (["serve"], ["play"], ["analyse"]):
        show_compiling()
    try:
        app(prog_name="snakeleague")
    except (SnakeleagueError, OSError) as error:
        lines = [printable(line) for line in str(error).split("\n")]
        sys.exit("error: " + "\n".join(lines))
