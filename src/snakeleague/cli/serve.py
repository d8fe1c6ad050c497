"""`snakeleague serve`."""

import re
from pathlib import Path
from typing import Annotated, Literal

import typer

from snakeleague.cli import options
from snakeleague.errors import SnakeleagueError
from snakeleague.views.console import printable

_THINK = "Search at most this long; 0 is the bare policy. Default: as the game's timeout allows."


def serve(
    model: Annotated[str, typer.Argument(help=options.PLAYER)] = "champion",
    host: Annotated[str, typer.Option(help="0.0.0.0 opens it to other machines.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(envvar="PORT", min=0, max=65535, help="0 takes any free port.")
    ] = 8000,
    think_ms: Annotated[float | None, typer.Option(metavar="MS", help=_THINK)] = None,
    simulations: options.Simulations = 0,
    threads: Annotated[
        int | None, typer.Option(metavar="N", help="Shared by all searches. Default: all cores.")
    ] = None,
    objective: Annotated[
        Literal["ladder", "place", "win", "trained"],
        typer.Option(help="What the search plays for."),
    ] = "ladder",
    draw: Annotated[
        float | None,
        typer.Option(help="A draw's worth, from -1 to 1, in place of the objective's."),
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="New games use the model's file as it is then.")
    ] = False,
    record: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep each game, whatever the player.")
    ] = None,
    plugins: options.Plugins = None,
    color: Annotated[str, typer.Option(help="The snake's colour, as #rrggbb.")] = "#2a9d8f",
    head: Annotated[str, typer.Option(help="The name of its head picture.")] = "default",
    tail: Annotated[str, typer.Option(help="The name of its tail picture.")] = "default",
    author: Annotated[str, typer.Option(help="Your Battlesnake user name.")] = "",
) -> None:
    """Play live games: answer the Battlesnake API with the champions or any other player."""
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", color):
        raise SnakeleagueError(f"--color must look like #2a9d8f, not {color!r}")
    from snakeleague.records.served import Recorder
    from snakeleague.server.app import create_app, run
    from snakeleague.server.player import Player
    from snakeleague.server.responder import Responder, most_effort
    from snakeleague.server.watch import Watch
    from snakeleague.system.listening import listen
    from snakeleague.workers.threads import cores

    def load() -> Player:
        crew = cores() if threads is None else threads
        return Player(
            model,
            think_ms=think_ms or 0,
            simulations=simulations,
            threads=crew,
            objective=objective,
            draw=draw,
        )

    player = load()
    most, recorder = most_effort(player, think_ms), Recorder(record) if record else None
    responder = Responder(Watch(load).newest if watch else lambda: player, most)
    player.warm_up(search=bool(most))
    looks = {"author": author, "color": color, "head": head, "tail": tail}
    app = create_app(responder, looks, recorder)
    with listen(host, port) as socket:
        address = f"[{host}]" if ":" in host else host
        name = printable(player.entrant.identity.name)
        print(f"Serving {name} on http://{address}:{socket.getsockname()[1]}", flush=True)
        run(app, socket)
