"""Turning the rows of a match table into results, whether they came from CSV or from JSON."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import TypeAlias

import numpy as np

from snakeleague.errors import SnakeleagueError
from snakeleague.ratings.read.cells import count, heading, number, place, player_name, quoted, tidy
from snakeleague.ratings.read.outcomes import (
    DRAW,
    DRAW_WORDS,
    WIN,
    Outcome,
    Verdicts,
    compare,
    is_yes,
)
from snakeleague.ratings.read.reading import Reading

AddRow: TypeAlias = Callable[[Sequence[str], int], None]  # takes the cells and the line number
_Judge: TypeAlias = Callable[[Sequence[str], str, str], Outcome]  # the cells and both names


class Rows:
    """The rows of one file. Call `finish` after the last."""

    def __init__(self, reading: Reading, decimal: str | None, unit: str = "line") -> None:
        self._results = reading.results
        self._warn = reading.warn
        self._decimal = reading.decimal or decimal
        self._unit = unit
        # One game's rows need not be adjacent, so they wait here: first line, players, places.
        self._games: dict[str, tuple[int, list[str], list[float]]] = {}

    def adder(self, headings: Sequence[str], at: Mapping[str, int]) -> AddRow:
        """The function that adds a row whose roles are `at` these positions."""
        if "place" in at:
            return lambda row, line: self._add_seat(
                tidy(row[at["game"]]), row[at["player"]], row[at["place"]], line
            )
        first, second = (at["a"], at["b"]) if "a" in at else (at["winner"], at["loser"])
        judge, add_pair = self._judge(headings, at), self._results.add_pair

        def add_duel(row: Sequence[str], line: int) -> None:
            a, b = player_name(row[first]), player_name(row[second])
            wins, draws, losses = judge(row, a, b)
            add_pair(a, b, wins, draws, losses)

        return add_duel

    def add_duels(
        self, headings: Sequence[str], at: Mapping[str, int], columns: Sequence[Sequence[str]]
    ) -> None:
        """Add many two-player rows, given column by column. On a bad row, none is added."""
        sides = ("a", "b") if "a" in at else ("winner", "loser")
        a, b = (list(map(player_name, columns[at[side]])) for side in sides)
        judge = self._judge(headings, at)
        if len(at) == 2:  # only a winner and a loser, so each winner need be checked only once
            for name in set(a):
                judge((), name, "")
            self._results.add_pairs(a, b, wins=1)
        else:
            outcomes = chain.from_iterable(map(judge, zip(*columns, strict=True), a, b))
            self._results.add_pairs(a, b, *np.fromiter(outcomes, float).reshape(-1, 3).T)

    def finish(self) -> None:
        """Add the games that were given seat by seat."""
        shared = []
        for game, (_, players, places) in self._games.items():
            if len(players) == 1:
                raise SnakeleagueError(f"{self._where(game)} has only one player")
            try:
                self._results.add_game(players, places)
            except SnakeleagueError as error:
                raise SnakeleagueError(f"{self._where(game)}: {error}") from None
            if len(set(players)) < len(players):
                shared.append(game)
        if shared:
            self._warn(
                f"{self._where(shared[0])} lists a player more than once (games that do: "
                f"{len(shared):,}); each row counts as a seat, so give separate games their own ids"
            )

    def _where(self, game: str) -> str:
        return f"{self._unit} {self._games[game][0]}: game {quoted(game)}"

    def _add_seat(self, game: str, player: str, finish: str, line: int) -> None:
        if not game:
            raise SnakeleagueError("the game is missing; name it on every row")
        _, players, places = self._games.setdefault(game, (line, [], []))
        players.append(player_name(player))
        places.append(place(finish, self._decimal))

    def _judge(self, headings: Sequence[str], at: Mapping[str, int]) -> _Judge:
        mark = self._decimal
        if "score-a" in at:
            i, j = at["score-a"], at["score-b"]
            return lambda row, a, b: compare(number(row[i], mark), number(row[j], mark))
        if "wins" in at:
            return lambda row, a, b: (
                count(row[at["wins"]], mark),
                count(row[at["draws"]], mark) if "draws" in at else 0,
                count(row[at["losses"]], mark),
            )

        def marked_drawn(row: Sequence[str]) -> bool:
            if "draw" in at and is_yes(row[at["draw"]]):
                return True
            return "result" in at and heading(row[at["result"]]) in DRAW_WORDS

        def winner_and_loser(row: Sequence[str], a: str, b: str) -> Outcome:
            if a.lower() in ("draw", "tie"):
                raise SnakeleagueError(
                    f"the winner is {quoted(a)}; name both players, and mark draws with yes in "
                    "a column called draw"
                )
            return DRAW if len(at) > 2 and marked_drawn(row) else WIN

        if "loser" in at:
            return winner_and_loser
        column = at["result"] if "result" in at else at["winner"]
        read = Verdicts(headings[at["a"]], headings[at["b"]], scores="result" in at).read
        if "draw" in at:
            return lambda row, a, b: DRAW if marked_drawn(row) else read(row[column], a, b)
        return lambda row, a, b: read(row[column], a, b)
