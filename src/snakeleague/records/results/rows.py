"""Turning the rows of a match table into results, whether they came from CSV or from JSON."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from snakeleague.errors import SnakeleagueError, located
from snakeleague.records.results.cells import number, player_name, quoted, says
from snakeleague.records.results.columns import Columns
from snakeleague.records.results.duels import Duel, Games, Row
from snakeleague.records.results.outcomes import UNFINISHED, ending
from snakeleague.records.results.reading import Reading
from snakeleague.system.text import pasteable, tidy

_PLACE = re.compile(r"(?:t-?|=|#)?(\d+)(?:st|nd|rd|th)?=?")  # 2, 2nd, =2 or T2


@lru_cache(maxsize=1 << 14)
def _player(text: str) -> str:
    if says(text, "bye"):
        raise SnakeleagueError(f"{quoted(text)} is no opponent; remove the row")
    return player_name(text)


@lru_cache(maxsize=1 << 14)
def _may_be_nobody(name: str) -> bool:
    """As a winner or a loser, such a name may rather say that the game had none."""
    return (
        says(name, "nobody") or says(name, "unfinished") or (says(name, "draw") and len(name) > 1)
    )


@lru_cache(maxsize=1 << 14)
def _place(text: str, decimal: str | None) -> float:
    if says(text, "unfinished"):
        return math.inf
    dressed = _PLACE.fullmatch(text.strip().lower())
    if (place := number(dressed[1] if dressed else text, decimal)) < 1:
        raise SnakeleagueError(
            f"the place {quoted(text)} may mean first, or did not finish; count places from 1, "
            "and write DNF"
        )
    return place


class Rows:
    """The rows of one file. Call `finish` after the last."""

    def __init__(self, reading: Reading, decimal: str | None, unit: str = "line") -> None:
        self._reading, self._decimal, self._unit = reading, reading.decimal or decimal, unit
        self._names: list[str] = []  # two for each duel that is yet to reach the results
        self._duels: list[Games] = []
        self._ids: set[int] = set()
        # One game's rows need not be adjacent. By game: its first line, its players, their places.
        self._games: dict[str, tuple[int, list[str], list[float]]] = {}
        # For each name that may be nobody's, the first line on which it won, lost, or did both.
        self._doubts: dict[str, dict[str, int]] = defaultdict(dict)

    def adder(self, columns: Columns) -> Callable[[Row, int], None]:
        """Return the function that adds a row of such a table, given its cells and its line."""
        if "place" in columns.at:
            return lambda row, line: self._add_seat(columns, row, line)
        (first, second), by_winner = columns.sides, "a" not in columns.at
        read = Duel(columns, self._decimal).read

        def add_duel(row: Row, line: int) -> None:
            a, b = _player(row[first]), _player(row[second])
            games = read(row, a, b)
            if games[3]:
                self._reading.leave_out("unfinished", games[3])
                if not any(games[:3]):
                    return
            if columns.ids:
                self._check_once(columns, row, a, b)
            if by_winner and (_may_be_nobody(a) or _may_be_nobody(b)):
                for side, name in [("both", a)] if a == b else [("won", a), ("lost", b)]:
                    self._doubts[name].setdefault(side, line)
            self._names += a, b
            self._duels.append(games)

        return add_duel

    def add_block(self, columns: Columns, cells: Sequence[Sequence[str]]) -> bool:
        """Add many two-player rows, given column by column, unless one needs a closer look."""
        try:
            a, b = (list(map(_player, cells[side])) for side in columns.sides)
            games = map(Duel(columns, self._decimal).read, zip(*cells, strict=True), a, b)
            counts = np.fromiter(chain.from_iterable(games), float).reshape(-1, 4)
        except SnakeleagueError:
            return False
        if counts[:, 3].any() or ("a" not in columns.at and any(map(_may_be_nobody, {*a, *b}))):
            return False
        self._reading.results.add_pairs(a, b, *counts.T[:3])
        return True

    def _check_once(self, columns: Columns, row: Row, a: str, b: str) -> None:
        """A game may be listed from each side. Another file may well use its id for another."""
        for i in (i for i in columns.ids if row[i].strip()):
            game, whole = hash((tidy(row[i]), frozenset((a, b)))), hash(tuple(map(str, row)))
            if game in self._ids or whole in self._reading.rows_with_ids:
                raise SnakeleagueError(
                    f"game {quoted(row[i])} of {quoted(a)} and {quoted(b)} is listed again; keep "
                    "one row or, if these are two games, give "
                    f"--ignore {pasteable(columns.headings[i])}"
                )
            self._ids.add(game)
            self._reading.rows_with_ids.add(whole)

    def _add_seat(self, columns: Columns, row: Row, line: int) -> None:
        if not (game := tidy(row[columns.at["game"]])):
            raise SnakeleagueError("the game is missing; name it on every row")
        _, players, places = self._games.setdefault(game, (line, [], []))
        players.append(player_name(row[columns.at["player"]]))
        # A seat's status may as well be how it died, so it is read as a remark.
        stopped = columns.endings and any(
            ending("remark" if role == "status" else role, row[i]) == UNFINISHED
            for i, role in columns.endings.items()
        )
        places.append(math.inf if stopped else _place(row[columns.at["place"]], self._decimal))

    def finish(self) -> None:
        """Settle the doubtful names, and add all games to the results."""
        for name, lines in self._doubts.items():
            if not _may_be_nobody(name) or name in self._reading.same:
                continue
            if lines.keys() != {"won", "lost"}:
                raise SnakeleagueError(
                    f"{self._unit} {lines.get('both', min(lines.values()))}: the winner is "
                    f"{quoted(name)}, or the loser; name both players, and say how the game ended "
                    f"in a column called result, or give --same {pasteable(name)} if that is a "
                    "player"
                )
            self._reading.warn(f"{quoted(name)} both wins and loses, so it is read as a player")
        counts = np.fromiter(chain.from_iterable(self._duels), float).reshape(-1, 4)
        self._reading.results.add_pairs(self._names[::2], self._names[1::2], *counts.T[:3])
        for game, (line, players, places) in self._games.items():
            with located(f"{self._unit} {line}: game {quoted(game)}"):
                self._add_game(players, places)

    def _add_game(self, players: list[str], places: list[float]) -> None:
        """Those who did not finish share the last place. If nobody finished, neither did it."""
        if len(players) == 1:
            raise SnakeleagueError("it has only one player")
        if not (finished := sorted(filter(math.isfinite, places))):
            self._reading.leave_out("unfinished")
            return
        if len(set(players)) < len(players) and any(p != 1 + finished.index(p) for p in finished):
            raise SnakeleagueError(
                "it lists a player more than once, and its places are not those of one game, such "
                "as 1, 1, 3; give separate games their own ids"
            )
        self._reading.results.add_game(players, [min(own, finished[-1] + 1) for own in places])
