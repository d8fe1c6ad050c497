"""Collecting results: who met whom, and how it ended."""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from snakeleague.errors import SnakeleagueError
from snakeleague.system.text import plural

MAX_PLAYERS = 5_000  # the fit keeps a few players x players matrices
MAX_SEATS = 256
MAX_COUNT = 1e9


class Ranking(NamedTuple):
    """A game of three or more seats, best first. Players are indices into `Results.names`."""

    players: tuple[int, ...]
    places: tuple[float, ...]


def check_counts(wins: float, draws: float, losses: float) -> None:
    """Refuse counts that are negative, absurd or not numbers."""
    if not (0 <= wins <= MAX_COUNT and 0 <= draws <= MAX_COUNT and 0 <= losses <= MAX_COUNT):
        raise SnakeleagueError(
            f"wins, draws and losses must lie between 0 and {MAX_COUNT:,.0f}, "
            f"not {wins}, {draws} and {losses}"
        )


class _Numbering(dict[str, int]):
    """Gives each new name the next number."""

    def __missing__(self, name: str) -> int:
        if len(self) == MAX_PLAYERS:
            raise SnakeleagueError(f"more than {MAX_PLAYERS:,} players, which is the limit")
        self[name] = number = len(self)
        return number


class Results:
    """Games to be rated. A game against oneself is accepted, and says nothing about strength."""

    def __init__(self) -> None:
        self._numbers = _Numbering()
        self._pairs = array("d")  # a, b, wins, draws, losses, row after row
        self._games: list[Ranking] = []
        self._pairs_before: list[int] = []  # per game, to restore the order of play
        self.surplus: dict[int, float] = defaultdict(float)
        """For each player of a match, its games beyond the duels that stand for them."""
        self.known: dict[tuple[int, int], float] = {}
        """The leads, in Elo, that a fit takes as given."""

    @property
    def names(self) -> list[str]:
        """List every player so far."""
        return list(self._numbers)

    def add_pair(
        self, a: str, b: str, wins: float = 0, draws: float = 0, losses: float = 0
    ) -> None:
        """Add two-player games, counted from `a`'s side."""
        check_counts(wins, draws, losses)
        self._pairs.fromlist([self._numbers[a], self._numbers[b], wins, draws, losses])

    def add_pairs(
        self,
        a: Sequence[str],
        b: Sequence[str],
        wins: ArrayLike = 0,
        draws: ArrayLike = 0,
        losses: ArrayLike = 0,
    ) -> None:
        """Add whole columns, much faster than `add_pair`. One number stands for every row."""
        rows = np.empty((len(a), 5))
        try:
            rows[:, 2], rows[:, 3], rows[:, 4] = wins, draws, losses
        except ValueError:
            raise SnakeleagueError("give each count as one number, or one for every row") from None
        if len(a) != len(b):
            firsts, seconds = plural(len(a), "first player"), plural(len(b), "second one")
            raise SnakeleagueError(f"the lists have {firsts} but {seconds}")
        for extreme in (np.min, np.max):
            check_counts(*(extreme(column, initial=0) for column in rows.T[2:]))
        for column, names in enumerate((a, b)):
            rows[:, column] = np.fromiter(map(self._numbers.__getitem__, names), np.intp, len(a))
        self._pairs.frombytes(rows.view(np.uint8).ravel().data)

    def add_game(self, players: Sequence[str], places: Sequence[float]) -> None:
        """Add one game. Lower places are better, equal ones tied; a name may hold many seats."""
        if len(players) != len(places):
            seated, placed = plural(len(players), "player"), plural(len(places), "place")
            raise SnakeleagueError(f"a game has {seated} but {placed}")
        if not 1 <= len(players) <= MAX_SEATS:
            raise SnakeleagueError(f"a game has 1 to {MAX_SEATS} seats, not {len(players):,}")
        if not all(map(math.isfinite, places)):
            raise SnakeleagueError(f"places must be finite numbers, not {list(places)}")
        if len(players) <= 2:
            x, y = float(places[0]), float(places[-1])
            self.add_pair(players[0], players[-1], x < y, x == y, x > y)
            return
        seats = sorted(zip(places, map(self._numbers.__getitem__, players), strict=True))
        ranked, numbers = zip(*seats, strict=True)
        self._games.append(Ranking(numbers, ranked))
        self._pairs_before.append(len(self._pairs) // 5)


# The package's own views of a `Results`. They are not part of the public interface.


def pair_rows(results: Results) -> NDArray[np.float64]:
    """View the duels as rows of a, b, wins, draws, losses. No game can be added meanwhile."""
    return np.frombuffer(results._pairs).reshape(-1, 5)


def larger_games(results: Results) -> Sequence[Ranking]:
    """Return the games of three or more seats."""
    return results._games


def add_as_duels(results: Results, a: str, b: str, games: int, duels: Sequence[float]) -> None:
    """Add some games as the wins, draws and losses of duels that are the same evidence."""
    results.add_pair(a, b, *duels)
    for name in a, b:
        results.surplus[results._numbers[name]] += games - sum(duels)


def fix_lead(results: Results, a: str, b: str, elo: float) -> None:
    """Have the fit keep `a` so far ahead of `b`."""
    results.known[results._numbers[a], results._numbers[b]] = elo


def rivals(results: Results) -> set[str]:
    """Return the names of those who have played against somebody else."""
    rows, names = pair_rows(results), results.names
    numbers = set(np.unique(rows[(rows[:, 0] != rows[:, 1]) & rows[:, 2:].any(axis=1), :2]))
    numbers.update(*(game.players for game in results._games if len(set(game.players)) > 1))
    numbers.update(*results.known)
    return {names[int(number)] for number in numbers}


def add_results(results: Results, more: Results, names: Sequence[str]) -> None:
    """Add all of `more` in its order, with `names` in place of its own."""
    numbers, rows = [results._numbers[name] for name in names], pair_rows(more).copy()
    rows[:, :2] = np.take(numbers, rows[:, :2].astype(np.intp))
    results._pairs_before += [len(results._pairs) // 5 + before for before in more._pairs_before]
    results._pairs.frombytes(rows.tobytes())
    for player, games in more.surplus.items():
        results.surplus[numbers[player]] += games
    results.known |= {(numbers[a], numbers[b]): elo for (a, b), elo in more.known.items()}
    results._games += [
        game._replace(players=tuple(numbers[player] for player in game.players))
        for game in more._games
    ]


def in_order(results: Results) -> Iterator[Ranking]:
    """Yield every single game in the order added, for the methods that depend on it."""
    start = 0
    rows = pair_rows(results).copy()
    if not np.isin(rows[:, 2:], (0, 1)).all() or (rows[:, 2:].sum(axis=1) > 1).any():
        raise SnakeleagueError(
            "an online method needs the games one by one in the order played, and this input "
            "holds totals; use the joint fit"
        )
    stops = [*results._pairs_before, len(rows)]
    for stop, game in zip(stops, [*results._games, None], strict=True):
        for a, b, win, draw, loss in map(np.ndarray.tolist, rows[start:stop]):
            if win or draw:
                yield Ranking((int(a), int(b)), (0, win))
            elif loss:
                yield Ranking((int(b), int(a)), (0, 1))
        if game is not None:
            yield game
        start = stop
