"""The rated games of a run, and the ratings that follow from them."""

from collections.abc import Iterable, Sequence

import numpy as np

from snakeleague.ratings import Ratings, Results, expected_score, fit
from snakeleague.ratings.elo import Floats
from snakeleague.records.run import MatchResult

PICTURED = 48
"""So many of the latest snapshots are shown against each other."""
_GUESS_GAMES = 8
"""How many games' weight the ratings have in the estimate for one pair."""


def ratings_of(matches: Iterable[MatchResult], anchor: str) -> Ratings:
    """One joint fit over all results, with the anchor at 0."""
    results = Results()
    for row in matches:
        results.add_pair(*row[1:])
    return fit(results, anchor=anchor)


def payoffs_of(matches: Iterable[MatchResult], names: Sequence[str], ratings: Ratings) -> Floats:
    """Row's share of points against column, less one half.

    Two members meet in few games or none, so their ratings fill in what those leave open.
    """
    known = {player.name: player.elo for player in ratings.players}
    elo = np.array([known.get(name, 0.0) for name in names])
    games = np.full((len(names), len(names)), float(_GUESS_GAMES))
    points = games * expected_score(elo[:, None], elo)
    place = {name: index for index, name in enumerate(names)}
    for _, a, b, wins, draws, losses in matches:
        if a in place and b in place:
            pair = [place[a], place[b]], [place[b], place[a]]
            games[pair] += wins + draws + losses
            points[pair] += wins + draws / 2, losses + draws / 2
    return np.asarray(points / games - 0.5)
