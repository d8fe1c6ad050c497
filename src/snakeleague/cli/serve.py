"""`snakeleague serve`."""

import re
from typing import Annotated

import typer

from snakeleague.errors import SnakeleagueError


def serve(
    model: Annotated[str, typer.Argument(help="A checkpoint, a run folder or a built-in bot.")],
    host: Annotated[str, typer.Option(help="0.0.0.0 opens it to other machines.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(envvar="PORT", min=0, max=65535, help="0 takes any free port.")
    ] = 8000,
    color: Annotated[str, typer.Option(help="The snake's colour, as #rrggbb.")] = "#2a9d8f",
    head: Annotated[str, typer.Option(help="The name of its head picture.")] = "default",
    tail: Annotated[str, typer.Option(help="The name of its tail picture.")] = "default",
    author: Annotated[str, typer.Option(help="Your Battlesnake user name.")] = "",
) -> None:
    """Play live games: answer the Battlesnake API with a model."""
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", color):
        raise SnakeleagueError(f"--color must look like #2a9d8f, not {color!r}")
    from snakeleague import server
    from snakeleague.battlesnake.player import Player

    player = Player(model)
    player.warm_up()
    app = server.create_app(player, server.Looks(author, color, head, tail))
    with server.listen(host, port) as socket:
        address = f"[{host}]" if ":" in host else host
        print(f"Serving {model} on http://{address}:{socket.getsockname()[1]}", flush=True)
        server.run(app, socket)
