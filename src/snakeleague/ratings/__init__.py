"""Which player is better, and how sure can we be? The manual is docs/ratings.md.

The names load on first use, so that a server needs no SciPy.
"""

import pkgutil
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from snakeleague.ratings.elo import Elo, expected_score, performance
    from snakeleague.ratings.joint import Rating, Ratings, fit
    from snakeleague.ratings.match import EloDifference, Sprt, elo_difference, score_interval
    from snakeleague.ratings.matchups import Cycle, HeadToHead, head_to_head
    from snakeleague.ratings.nash import nash_mixture
    from snakeleague.ratings.results import Results

__all__ = [
    "Cycle",
    "Elo",
    "EloDifference",
    "HeadToHead",
    "Rating",
    "Ratings",
    "Results",
    "Sprt",
    "elo_difference",
    "expected_score",
    "fit",
    "head_to_head",
    "nash_mixture",
    "performance",
    "score_interval",
]

_HOMES = {
    "elo": ("Elo", "expected_score", "performance"),
    "joint": ("Rating", "Ratings", "fit"),
    "match": ("EloDifference", "Sprt", "elo_difference", "score_interval"),
    "matchups": ("Cycle", "HeadToHead", "head_to_head"),
    "nash": ("nash_mixture",),
    "results": ("Results",),
}


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            return pkgutil.resolve_name(f"{__name__}.{module}:{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
