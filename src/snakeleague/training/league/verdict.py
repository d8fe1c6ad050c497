"""Did training make the model better, and how good is it? The answer in words."""

from snakeleague.games.payoff import mean_return
from snakeleague.ratings import Rating
from snakeleague.records.run import MatchResult, RunFolder, RunState
from snakeleague.system.text import plural
from snakeleague.training.league.rated import Scale

FIRST = "snapshot-000000"


def _change(better: bool, worse: bool) -> str:
    worse_or_alike = "got worse than" if worse else "is not clearly better than"
    return f"The model {'got better than' if better else worse_or_alike} its start"


def _by_exploitability(folder: RunFolder, state: RunState, start: str) -> str:
    known = folder.exploitabilities(state.iteration)
    best, first = known[state.best], known[start]
    change = _change(best < first, best > first).replace("not clearly better", "no better")
    return (
        f"{change}: a best response gains {best:.3f} a game against {state.best}, and {first:.3f} "
        "against the start. It gains {:.3f} against the last snapshot, and {:.3f} against the "
        "pool's mixture. These exploitabilities are exact, and 0 is unbeatable."
    ).format(*state.exploitability or ())


def _by_match(result: MatchResult, scale: Scale) -> str:
    _, ours, start, match = result
    shares = _, low, high = match.score, *match.interval
    if stake := scale.stake:
        earned, *ends = (f"{mean_return(share, stake):+z.3f}" for share in shares)
        earned = f"had a mean return of {earned}"
    else:
        earned, *ends = (f"{share:.1%}" for share in shares)
        earned = f"scored {earned}"
    return (
        f"{_change(low > 0.5, high < 0.5)}: {ours} {earned} against {start} in "
        f"{plural(match.games, 'fresh game')} (95% interval {ends[0]} to {ends[1]})."
    )


def _by_lead(lead: Rating, start: str, scale: Scale) -> str:
    ahead, low, high = scale.text(lead)
    return (
        f"{_change(lead.low > 0, lead.high < 0)}: by the rated games, {lead.name} is {ahead} "
        f"{'a game' if scale.stake else 'Elo'} from {start} (95% interval {low} to {high})."
    )


def _strength(best: Rating, scale: Scale) -> str:
    value, low, high = scale.text(best)
    interval = f"(95% interval {low} to {high})"
    if scale.stake:
        return f"The best is rated at {value} a game against {scale.anchor} {interval}."
    level = scale.level(best.elo)
    place = (
        "is rated at" if level is None else f"plays at level {level:.1f} of {len(scale.levels)}:"
    )
    return f"The best {place} {value} Elo from {scale.anchor} {interval}."


def verdict(folder: RunFolder, state: RunState) -> str:
    """Say whether a run got better: by fresh games against its start, or else by its ratings."""
    start, scale = state.start or FIRST, Scale.of(folder, state)
    if state.exploitability:
        return _by_exploitability(folder, state, start)
    results, matches = (folder.results(state.iteration, each) for each in ("results", "verdicts"))
    if matches and matches[-1].iteration == state.iteration:
        change = _by_match(matches[-1], scale)
        change += " The best checkpoint is still that start." * (state.best == start)
    elif state.best == start:
        change = "No snapshot has beaten the start yet."
    else:
        change = _by_lead(scale.fit(results, start)[state.best], start, scale)
    return f"{change} {_strength(scale.fit(results)[state.best], scale)}"
