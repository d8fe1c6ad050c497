"""Cells that tell how a game ended, but not who won: a status, a flag, a remark or a margin."""

import re
from functools import lru_cache

from snakeleague.errors import SnakeleagueError
from snakeleague.records.results.cells import heading, quoted
from snakeleague.records.results.outcomes import (
    DRAW,
    DRAW_WORDS,
    LOSS,
    UNFINISHED,
    WIN,
    Outcome,
    is_unfinished,
    scoreline,
)
from snakeleague.system.text import tidy

Allowed = frozenset[Outcome]
"""The outcomes that a cell leaves possible."""
ANY, DECIDED = frozenset({WIN, DRAW, LOSS}), frozenset({WIN, LOSS})
DRAWN, STOPPED = frozenset({DRAW}), frozenset({UNFINISHED})

_YES = {"1", "1.0", "true", "t", "yes", "y", "x"}
_NO = {"0", "0.0", "false", "f", "no", "n"}
_FINISHED = re.compile(
    "finished|completed?|done|ended|(game)?over|final|fulltime|ft|aet|ok|success|played|normal"
    "|decided|decisive|win|won|w|true|(check)?mate|resign(ed|ation)?|(outof)?time|timeforfeit"
    "|adjudication|t?ko|knockout|decision|submission"
)
_HINT = re.compile(
    r"\b(abandon|abort|cancel|disconnect|incomplete|interrupt|postpon|unfinish|unterminat|walkover"
    r"|no contest|not (finish|complet|played)|(dnf|ret|retired|void|w/o)\b)",
    re.IGNORECASE,
)
_SETS = re.compile(r"(\[?\d+ ?[-:\u2013] ?\d+\]?( ?\(\d+(-\d+)?\))?[ ,;]*)+")


def _is_yes(word: str, *also: str) -> bool:
    if word not in {"", *_YES, *_NO, *also}:
        raise SnakeleagueError(f"{quoted(word)} is neither yes nor no")
    return word not in {"", *_NO}


def _doubt(word: str) -> SnakeleagueError:
    return SnakeleagueError(
        f"{quoted(word)} may mean that the game did not finish; write finished, draw or "
        "unfinished, or set the column aside with --ignore"
    )


def _status(word: str) -> Allowed:
    if is_unfinished(word) or _HINT.search(word):
        return STOPPED
    if heading(word) in DRAW_WORDS:
        return DRAWN
    if word and not _FINISHED.fullmatch(heading(word)):
        raise _doubt(word)
    return ANY


def _margin(word: str) -> Allowed:
    """A score or result beside a named winner, which may be written from either side."""
    if points := scoreline(word):
        return DRAWN if points[0] == points[1] else DECIDED
    if word in ("0.5", "0,5", ".5", "0.50", "½", "1/2", "="):
        return DRAWN
    return ANY if word in ("1", "1.0") or _SETS.fullmatch(word) else _status(word)


def _remark(word: str) -> Allowed:
    """Free text, which counts where it is just a word for the ending."""
    if is_unfinished(word) and len(word) > 1:
        return STOPPED
    if _HINT.search(word):
        raise _doubt(word)
    return DRAWN if len(word) > 1 and heading(word) in DRAW_WORDS else ANY


@lru_cache(maxsize=1 << 14)
def allowed(role: str, text: str) -> Allowed:
    """What a cell in a column of this role leaves possible."""
    word = tidy(text).lower()
    match role:
        case "draws":
            return DRAWN if _is_yes(word, *DRAW_WORDS) else DECIDED if word else ANY
        case "unfinished":
            return STOPPED if _is_yes(word) else ANY
        case "finished":  # yes, or the time at which it did
            return ANY if word in _YES or re.match(r"\d\d", word) or _is_yes(word) else STOPPED
        case "status":
            return _status(word)
        case "remark":
            return _remark(word)
    return _margin(word)
