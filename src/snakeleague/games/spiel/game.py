"""One of OpenSpiel's games as a `Game`."""

from typing import Any

from snakeleague.games.protocol import Batch, Encoding, Game
from snakeleague.games.spiel.rules import Kind, SpielRules
from snakeleague.games.spiel.states import StateBatch
from snakeleague.games.spiel.table import TableBatch, written_out


class SpielGame(Game):
    """Its traits follow from what the game's type declares."""

    bots = ("random",)

    def __init__(self, game: Any) -> None:
        self.rules = rules = SpielRules(game)
        self.seats, self.encoders = rules.seats, (rules.encoding.name,)
        kind = rules.game.get_type()
        hides = kind.information == Kind.Information.IMPERFECT_INFORMATION
        at_once = kind.dynamics == Kind.Dynamics.SIMULTANEOUS
        rivalry = self.seats > 1 and kind.utility != Kind.Utility.IDENTICAL
        self.perfect_information = not hides and kind.chance_mode == Kind.ChanceMode.DETERMINISTIC
        self.needs_mixing = rivalry and (hides or at_once)
        self.has_chance = self.needs_mixing or kind.chance_mode != Kind.ChanceMode.DETERMINISTIC
        self._table = None
        if kind.utility == Kind.Utility.ZERO_SUM:
            most = max(rules.game.max_utility(), -rules.game.min_utility())
            self.stake = None if most == 1 else most
            self._table = written_out(rules) if self.seats == 2 and rules.has_strings else None
        self.game_tree = self._table.tree if self._table else None

    def encoding(self, encoder: str) -> Encoding:
        return self.rules.encoding

    def describe(self) -> dict[str, Any]:
        return {"name": self.rules.name}

    def batch(self, games: int) -> Batch:
        """Rewards are in units of the stake, so that one recipe suits all amounts."""
        if self._table:
            return TableBatch(self._table, games, self.stake or 1.0)
        return StateBatch(self.rules, games, self.stake or 1.0)
