"""Battlesnake as a `Game`."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from snakeleague.battlesnake import encoders
from snakeleague.battlesnake.bots import BOTS
from snakeleague.battlesnake.encoders.mirror import features_mirror
from snakeleague.battlesnake.engine.batch import Simulator, blank_states
from snakeleague.battlesnake.engine.rewards import RewardTable, own_reward
from snakeleague.battlesnake.engine.settings import Rules, Settings
from snakeleague.battlesnake.fog.batch import FoggedSimulator
from snakeleague.battlesnake.levels import LEVELS, LevelAgent
from snakeleague.battlesnake.players import PLAYER_KINDS
from snakeleague.battlesnake.search import Search
from snakeleague.battlesnake.unroll import CompiledUnroller
from snakeleague.games import Encoding, Game
from snakeleague.games.protocol import Mirror
from snakeleague.players.protocol import Agent, RatedLevel


class Battlesnake(Game):
    """One mode, board and number of snakes."""

    encoders: Sequence[str] = tuple(encoders.ENCODERS)
    bots: Sequence[str] = tuple(BOTS)
    player_kinds, planner, takes_plugins = PLAYER_KINDS, Search, True

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = (settings or Settings()).resolved()
        self.rules, self.seats = self.settings.rules, self.settings.seats
        self.stake = self.settings.stake
        self._extra = own_reward(self.settings.rewards)
        # Food is what makes games differ. It takes room for that, and constrictor has none to eat.
        roomy = min(self.rules.width, self.rules.height) > 3
        self.has_chance = roomy and self.rules.food_spawn_chance >= 5 and not self.rules.constrictor

    @property
    def levels(self) -> list[RatedLevel]:
        """The levels are rated in duel and standard, and only under the official rules."""
        mode = {2: "duel", 4: "standard"}.get(self.seats)
        if not mode or self.rules != Rules() or self.settings.turn_limit < Settings().turn_limit:
            return []
        return [
            RatedLevel(name, getattr(each, mode), None if each.simulations else LevelAgent(each))
            for name, each in LEVELS.items()
        ]

    def encoding(self, encoder: str) -> Encoding:
        return encoders.encoding(encoder, self.rules.width, self.rules.height)

    def describe(self) -> dict[str, Any]:
        return {"name": "battlesnake", "settings": msgspec.to_builtins(self.settings)}

    def batch(self, games: int) -> Simulator:
        states = blank_states(self.rules, self.seats, games)
        table = RewardTable.of(self.settings.rewards, self.seats)
        kind = FoggedSimulator if self.rules.view_radius else Simulator
        limit, payoffs = self.settings.turn_limit, self.settings.payoffs
        return kind(self.rules, states, limit, table, self._extra, payoffs=payoffs)

    def unroller(self, agents: Mapping[int, Agent]) -> CompiledUnroller | None:
        """Compiled code cannot call the user's own reward."""
        return None if self._extra else CompiledUnroller.of(agents)

    def mirror(self, encoder: str) -> Mirror | None:
        """Return how to mirror an observation, or None if both images are encoded alike."""
        return features_mirror() if encoder == encoders.FEATURES else None
