"""Following a checkpoint that a training run keeps replacing."""

import logging

from snakeleague.battlesnake.player import Player
from snakeleague.errors import SnakeleagueError
from snakeleague.model.checkpoint import checkpoint_file

log = logging.getLogger(__name__)


class Watch:
    def __init__(self, model: str) -> None:
        self._path = checkpoint_file(model)
        if not self._path.is_file():
            raise SnakeleagueError(f"--watch needs a checkpoint or a run folder, not {model!r}")
        self._seen, self._player = self._version(), Player(self._path)

    def _version(self) -> tuple[int, int]:
        status = self._path.stat()
        return status.st_ino, status.st_mtime_ns

    def newest(self) -> Player:
        """The file as it is now, or as it last was whole."""
        try:
            if (version := self._version()) != self._seen:
                self._seen, self._player = version, Player(self._path)
        except (OSError, SnakeleagueError) as error:
            log.warning("keeping the earlier model: %s", error)
        return self._player
