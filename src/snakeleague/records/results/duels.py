"""A two-player row's outcome, from all the columns that bear on it."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from snakeleague.errors import SnakeleagueError, located
from snakeleague.records.results.cells import count, number, quoted
from snakeleague.records.results.columns import Columns
from snakeleague.records.results.endings import ANY, DECIDED, DRAWN, STOPPED, Allowed, allowed
from snakeleague.records.results.outcomes import (
    DRAW,
    LOSS,
    UNFINISHED,
    WIN,
    Outcome,
    OutcomeColumn,
    compare,
    is_unfinished,
    scoreline,
)
from snakeleague.system.text import tidy

Row: TypeAlias = Sequence[str]
RowReader: TypeAlias = Callable[[Row, str, str], Outcome]  # takes the cells and both names


def row_reader(columns: Columns, decimal: str | None) -> RowReader:
    """The function that reads a row of this table."""
    duel, at = _Duel(columns, decimal), columns.at
    if "wins" in at:
        return duel.totals
    if len(columns.used) == 2:  # the short cuts for big, plain files
        return lambda row, a, b: WIN
    if len(duel.outcomes) == 1 and len(columns.used) == 2 + len(duel.outcomes[0][0]):
        return duel.outcomes[0][1]
    return duel.counted if "count" in at else duel.agreed


class _Duel:
    def __init__(self, columns: Columns, decimal: str | None) -> None:
        self._columns, self._decimal, at = columns, decimal, columns.at
        self._at, self._ends = at, dict(columns.endings)
        self.outcomes: list[tuple[list[int], RowReader]] = []  # each with the cells that it reads
        if "score-a" in at:
            self.outcomes.append(([at["score-a"], at["score-b"]], self._by_scores))
        for role in ("result", "winner", "loser", "score", "draws"):
            tells_who = role != "draws" and "a" in at and not (role == "score" and self.outcomes)
            if role in at and tells_who:
                self.outcomes.append(([at[role]], self._by_outcome(role)))
            elif role in at and role not in ("winner", "loser") and "wins" not in at:
                self._ends[at[role]] = role

    def _by_scores(self, row: Row, a: str, b: str) -> Outcome:
        cells = row[self._at["score-a"]], row[self._at["score-b"]]
        try:
            return compare(number(cells[0], self._decimal), number(cells[1], self._decimal))
        except SnakeleagueError:
            if any(map(is_unfinished, cells)):
                return UNFINISHED
            raise

    def _by_outcome(self, role: str) -> RowReader:
        first, second = (self._columns.headings[self._at[side]] for side in "ab")
        read = OutcomeColumn(first, second, scores=role in ("result", "score")).read
        i = self._at[role]
        if role != "loser":
            return lambda row, a, b: read(row[i], a, b)
        return lambda row, a, b: {WIN: LOSS, LOSS: WIN}.get(said := read(row[i], a, b), said)

    def _shown(self, row: Row, cells: list[int]) -> str:
        return " and ".join(
            f"{quoted(self._columns.headings[i])} ({quoted(row[i])})" for i in cells
        )

    def _endings(self, row: Row) -> list[tuple[list[int], Allowed]]:
        claims = []
        for i, role in self._ends.items():
            with located(f"under {quoted(self._columns.headings[i])}"):
                claims.append(([i], allowed(role, row[i])))
        return claims

    def agreed(self, row: Row, a: str, b: str) -> Outcome:
        """The one outcome that every cell allows."""
        claims, at = self._endings(row), self._at
        if any(claim == STOPPED for _, claim in claims):
            return UNFINISHED
        if "winner-score" in at:
            cells = [at["winner-score"], at["loser-score"]]
            level = len({number(row[i], self._decimal) for i in cells}) == 1
            claims.append((cells, DRAWN if level else DECIDED))
        marked = "draws" in at and allowed("draws", row[at["draws"]]) == DRAWN
        for cells, read_row in self.outcomes:
            # A draw that is marked as one may still list its players as winner and loser.
            overruled = marked and cells[0] in (at.get("winner"), at.get("loser"))
            if not overruled and any(row[i].strip() for i in cells):
                if (outcome := read_row(row, a, b)) == UNFINISHED:
                    return outcome
                claims.append((cells, frozenset({outcome})))

        possible = ANY if "a" in at else ANY - {LOSS}
        possible = possible.intersection(*(claim for _, claim in claims))
        if not possible:
            telling = [i for cells, claim in claims if claim != ANY for i in cells]
            raise SnakeleagueError(
                f"{self._shown(row, telling)} disagree; name the column that decides with a flag "
                "such as --winner, or set one aside with --ignore"
            )
        if "a" in at and len(possible) > 1:
            raise SnakeleagueError("the result is missing")
        return WIN if WIN in possible else DRAW if DRAW in possible else LOSS

    def counted(self, row: Row, a: str, b: str) -> Outcome:
        """A row that stands for so many games with the same outcome."""
        at, games = self._at, count(row[self._at["count"]], self._decimal)
        scores = [at[role] for role in ("score-a", "winner-score") if role in at]
        for i in (at[role] for role in ("result", "score") if role in at):
            scores += [i] * (sum(scoreline(tidy(row[i])) or ()) > 1)
        if scores and games != 1:
            raise SnakeleagueError(
                f"{self._shown(row, [scores[0], at['count']])} may be one series or that many like "
                "games; give wins and losses, or set the count aside with --ignore"
            )
        wins, draws, losses, unfinished = (games * share for share in self.agreed(row, a, b))
        return wins, draws, losses, unfinished

    def totals(self, row: Row, a: str, b: str) -> Outcome:
        """Wins, draws and losses. What is left of a count of games must be accounted for."""
        wins, draws, losses, games = (
            count(row[self._at[role]], self._decimal) if role in self._at else 0
            for role in ("wins", "draws", "losses", "count")
        )
        stopped = 0.0
        for i, role in self._ends.items():
            if role == "unfinished" and row[i].strip().isdecimal():
                stopped += int(row[i])
            elif role == "finished" and row[i].strip() == f"{wins + draws + losses:.0f}":
                continue
            elif allowed(role, row[i]) == STOPPED:
                return 0, 0, 0, wins + draws + losses
        if "count" in self._at and games - (wins + draws + losses) not in (0, stopped):
            raise SnakeleagueError(
                f"{self._shown(row, [self._at['count']])} is not the sum of wins, draws and "
                "losses; put the other games in a column called draws or unfinished"
            )
        for i in self._columns.unknown:
            if row[i].strip().isdecimal() and int(row[i]):
                raise SnakeleagueError(
                    f"{self._shown(row, [i])} may count games beside the wins and losses; name it "
                    "with --draws, or set it aside with --ignore"
                )
        return wins, draws, losses, stopped
