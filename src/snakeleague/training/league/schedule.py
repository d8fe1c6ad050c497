"""When a run takes its snapshots, and how many games it spends on each."""

import msgspec

from snakeleague.training.league.settings import LeagueSettings
from snakeleague.training.learn.settings import Elapsed

SNAPSHOTS = 14
"""A run has about this many after its first, if they follow its budget."""
SHORTEST_GAP, LONGEST_GAP = 10, 300
"""In iterations. A run is saved with each snapshot, so a crash loses no more than the longest."""
_RATED_SHARE = 0.017
"""A snapshot's games for its rating, for each game of training. The gate has half as many."""
_FEWEST_GAMES = 64


def fixed_gap(settings: LeagueSettings) -> int:
    """Return the iterations between snapshots, or 0 if they follow the budget and none resets."""
    return settings.snapshot_every or (LONGEST_GAP if settings.reset else 0)


def snapshot_is_due(settings: LeagueSettings, last: Elapsed, now: Elapsed) -> bool:
    """Say whether to take a snapshot now, given when the last one was taken.

    Those that follow the budget lie closer together at first, when the learner changes fastest.
    """
    if every := fixed_gap(settings):
        return now.iteration % every == 0
    gap = now.iteration - last.iteration
    before, after = (int(SNAPSHOTS * each.fraction ** (2 / 3)) for each in (last, now))
    return gap >= LONGEST_GAP or (gap >= SHORTEST_GAP and after > before)


def affordable(settings: LeagueSettings, training_games: int) -> LeagueSettings:
    """Return the settings for a snapshot that is taken after so many games of training.

    Snapshots that follow the budget play in proportion to those. So rating takes the same share of
    a run on any machine, and yet a run by iterations does not depend on the clock.
    """
    if fixed_gap(settings):
        return settings
    games = max(4 * round(_RATED_SHARE * training_games / 4), _FEWEST_GAMES)
    return msgspec.structs.replace(
        settings,
        rating_games=min(games, settings.rating_games),
        gate_games=min(games // 2, settings.gate_games),
    )


def for_the_last(full: LeagueSettings, usual: LeagueSettings, fine_tuning: bool) -> LeagueSettings:
    """The last snapshot's rating is the run's result. Its gate is close only in fine-tuning."""
    return full if fine_tuning else msgspec.structs.replace(usual, rating_games=full.rating_games)
