"""How one snake finished in many games, as the cells of a table."""

import statistics
from typing import NamedTuple

from scipy.stats import binomtest

HEADINGS = "Won / drawn / lost | Won (95%) | Mean place (95%)"


class Finish(NamedTuple):
    ahead: int
    level: int
    """How many rivals outlived the snake, and how many died with it."""

    @property
    def place(self):
        """Snakes that die together get the mean of their places."""
        return 1 + self.ahead + self.level / 2


def cells(finishes):
    games, places = len(finishes), [finish.place for finish in finishes]
    won, lost = places.count(1), sum(finish.ahead > 0 for finish in finishes)
    low, high = binomtest(won, games).proportion_ci(method="wilson")
    margin = 1.96 * statistics.stdev(places) / games**0.5
    return (
        f"{won} / {games - won - lost} / {lost} | {won / games:.1%} ({low:.1%} to {high:.1%}) | "
        f"{statistics.fmean(places):.2f} ± {margin:.2f}"
    )
