"""Which kinds of mistake a change to a snake has mended."""

import math
from typing import Literal, NamedTuple

from snakeleague.records.reviews import Estimate, Kind, Summary

_NOTHING = Estimate(0.0, 0.0)


class Change(NamedTuple):
    kind: Kind
    before: Estimate
    now: Estimate
    """The places a game that its remedy would gain."""
    verdict: Literal["mended", "better", "worse", "no clear change"]


def _change(kind: Kind, before: Estimate, now: Estimate) -> Change:
    """A kind is mended if it clearly costs less, and no longer clearly costs anything."""
    margins = (math.inf if each.margin is None else each.margin for each in (before, now))
    saved = before.value - now.value
    if abs(saved) <= math.hypot(*margins):
        return Change(kind, before, now, "no clear change")
    if saved < 0:
        return Change(kind, before, now, "worse")
    return Change(kind, before, now, "better" if now.is_positive else "mended")


def changes(before: Summary, now: Summary) -> list[Change]:
    """Compare the kinds that clearly cost something in either review, by the places saved."""
    pairs = {
        kind: (before.gains.get(kind, _NOTHING), now.gains.get(kind, _NOTHING))
        for kind in before.gains | now.gains
    }
    found = [_change(k, *pair) for k, pair in pairs.items() if any(e.is_positive for e in pair)]
    return sorted(found, key=lambda change: change.now.value - change.before.value)
