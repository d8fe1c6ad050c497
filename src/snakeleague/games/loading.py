"""A small game or one of OpenSpiel's by its name, or the user's own from `module:factory`."""

import functools
from collections.abc import Callable
from typing import Any

from snakeleague.errors import SnakeleagueError, located
from snakeleague.games.classics import CLASSICS
from snakeleague.games.contract import check_game
from snakeleague.games.native import with_defaults
from snakeleague.games.protocol import Game
from snakeleague.system import plugins
from snakeleague.system.extras import need

OPENSPIEL = "openspiel:"
"""It starts the name of one of OpenSpiel's games."""
_MEMBERS = "seats", "encoders", "bots", "encoding", "describe", "batch"


def names_code(source: str) -> bool:
    """Say whether loading this game would import a module that the name points to."""
    return ":" in source and not source.startswith(OPENSPIEL)


def _is_openspiels(game: object) -> bool:
    return any(base.__module__.startswith("pyspiel") for base in type(game).__mro__)


def _from_openspiel(rules: Any) -> Game:
    need("pyspiel", "openspiel")
    from snakeleague.games.spiel.game import SpielGame

    return SpielGame(rules)


def _as_game(factory: Callable[[], Any], made: Any, source: str) -> Game:
    if _is_openspiels(made):
        return _from_openspiel(made)
    if any(base.__module__.startswith("pettingzoo.") for base in type(made).__mro__):
        from snakeleague.games.zoo import ZooGame

        return ZooGame(factory, made, source)
    if missing := [name for name in _MEMBERS if not hasattr(made, name)]:
        raise SnakeleagueError(
            f"it makes a {type(made).__name__}, which is neither a PettingZoo environment "
            f"nor a Game: it lacks {', '.join(missing)}"
        )
    if not (made.bots and made.encoders):
        raise SnakeleagueError("it needs an encoder, and a bot to anchor its ratings")
    return with_defaults(made)


@functools.cache
def load_game(source: str) -> Game:
    """Make the game of this name. A factory takes no arguments, and may lie in the current folder.

    A few games are played at once, so that a fault shows before any result rests on it.
    """
    if source in CLASSICS:
        return CLASSICS[source]()
    if source.startswith(OPENSPIEL):
        with located(f"cannot use {source}"), plugins.blaming("OpenSpiel"):
            check_game(game := _from_openspiel(source.removeprefix(OPENSPIEL)))
        return game
    if ":" not in source:
        raise SnakeleagueError(
            f"a game is {', '.join(CLASSICS)}, {OPENSPIEL}NAME, or your own as "
            f"package.module:name; not {source!r}"
        )
    factory = plugins.import_object(source)
    with located(f"cannot use {source}"), plugins.blaming("a trial game"):
        check_game(game := _as_game(factory, factory(), source))
    return game


def game_name(game: Any) -> str | None:
    """Return a name under which `load_game` finds a class or factory that came from Python."""
    if game is None or isinstance(game, str):
        return game
    if _is_openspiels(game):
        return f"{OPENSPIEL}{game}"
    if not callable(game):
        raise SnakeleagueError(
            f"game takes a name, a class, or a function that makes one, not a {type(game).__name__}"
        )
    load_game.cache_clear()  # A notebook may have defined it anew under the same name.
    return plugins.remember(game)
