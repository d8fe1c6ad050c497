"""Results summed into arrays, which is all that the joint fit needs of them."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from snakeleague.ratings.elo import Floats, Ints
from snakeleague.ratings.results import Game, Results, larger_games, pair_rows

_BATCH_CELLS = 1 << 18  # games x seats x seats handled at once, which bounds the memory used


@dataclass(frozen=True)
class Batch:
    """Distinct games with the same number of seats, three or more."""

    players: Ints  # (games, seats), best first
    places: Floats  # (games, seats)
    counts: Floats  # (games,) how often this very game occurred


@dataclass(frozen=True)
class Tally:
    """One entry for each pair of players who met, and the larger games as they are."""

    names: list[str]
    played: Floats  # (players,) games against anybody else
    a: Ints  # (pairs,) with a < b
    b: Ints  # (pairs,)
    duels: Floats  # (3, pairs) a's wins, draws and losses in two-player games
    meetings: Floats  # (3, pairs) the same, also counting who outlasted whom in larger games
    batches: list[Batch]


def tally(results: Results) -> Tally:
    """Sum up `results`."""
    names = results.names
    size = len(names)
    a, b, duels = _sum_pairs(pair_rows(results), size)
    games = duels.sum(axis=0)
    played = np.zeros(size) + np.bincount(a, games, size) + np.bincount(b, games, size)
    batches = _batches(Counter(larger_games(results)))
    if not batches:
        return Tally(names, played, a, b, duels, duels, [])

    # Entry [i, j] counts how often i finished ahead of j, or level with j.
    ahead, level = np.zeros((size, size)), np.zeros((size, size))
    ahead[a, b], level[a, b], ahead[b, a] = duels
    for batch in batches:
        cells = batch.players[:, :, None], batch.players[:, None, :]
        mine, theirs = batch.places[:, :, None], batch.places[:, None, :]
        np.add.at(ahead, cells, (mine < theirs) * batch.counts[:, None, None])
        np.add.at(level, cells, (mine == theirs) * batch.counts[:, None, None])
        seated = np.sort(batch.players, axis=1)
        first_seat = np.diff(seated, axis=1, prepend=-1) > 0
        np.add.at(played, seated, first_seat * batch.counts[:, None])
    i, j = np.nonzero(np.triu(ahead + ahead.T + level, 1))
    all_duels = np.zeros((3, len(i)))
    all_duels[:, np.searchsorted(i * size + j, a * size + b)] = duels
    meetings = np.array([ahead[i, j], level[i, j], ahead[j, i]])
    return Tally(names, played, i, j, all_duels, meetings, batches)


def _sum_pairs(rows: Floats, size: int) -> tuple[Ints, Ints, Floats]:
    first, second = rows[:, 0].astype(np.intp), rows[:, 1].astype(np.intp)
    wins, draws, losses = rows[:, 2:].T
    swapped = first > second
    cell = np.minimum(first, second) * size + np.maximum(first, second)
    games = np.bincount(cell, (wins + draws + losses) * (first != second))
    met = np.flatnonzero(games)
    columns = np.where(swapped, losses, wins), draws, np.where(swapped, wins, losses)
    sums = np.array([np.bincount(cell, column)[met] for column in columns], float)
    return met // max(size, 1), met % max(size, 1), sums


def _batches(counts: Counter[Game]) -> list[Batch]:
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
            batches.append(Batch(players, places, np.array([counts[g] for g in some], float)))
    return batches
