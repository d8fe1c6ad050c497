"""A game's class or factory that is passed from Python, where its name would do."""

from typing import Any

from snakeleague.errors import SnakeleagueError
from snakeleague.games.loading import load_game
from snakeleague.system import plugins


def game_name(game: Any) -> str | None:
    """The name under which `load_game` finds it from now on."""
    if game is None or isinstance(game, str):
        return game
    if not callable(game):
        raise SnakeleagueError(
            f"game takes a name, a class, or a function that makes one, not a {type(game).__name__}"
        )
    load_game.cache_clear()  # A notebook may have defined it anew under the same name.
    return plugins.remember(game)
