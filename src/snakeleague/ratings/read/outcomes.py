"""The many ways of writing who won. An outcome is the first player's wins, draws and losses."""

import re
from typing import TypeAlias

from snakeleague.errors import SnakeleagueError
from snakeleague.ratings.read.cells import heading, number, quoted, tidy

Outcome: TypeAlias = tuple[float, float, float]
WIN: Outcome = (1, 0, 0)
DRAW: Outcome = (0, 1, 0)
LOSS: Outcome = (0, 0, 1)

DRAW_WORDS = frozenset({"draw", "drawn", "tie", "tied", "tiebothbad", "bothbad", "d", "t"})
_RESULT_WORDS = {
    **dict.fromkeys(["win", "won", "w", "true"], WIN),
    **dict.fromkeys(["loss", "lost", "lose", "l", "false"], LOSS),
}
_SCORELINE = re.compile(r"([\d.,½]+) ?[-:\u2013\u2014] ?([\d.,½]+)")


def compare(first: float, second: float) -> Outcome:
    """The higher score wins."""
    return WIN if first > second else LOSS if first < second else DRAW


def is_yes(text: str) -> bool:
    """Read a cell of a yes-or-no column."""
    word = tidy(text).lower()
    if word in {"1", "1.0", "true", "yes", "y", "x", "draw", "tie"}:
        return True
    if word in {"", "0", "0.0", "false", "no", "n"}:
        return False
    raise SnakeleagueError(f"{quoted(text)} is neither yes nor no")


class Verdicts:
    """Reads one `result` or `winner` column.

    Either may name a player, a side or a draw. A `result` may also be the first player's score.
    """

    def __init__(self, first: str, second: str, *, scores: bool) -> None:
        self._scores = scores
        self._words = dict.fromkeys(DRAW_WORDS, DRAW) | (_RESULT_WORDS if scores else {})
        self._headings = {first.strip(), second.strip()}
        first, second = heading(first), heading(second)
        if first.startswith("home"):  # here "A" is the away side, which is the second
            self._words |= {"home": WIN, "h": WIN, "away": LOSS, "a": LOSS}
        elif (first, second) == ("white", "black"):
            self._words |= {"w": WIN, "b": LOSS}
        elif first.endswith("a") and second.endswith("b"):
            self._words |= {"a": WIN, "b": LOSS}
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
        if coded is None or coded == named or a == b:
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
        if not self._scores:
            return None
        word = word.replace("1/2", "½")
        try:
            if scoreline := _SCORELINE.fullmatch(word):
                return compare(number(scoreline[1], None), number(scoreline[2], None))
            return {1.0: WIN, 0.5: DRAW, 0.0: LOSS}.get(number(word, "."))
        except SnakeleagueError:
            return None

    def _as_other_case(self, word: str, a: str, b: str) -> Outcome:
        matches = [word.casefold() == name.casefold() for name in (a, b)]
        if matches.count(True) == 1:
            return WIN if matches[0] else LOSS
        expected = "1, 0.5, 0, win, loss, a score such as 2-1, " if self._scores else ""
        found = f"the result {quoted(word)} is not understood" if word else "the result is missing"
        raise SnakeleagueError(f"{found}; expected {expected}{quoted(a)}, {quoted(b)} or draw")
