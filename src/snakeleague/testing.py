"""For a snake's own tests."""

import os
from pathlib import Path

from snakeleague.coach.drill import drill
from snakeleague.players.resolver import Source
from snakeleague.server.player import Player
from snakeleague.system.text import plural


def assert_drill(player: Source, folder: str | os.PathLike[str] | None = None) -> None:
    """Fail, naming each position in which the player's move is not acceptable."""
    __tracebackhide__ = True  # pytest shows the caller's line instead
    result = drill(Player(player), None if folder is None else Path(folder), lambda _: None)
    if failures := result.failures:
        heading = f"{len(failures):,} of {plural(len(result.attempts), 'position')} failed:"
        raise AssertionError("\n".join([heading, *map(str, failures)]))
