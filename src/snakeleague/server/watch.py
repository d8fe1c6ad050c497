"""Following a checkpoint that a training run keeps replacing."""

import logging
from collections.abc import Callable

from snakeleague.errors import SnakeleagueError
from snakeleague.server.player import Player

log = logging.getLogger(__name__)


def _kind(player: Player) -> set[tuple[str, bool]]:
    return {(each.encoding.name, bool(each.trunk)) for each in player.entrant.networks}


class Watch:
    def __init__(self, load: Callable[[], Player]) -> None:
        self._load, self._player = load, load()
        source = self._player.entrant.identity.source
        if not (path := self._player.entrant.checkpoint):
            raise SnakeleagueError(f"--watch needs one network's file or run, not {source!r}")
        self._path, self._seen = path, (0, 0)

    def newest(self) -> Player:
        """Return the player in the file as it is now, or as it last was whole."""
        try:
            status = self._path.stat()
            if (version := (status.st_ino, status.st_mtime_ns)) != self._seen:
                player, self._seen = self._load(), version
                if _kind(player) != _kind(self._player):  # Compiling for it would make moves late.
                    raise SnakeleagueError("the file holds another kind of network now; restart")
                self._player = player
        except (OSError, SnakeleagueError) as error:
            log.warning("keeping the earlier model: %s", error)
        return self._player
