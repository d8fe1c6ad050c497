"""What game theory says of a table: its equilibrium, best replies and exploitability."""

import numpy as np

from snakeleague.games.matrix import MatrixGame
from snakeleague.ratings import nash_mixture
from snakeleague.ratings.elo import Floats


class Solution:
    """A Nash equilibrium of a game, and the yardsticks that follow from it."""

    def __init__(self, game: MatrixGame) -> None:
        self.game = game
        self.mixes = _equilibrium(game)
        """Each seat's equilibrium strategy."""
        self.value = 0.0 if game.symmetric else float(self.mixes[0] @ game.payoffs @ self.mixes[1])
        """What seat 0 can be sure to gain a round."""

    def exploitability(self, seat: int, mix: Floats) -> Floats:
        """[runs] how much more a best reply takes from each mix than from the equilibrium."""
        worst: Floats = (self.game.gains(seat).T @ mix).min(axis=0)
        return np.maximum((-self.value if seat else self.value) - worst, 0.0)

    def best_replies(self, seat: int, mix: Floats) -> list[str]:
        """The other seat's moves that gain most against one mix."""
        worth = self.game.gains(1 - seat) @ mix
        best = worth >= worth.max() - 1e-9 * np.abs(self.game.payoffs).max()
        return [self.game.moves[1 - seat][move] for move in np.flatnonzero(best)]


def _equilibrium(game: MatrixGame) -> tuple[Floats, Floats]:
    if game.symmetric:
        mix = nash_mixture(game.payoffs)
        return mix, mix
    # Gale, Kuhn and Tucker: with positive payoffs, let rows beat columns by the table, columns
    # beat one extra move, and that move beat rows. That game is symmetric, and its equilibrium
    # holds one of the table.
    rows, columns = game.payoffs.shape
    wins = np.zeros((rows + columns + 1, rows + columns + 1))
    wins[:rows, rows:-1] = 1 + (game.payoffs - game.payoffs.min()) / (np.ptp(game.payoffs) or 1)
    wins[rows:-1, -1] = wins[-1, :rows] = 1
    row, column = np.split(nash_mixture(wins - wins.T)[:-1], [rows])
    return row / row.sum(), column / column.sum()
