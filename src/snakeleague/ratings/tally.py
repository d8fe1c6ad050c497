"""Results summed into arrays, which is all that the joint fit needs of them."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from snakeleague.ratings.elo import Floats, Ints
from snakeleague.ratings.results import Ranking, Results, larger_games, pair_rows

_BATCH_CELLS = 1 << 16  # numbers handled at once, which bounds the memory used


@dataclass(frozen=True)
class RankingGroup:
    """Distinct games with the same number of seats, three or more."""

    players: Ints  # (games, seats), best first
    places: Floats  # (games, seats)
    counts: Floats  # (games,) how often this very game occurred


@dataclass(frozen=True)
class Counts:
    """One entry for each pair of players who met, and the larger games as they are."""

    names: list[str]
    played: Floats  # (players,) games against anybody else
    a: Ints  # (pairs,) with a < b
    b: Ints  # (pairs,)
    duels: Floats  # (3, pairs) a's wins, draws and losses in two-player games
    meetings: Floats  # (3, pairs) the same, also counting who outlasted whom in larger games
    batches: list[RankingGroup]


def tally(results: Results) -> Counts:
    """Sum up `results`."""
    names = results.names
    size = len(names)
    ahead, level = _count_duels(pair_rows(results), size)
    duels = ahead + ahead.T + level
    played = duels.sum(axis=1) - duels.diagonal()
    batches = _batches(Counter(larger_games(results)))
    all_ahead, all_level = (ahead.copy(), level.copy()) if batches else (ahead, level)
    for batch in batches:
        cells = batch.players[:, :, None], batch.players[:, None, :]
        mine, theirs = batch.places[:, :, None], batch.places[:, None, :]
        np.add.at(all_ahead, cells, (mine < theirs) * batch.counts[:, None, None])
        np.add.at(all_level, cells, (mine == theirs) * batch.counts[:, None, None])
        seated = np.sort(batch.players, axis=1)
        first_seat = np.diff(seated, axis=1, prepend=-1) > 0
        np.add.at(played, seated, first_seat * batch.counts[:, None])

    met = (all_ahead > 0) | (all_level > 0)
    a, b = np.nonzero(np.triu(met | met.T, 1))
    a, b = a.copy(), b.copy()  # contiguous, which makes them faster to index with
    duels = np.array([ahead[a, b], level[a, b], ahead[b, a]])
    meetings = np.array([all_ahead[a, b], all_level[a, b], all_ahead[b, a]]) if batches else duels
    return Counts(names, played, a, b, duels, meetings, batches)


def _count_duels(rows: Floats, size: int) -> tuple[Floats, Floats]:
    """Entry [i, j] counts how often i finished ahead of j, and how often level with j."""
    ahead, level = np.zeros(size * size), np.zeros(size * size)
    for start in range(0, len(rows), _BATCH_CELLS):
        a, b, wins, draws, losses = rows[start : start + _BATCH_CELLS].T
        for first, second, won in (a, b, wins), (b, a, losses):
            cells = (first * size + second).astype(np.intp)
            np.add.at(ahead, cells, won)
            if draws.any():
                np.add.at(level, cells, draws)
    return ahead.reshape(size, size), level.reshape(size, size)


def _batches(counts: Counter[Ranking]) -> list[RankingGroup]:
    by_seats = defaultdict(list)
    for game in counts:
        if len(set(game.players)) > 1:
            by_seats[len(game.players)].append(game)
    batches = []
    for seats, games in by_seats.items():
        step = _BATCH_CELLS // seats**2
        for start in range(0, len(games), step):
            some = games[start : start + step]
            players = np.array([game.players for game in some], np.intp)
            places = np.array([game.places for game in some], float)
            batches.append(
                RankingGroup(players, places, np.array([counts[g] for g in some], float))
            )
    return batches
