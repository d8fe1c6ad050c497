"""`snakeleague play`."""

from typing import Annotated

import typer

from snakeleague.cli import browse, options

_PLAYER = "champion, heuristic, random, a checkpoint, a run folder, a URL, or file.py:function."


def play(
    player: Annotated[str, typer.Argument(help=_PLAYER)] = "champion",
    mode: options.Mode = None,
    size: options.Size = None,
    snakes: options.Snakes = None,
    think_ms: options.ThinkMs = 0,
    port: browse.Port = 0,
    no_browser: browse.NoBrowser = False,
) -> None:
    """Play against any player yourself, with the arrow keys, on a local page. By default a duel."""
    from snakeleague.arena.batched import warm_up
    from snakeleague.arena.players import load_entrants
    from snakeleague.arena.remote import as_agent
    from snakeleague.battlesnake.game import Battlesnake
    from snakeleague.battlesnake.search import Effort
    from snakeleague.battlesnake.settings import Settings
    from snakeleague.pages import page
    from snakeleague.review.match import Match, Step

    mode = mode or ("duel" if snakes in (None, 2) else "standard")
    game = Battlesnake(Settings(mode=mode, size=11 if size is None else size, snakes=snakes))
    (opponent,) = load_entrants([player], effort=Effort(think_ms))
    with as_agent(opponent, game) as agent:
        warm_up(game, {0: agent} if opponent.agent else {})
        match = Match(game.settings, agent, opponent.identity.name)
        html = page("play", f"You against {opponent.identity.name}", None)
        actions = {"new": (dict, match.new_game), "step": (Step, match.step)}
        browse.show_until_stopped(html, actions, port, no_browser)
