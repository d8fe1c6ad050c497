"""Optional dependencies."""

import importlib.util

from snakeleague.errors import SnakeleagueError


def need(module: str, extra: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise SnakeleagueError(
            f"this needs {module}; in a clone of snakeleague, run: pip install '.[{extra}]'"
        )
