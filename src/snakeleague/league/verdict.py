"""Did training make the model better? The answer in words."""

from snakeleague.ratings import Rating, Ratings, elo_difference, score_interval
from snakeleague.records.run import MatchResult, RunFolder, RunState

FIRST = "snapshot-000000"


def _change(better: bool, worse: bool) -> str:
    worse_or_alike = "got worse than" if worse else "is not clearly better than"
    return "got better than" if better else worse_or_alike


def _by_ratings(best: Rating, first: Rating, anchor: str) -> str:
    return (
        f"The model {_change(best.low > first.high, best.high < first.low)} its start: its best "
        f"gained {best.elo - first.elo:+.0f} Elo, and is {best.elo:+.0f} against {anchor} "
        f"(95% interval {best.low:+.0f} to {best.high:+.0f})."
    )


def _by_match(match: MatchResult, best: str) -> str:
    _, ours, start, *tally = match
    (low, high), games = score_interval(*tally), sum(tally)
    return (
        f"The model {_change(low > 0.5, high < 0.5)} its start, {start}: {ours} scored "
        f"{(match.wins + match.draws / 2) / games:.1%} against it in {games:,} fresh games (95% "
        f"interval {low:.1%} to {high:.1%}), which is {elo_difference(*tally).elo:+.0f} Elo."
    ) + " The best checkpoint is still that start." * (best == start)


def verdict(folder: RunFolder, state: RunState, ratings: Ratings, anchor: str) -> str:
    """A run that began trained gains little, so it ends with a match that chose nothing."""
    if state.exploitability:
        return (
            "A best response gains {:.3f} a game against the last snapshot, and {:.3f} against the "
            "pool's mixture. These exploitabilities are exact, and 0 is unbeatable."
        ).format(*state.exploitability)
    matches = folder.results(state.iteration, "verdicts") if state.start else []
    if matches and matches[-1].iteration == state.iteration:
        return _by_match(matches[-1], state.best)
    return _by_ratings(ratings[state.best], ratings[state.start or FIRST], anchor)
