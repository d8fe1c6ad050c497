"""The rated games of a run, and the ratings that follow from them."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from snakeleague.ratings import Ratings, Results, expected_score, fit
from snakeleague.records.run import MatchResult

_GUESS_GAMES = 8
"""How many games' weight the ratings have in the estimate for one pair."""


class RatedGames:
    """One joint fit over all results, with the anchor at 0."""

    def __init__(self, anchor: str, results: Iterable[MatchResult] = ()) -> None:
        self.anchor, self.results = anchor, list(results)

    def forget_all_but(self, names: Collection[str]) -> None:
        kept = {*names, self.anchor}
        self.results = [row for row in self.results if row.a in kept and row.b in kept]

    def ratings(self) -> Ratings:
        results = Results()
        for row in self.results:
            results.add_pair(*row[1:])
        return fit(results, anchor=self.anchor)

    def payoffs(self, names: Sequence[str], ratings: Ratings) -> NDArray[np.float64]:
        """Row's share of points against column, less one half.

        Two members meet in few games or none, so their ratings fill in what those leave open.
        """
        known = {player.name: player.elo for player in ratings.players}
        elo = np.array([known.get(name, 0.0) for name in names])
        games = np.full((len(names), len(names)), float(_GUESS_GAMES))
        points = games * expected_score(elo[:, None], elo)
        place = {name: index for index, name in enumerate(names)}
        for _, a, b, wins, draws, losses in self.results:
            if a in place and b in place:
                pair = [place[a], place[b]], [place[b], place[a]]
                games[pair] += wins + draws + losses
                points[pair] += wins + draws / 2, losses + draws / 2
        return np.asarray(points / games - 0.5)
