"""`snakeleague serve` and `snakeleague pack`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from snakeleague.cli import options
from snakeleague.system.text import pasteable
from snakeleague.views.console import printable

_THINK = "Search at most this long; 0 is the bare policy. Default: as the game's timeout allows."
_OBJECTIVE = "What the search plays for. ladder, or place, pays evenly from first to last."
_PACKED = "champion, a bot, a checkpoint or a run folder."
_CPU = "The least CPU of the host. x86-64-v3 has AVX2, as servers have since 2015."
_TREE = "Positions that all searches may hold, which keeps it under 256 MB. 0 sets no limit."

Think = Annotated[float | None, typer.Option(metavar="MS", help=_THINK)]
Objective = Annotated[Literal["ladder", "place", "win", "trained"], typer.Option(help=_OBJECTIVE)]
Draw = Annotated[
    float | None, typer.Option(help="A draw's worth, from -1 to 1, in place of the objective's.")
]
Color = Annotated[str | None, typer.Option(help="As #rrggbb. Default: the snake's own, or teal.")]
Head = Annotated[str | None, typer.Option(help="The name of its head picture.")]
Tail = Annotated[str | None, typer.Option(help="The name of its tail picture.")]
Author = Annotated[str | None, typer.Option(help="Your Battlesnake user name.")]


def serve(
    model: Annotated[str, typer.Argument(help=options.PLAYER)] = "champion",
    host: Annotated[str, typer.Option(help="0.0.0.0 opens it to other machines.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(envvar="PORT", min=0, max=65535, help="0 takes any free port.")
    ] = 8000,
    think_ms: Think = None,
    simulations: options.Simulations = 0,
    threads: Annotated[
        int | None, typer.Option(metavar="N", help="Shared by all searches. Default: all cores.")
    ] = None,
    objective: Objective = "ladder",
    draw: Draw = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="New games use the model's file as it is then.")
    ] = False,
    record: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep each game, whatever the player.")
    ] = None,
    processes: Annotated[
        int, typer.Option(metavar="N", help="Copies of a Python file, for so many games at once.")
    ] = 8,
    plugins: options.Plugins = None,
    color: Color = None,
    head: Head = None,
    tail: Tail = None,
    author: Author = None,
) -> None:
    """Play live games: answer the Battlesnake API with the champions or any other player."""
    from snakeleague.server.app import run
    from snakeleague.server.service import Service
    from snakeleague.system.listening import listen

    looks = color, head, tail, author
    service = Service(model, think_ms, simulations, threads, objective, draw, *looks, 0, processes)
    app = service.app(watch, record)
    with listen(host, port) as socket:
        address, name = f"[{host}]" if ":" in host else host, printable(app.state.name)
        print(f"Serving {name} on http://{address}:{socket.getsockname()[1]}", flush=True)
        run(app, socket)


def pack(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")],
    model: Annotated[str, typer.Argument(help=_PACKED)] = "champion",
    cpu: Annotated[
        Literal["x86-64-v3", "x86-64-v2", "arm64"], typer.Option(help=_CPU)
    ] = "x86-64-v3",
    think_ms: Think = None,
    simulations: options.Simulations = 0,
    threads: Annotated[int, typer.Option(metavar="N", help="Shared by all searches.")] = 1,
    tree_size: Annotated[int, typer.Option(metavar="N", min=0, help=_TREE)] = 60_000,
    objective: Objective = "ladder",
    draw: Draw = None,
    plugins: Annotated[
        list[str] | None,
        typer.Option("--plugin", metavar="MODULE:NAME", help="Code of yours to pack with it."),
    ] = None,
    include: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="More that a plug-in needs.")
    ] = None,
    color: Color = None,
    head: Head = None,
    tail: Tail = None,
    author: Author = None,
    force: Annotated[bool, typer.Option("--force", help="Write into a folder in use.")] = False,
) -> None:
    """Write a folder for a small host: a Dockerfile, the model and the server."""
    from snakeleague.server import pack as packing
    from snakeleague.server.service import Service
    from snakeleague.system.plugins import use

    use(*plugins or ())
    looks = color, head, tail, author
    service = Service(model, think_ms, simulations, threads, objective, draw, *looks, tree_size)
    packing.pack(service, out, cpu, plugins or (), include or (), force)
    print(f"Wrote {pasteable(out)}. Give it to your host, or try it:")
    print(f"  docker build --tag snake {pasteable(out)}")
    print("  docker run --rm --read-only --publish 127.0.0.1:8000:8000 snake")
