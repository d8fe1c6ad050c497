"""Battlesnake by self-play: train against a league, rate every player, serve the result.

The names here, with `ratings` and `games`, are the public API; docs/api.md describes them.
They load on first use, so that importing the package starts neither Numba nor JAX.
"""

import pkgutil
from typing import TYPE_CHECKING

from snakeleague.errors import SnakeleagueError

if TYPE_CHECKING:
    from snakeleague.arena.api import tournament
    from snakeleague.battlesnake.api.board import Board, Snake
    from snakeleague.battlesnake.api.observing import observe
    from snakeleague.envs.gym import BattlesnakeEnv as gym_env  # noqa: N813
    from snakeleague.envs.gym import BattlesnakeVectorEnv as vector_env  # noqa: N813
    from snakeleague.envs.parallel import BattlesnakeParallelEnv as parallel_env  # noqa: N813
    from snakeleague.players.strategy import Strategy
    from snakeleague.server.player import Player
    from snakeleague.system.plugins import use
    from snakeleague.training.recipes.run import train
    from snakeleague.views.notebook import play_game

__all__ = [
    "Board",
    "Player",
    "Snake",
    "SnakeleagueError",
    "Strategy",
    "gym_env",
    "observe",
    "parallel_env",
    "play_game",
    "tournament",
    "train",
    "use",
    "vector_env",
]

_HOMES = {
    "Board": "views.boards:Board",
    "play_game": "views.notebook:play_game",
    "games": "games",
    "ratings": "ratings",
    "Snake": "battlesnake.api.board:Snake",
    "Player": "server.player:Player",
    "Strategy": "players.strategy:Strategy",
    "observe": "battlesnake.api.observing:observe",
    "tournament": "arena.api:tournament",
    "train": "training.recipes.run:train",
    "use": "system.plugins:use",
    "parallel_env": "envs.parallel:BattlesnakeParallelEnv",
    "gym_env": "envs.gym:BattlesnakeEnv",
    "vector_env": "envs.gym:BattlesnakeVectorEnv",
}


def __dir__() -> list[str]:
    return [*__all__, "games", "ratings"]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return pkgutil.resolve_name(f"{__name__}.{_HOMES[name]}")
