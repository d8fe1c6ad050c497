"""The options that several commands share."""

import sys
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from snakeleague.errors import SnakeleagueError
from snakeleague.system.plugins import use
from snakeleague.views.console import printable

PLAYER = (
    "champion, heuristic, random, level-1 to level-10, a checkpoint, a run folder, an http(s):// "
    "URL, file.py:function, or run:COMMAND for a server on $PORT. NAME=PLAYER labels it, "
    "PLAYER,think-ms=10 sets its own search, and PLAYER,FOOD=2 a constant or variable."
)


Plugins = Annotated[
    list[str] | None,
    typer.Option(
        "--plugin",
        metavar="MODULE:NAME",
        callback=lambda names: use(*names or ()),
        help="Code of yours that a checkpoint or a run needs.",
    ),
]
Mode = Annotated[
    str | None,
    typer.Option(
        help="standard (four snakes), duel, royale, constrictor, wrapped, wrapped-constrictor, "
        "snail, solo or blackout."
    ),
]
LadderMode = Annotated[
    str | None,
    typer.Option(help="Of ladder games whose file states no rules. Default: as the frames show."),
]
OtherGame = Annotated[
    str | None,
    typer.Option(
        "--game",
        metavar="GAME",
        help="Instead: rps, rps-double, blotto, goofspiel, kuhn, openspiel:NAME, or "
        "MODULE:FACTORY of a PettingZoo or native game.",
    ),
]
Ray = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Play on this Ray cluster; `local` starts one here."),
]
Size = Annotated[int | None, typer.Option(help="The board's side, from 3 to 25.")]
Snakes = Annotated[int | None, typer.Option(help="How many snakes play, from 1 to 8.")]
Minutes = Annotated[float | None, typer.Option(help="Train for this long.")]
Iterations = Annotated[int | None, typer.Option(help="Train for this many iterations instead.")]
Seed = Annotated[int | None, typer.Option(help="Fixes all chance. The default is 0.")]
Preset = Annotated[
    str | None, typer.Option(help="A ready config: tutorial, fictitious-play or psro.")
]
ConfigFile = Annotated[Path | None, typer.Option("--config", help="A TOML file of settings.")]
NetworkKind = Annotated[
    str | None, typer.Option("--network", help="mlp, cnn or your own MODULE:NAME.")
]
Encoder = Annotated[
    str | None, typer.Option(help="Such as features-2, planes-1 or your own MODULE:NAME.")
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Any setting, such as learn.gamma=0.99."),
]
ThinkMs = Annotated[
    float, typer.Option(metavar="MS", help="Networks search this long; 0 is the bare policy.")
]
Simulations = Annotated[
    int, typer.Option(metavar="N", help="Search this many simulations a move, which repeats.")
]
Decimal = Annotated[
    Literal["point", "comma"] | None, typer.Option(help="How to read 1.234 and 1,234.")
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the --out file if it exists.")]


def tell(line: str) -> None:
    """Print a line about work in progress, apart from the command's result."""
    print(printable(line), file=sys.stderr, flush=True)


def game_flags(mode: str | None, size: int | None, snakes: int | None) -> dict[str, Any]:
    return {"game.mode": mode, "game.size": size, "game.snakes": snakes}


def settings_of(assignments: list[str] | None, flags: dict[str, Any]) -> dict[str, Any]:
    """Return settings by dotted key. A value is written as in TOML, but a word needs no quotes."""
    settings = {}
    for assignment in assignments or ():
        key, equals, text = assignment.partition("=")
        if not equals:
            raise SnakeleagueError(f"--set takes KEY=VALUE, not {assignment!r}")
        try:
            settings[key.strip()] = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            settings[key.strip()] = text.strip()
    return settings | {key: value for key, value in flags.items() if value is not None}


def make_room(out: Path, force: bool) -> None:
    """Before any work is done, see that a checkpoint can be written and replaces nothing."""
    if out.is_dir():
        raise SnakeleagueError(f"{out} is a folder; --out takes a file, such as model.safetensors")
    if out.exists() and not force:
        raise SnakeleagueError(f"{out} exists already; --force replaces it")
    out.parent.mkdir(parents=True, exist_ok=True)
