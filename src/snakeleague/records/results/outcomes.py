"""The many ways of writing who won."""

import re
from functools import lru_cache
from typing import TypeAlias

from snakeleague.errors import SnakeleagueError
from snakeleague.records.results.cells import heading, number, quoted
from snakeleague.system.text import tidy

Outcome: TypeAlias = tuple[float, float, float, float]
"""The first player's wins, draws and losses, and the games that did not finish."""
WIN: Outcome = (1, 0, 0, 0)
DRAW: Outcome = (0, 1, 0, 0)
LOSS: Outcome = (0, 0, 1, 0)
UNFINISHED: Outcome = (0, 0, 0, 1)

DRAW_WORDS = {"draw", "drawn", "tie", "tied", "tiebothbad", "bothbad", "stalemate", "d", "t"}
_UNFINISHED_WORDS = re.compile(
    "abandoned|abort(ed)?|cancell?ed|disconnected|dn[fs]|didnot(finish|start)|error|failed|forfeit"
    "|incomplete|inprogress|interrupted|no(contest|result|start|tplayed)|ongoing|pending|postponed"
    "|ret(ired)?|running|scheduled|stalledconnection|started|suspended|tbd|unfinished|unterminated"
    "|void|walkover"
)
_RESULT_WORDS = {
    **dict.fromkeys(["win", "won", "w", "true"], WIN),
    **dict.fromkeys(["loss", "lost", "lose", "l", "false"], LOSS),
}
_SCORELINE = re.compile(r"([\d.,½]+) ?[-:\u2013\u2014] ?([\d.,½]+)")


def compare(first: float, second: float) -> Outcome:
    """The higher score wins."""
    return WIN if first > second else LOSS if first < second else DRAW


@lru_cache(maxsize=1 << 14)
def is_unfinished(text: str) -> bool:
    """Does this cell say that a game, or a player, did not get to the end?"""
    signs = "*", "?", "w/o", "w.o."
    return tidy(text).lower() in signs or bool(_UNFINISHED_WORDS.fullmatch(heading(text)))


def scoreline(word: str) -> tuple[float, float] | None:
    """The two sides' points in a cell such as 2-1 or 1/2-1/2."""
    points = _SCORELINE.fullmatch(word.replace("1/2", "½"))
    return (number(points[1], None), number(points[2], None)) if points else None


class OutcomeColumn:
    """Reads one `result` or `winner` column.

    Either may name a player, a side or a draw. A `result` may also be the first player's score.
    """

    def __init__(self, first: str, second: str, *, scores: bool) -> None:
        self._scores = scores
        self._words = dict.fromkeys(DRAW_WORDS, DRAW) | (_RESULT_WORDS if scores else {})
        self._headings = {first.strip(), second.strip()}
        first, second = heading(first), heading(second)
        if first.endswith("a") and second.endswith("b"):
            self._words |= {"a": WIN, "b": LOSS}
        self._chess = "white" in first and "black" in second
        for one, other in ("white", "black"), ("home", "away"):  # here "A" is the away side
            for mine, theirs in (one, other), (other, one):
                if mine in first and theirs in second:
                    self._words |= {mine: WIN, mine[0]: WIN, theirs: LOSS, theirs[0]: LOSS}
        self._words |= {first: WIN, second: LOSS}
        self._seen: dict[str, tuple[str, Outcome | None]] = {}

    def read(self, text: str, a: str, b: str) -> Outcome:
        """The outcome of `a` against `b`."""
        if text not in self._seen:
            self._seen[text] = tidy(text), self._as_code(tidy(text))
        word, coded = self._seen[text]
        if word != a and word != b:
            return coded or self._as_other_case(word, a, b)
        named = WIN if word == a else LOSS
        if coded is None or coded in (UNFINISHED, named) or a == b:
            return named
        # A player is called "1", "A" or "D", so the cell can be read in two ways.
        if self._scores and word[0].isdigit():
            return coded
        is_side = heading(word) in {"a", "b"} or not self._scores
        if is_side and word not in self._headings and (coded != DRAW or len(word) == 1):
            return named
        raise SnakeleagueError(
            f"{quoted(word)} is both a player's name and a way to write a result; write 1, 0.5 "
            "or 0 in a column called result"
        )

    def _as_code(self, word: str) -> Outcome | None:
        if heading(word) in self._words:
            return self._words[heading(word)]
        if is_unfinished(word) or (self._chess and word == "0-0"):  # both forfeited
            return UNFINISHED
        if not self._scores:
            return None
        try:
            if points := scoreline(word):
                return compare(*points)
            return {1.0: WIN, 0.5: DRAW, 0.0: LOSS}.get(number(word.replace("1/2", "½"), "."))
        except SnakeleagueError:
            return None

    def _as_other_case(self, word: str, a: str, b: str) -> Outcome:
        matches = [word.casefold() == name.casefold() for name in (a, b)]
        if matches.count(True) == 1:
            return WIN if matches[0] else LOSS
        expected = "1, 0.5, 0, win, loss, a score such as 2-1, " if self._scores else ""
        found = f"the result {quoted(word)} is not understood" if word else "the result is missing"
        raise SnakeleagueError(f"{found}; expected {expected}{quoted(a)}, {quoted(b)} or draw")
