"""What all the environments share: games, seen and played through an encoder."""

from typing import Any

import msgspec
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from snakeleague.battlesnake.api import wire
from snakeleague.battlesnake.api.board import Board
from snakeleague.battlesnake.api.bodies import blank_snakes
from snakeleague.battlesnake.api.observing import Sight
from snakeleague.battlesnake.encoders import Encoder
from snakeleague.battlesnake.engine.settings import Settings
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.coach.story import cast_of
from snakeleague.errors import SnakeleagueError, located
from snakeleague.system import plugins
from snakeleague.views.diagram import diagram
from snakeleague.views.gif import picture

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 8}


class Boards:
    def __init__(
        self, games: int, encoder: str | Encoder, render_mode: str | None, settings: dict[str, Any]
    ) -> None:
        if render_mode not in (None, *METADATA["render_modes"]):
            raise SnakeleagueError(f"render_mode is ansi or rgb_array, not {render_mode!r}")
        if isinstance(rewards := settings.get("rewards"), dict) and "extra" in rewards:
            settings = settings | {"rewards": rewards | {"extra": plugins.load(rewards["extra"])}}
        with located("bad setting", msgspec.ValidationError):
            chosen = msgspec.convert(settings, Settings)
        self.game = Battlesnake(chosen)
        self.batch = self.game.batch(games)
        self.encoding = self.game.encoding(plugins.load(encoder))
        self.names = [f"snake_{seat}" for seat in range(self.game.seats)]
        self._render_mode = render_mode

    def observation_space(self) -> spaces.Box:
        scale = self.encoding.scale if self.encoding.name in self.game.encoders else np.inf
        return spaces.Box(-128 * scale, 127 * scale, self.encoding.shape, np.float32)

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(self.encoding.actions)

    def moves_of(self, sight: Sight, actions: Any) -> NDArray[np.int8]:
        chosen, (rows, count) = np.asarray(actions), sight.moves.shape
        known = chosen.dtype.kind in "iu" and np.isin(chosen, range(count)).all()
        if chosen.size != rows or not known:
            raise SnakeleagueError(
                f"expected {rows} of the actions 0 to {count - 1}, not {actions!r:.80}"
            )
        moves: NDArray[np.int8] = sight.moves[np.arange(rows), chosen.ravel()]
        return moves

    def render(self, game: int) -> Any:
        info = wire.game_info(self.batch.rules, "")
        board = Board.of(self.batch, game, info, blank_snakes(self.names))
        if self._render_mode == "ansi":
            return diagram(board, cast_of([board])).plain
        return np.array(picture(board, cast_of([board]))) if self._render_mode else None
