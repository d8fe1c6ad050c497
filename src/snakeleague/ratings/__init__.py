"""Which player is better, and how sure can we be? The manual is docs/ratings.md."""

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
