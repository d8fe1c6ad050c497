"""Battlesnake by self-play: train against a league, rate every player, serve the result.

The names here, with `snakeleague.ratings`, are the public API; docs/api.md describes them.
They load on first use, so that importing the package starts neither Numba nor JAX.
"""

import importlib
from typing import TYPE_CHECKING

from snakeleague.errors import SnakeleagueError

if TYPE_CHECKING:
    from snakeleague.battlesnake.board import Board, Snake
    from snakeleague.battlesnake.player import Player
    from snakeleague.training.run import train

__all__ = ["Board", "Player", "Snake", "SnakeleagueError", "train"]

_HOMES = {
    "Board": "battlesnake.board",
    "Snake": "battlesnake.board",
    "Player": "battlesnake.player",
    "train": "training.run",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
