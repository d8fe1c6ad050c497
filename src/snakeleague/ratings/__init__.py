"""Which player is better, and how sure can we be? The manual is docs/ratings.md."""

from snakeleague.ratings.elo import Elo, expected_score, performance
from snakeleague.ratings.joint import Rating, Ratings, fit
from snakeleague.ratings.match import EloDifference, Sprt, elo_difference, score_interval
from snakeleague.ratings.nash import nash_mixture
from snakeleague.ratings.results import Results

__all__ = [
    "Elo",
    "EloDifference",
    "Rating",
    "Ratings",
    "Results",
    "Sprt",
    "elo_difference",
    "expected_score",
    "fit",
    "nash_mixture",
    "performance",
    "score_interval",
]
