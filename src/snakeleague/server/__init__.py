"""A player behind the Battlesnake HTTP API."""

from snakeleague.server.app import Looks, create_app, listen, run

__all__ = ["Looks", "create_app", "listen", "run"]
