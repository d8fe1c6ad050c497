"""The Battlesnake API over HTTP."""

from snakeleague.server.app import Looks, create_app, run
from snakeleague.server.snake import Snake
from snakeleague.server.watch import Watch

__all__ = ["Looks", "Snake", "Watch", "create_app", "run"]
