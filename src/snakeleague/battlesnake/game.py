"""Battlesnake as a `Game`."""

from collections.abc import Sequence
from typing import Any

import msgspec

from snakeleague.battlesnake import encoders
from snakeleague.battlesnake.batch import Simulator, blank_states
from snakeleague.battlesnake.bots import BOTS
from snakeleague.battlesnake.encoders.mirror import features_mirror
from snakeleague.battlesnake.search import Effort, Search
from snakeleague.battlesnake.settings import Settings
from snakeleague.games import Encoding
from snakeleague.games.protocol import Mirror


class Battlesnake:
    """One mode, board and number of snakes."""

    encoders: Sequence[str] = encoders.ENCODERS
    bots: Sequence[str] = tuple(BOTS)

    def __init__(self, settings: Settings) -> None:
        self.settings = settings.resolved()
        self.rules, self.seats = settings.rules, settings.seats

    def encoding(self, encoder: str) -> Encoding:
        return encoders.encoding(encoder, self.rules.width, self.rules.height)

    def describe(self) -> dict[str, Any]:
        return {"name": "battlesnake", "settings": msgspec.to_builtins(self.settings)}

    def batch(self, games: int) -> Simulator:
        states = blank_states(self.rules, self.seats, games)
        return Simulator(self.rules, states, self.settings.turn_limit, self.settings.rewards)

    def planner(self, encoder: str, simulations: int) -> Search | None:
        return Search(Effort(simulations=simulations)) if encoder in encoders.KERNELS else None

    def mirror(self, encoder: str) -> Mirror | None:
        """`features-2` needs none: it gives a position and its image one observation."""
        return features_mirror() if encoder == encoders.FEATURES else None
