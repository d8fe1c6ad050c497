"""`snakeleague play`."""

from typing import Annotated

import typer

from snakeleague.cli import browse, options


def play(
    player: Annotated[str, typer.Argument(help=options.PLAYER)] = "champion",
    mode: options.Mode = None,
    size: options.Size = None,
    snakes: options.Snakes = None,
    view_radius: Annotated[
        int | None, typer.Option(metavar="N", help="Fog beyond so many cells; 0 for none.")
    ] = None,
    think_ms: options.ThinkMs = 0,
    plugins: options.Plugins = None,
    port: browse.Port = 0,
    no_browser: browse.NoBrowser = False,
) -> None:
    """Play against any player yourself, with the arrow keys, on a local page. By default a duel."""
    from snakeleague.battlesnake.compiling import compiling_game
    from snakeleague.battlesnake.engine.settings import Settings
    from snakeleague.battlesnake.game import Battlesnake
    from snakeleague.players import Effort, resolve_players
    from snakeleague.players.playout import warm_up
    from snakeleague.views.match import HumanMatch
    from snakeleague.views.pages import page

    mode = mode or ("duel" if snakes in (None, 2) else "standard")
    game = Battlesnake(Settings(mode=mode, size=size, snakes=snakes, view_radius=view_radius))
    (opponent,) = resolve_players([player], game, effort=Effort(think_ms))
    faults: list[str] = []
    with opponent.seated(game, faults.append) as agent:
        encoders = [network.encoding.name for network in opponent.networks_in(game)]
        parts, search = ("reset", "policy", "step"), bool(opponent.effort)
        with compiling_game(game.rules, game.seats, encoders, parts, search=search):
            warm_up(game, {0: agent} if opponent.batched else {})
        match = HumanMatch(game.settings, agent, opponent.identity.name, faults)
        html = page("play", f"You against {opponent.identity.name}", list(match.opponents))
        browse.show_until_stopped(html, match.actions, port, no_browser)
