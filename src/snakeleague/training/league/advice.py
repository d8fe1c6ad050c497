"""Signs that self-play is going wrong, each with its remedy."""

from collections.abc import Sequence

from snakeleague.ratings import score_interval
from snakeleague.ratings.scores import Tally
from snakeleague.records.run import Member
from snakeleague.training.league.settings import LeagueSettings

LOPSIDED = 0.9
DRAWISH = 0.3
COLLAPSED = 0.05
"""In nats. A fair choice between two actions has 0.69."""
ENOUGH_GAMES = 20
HARDLY_MET = 0.1
"""A pool with no more than this share of the games hardly shapes the learner."""


def about_settings(settings: LeagueSettings) -> dict[str, str]:
    """Warn, by kind, of settings that will have little effect."""
    chosen = {
        "league.members": bool(settings.members),
        "league.matchmaking": settings.matchmaking != LeagueSettings().matchmaking,
        "league.exploiter_every": bool(settings.exploiter_every),
    }
    keys = " and ".join(key for key in chosen if chosen[key])
    share = max(round((1 - settings.anchor) * (1 - settings.self_play - settings.bots), 6), 0)
    if not keys or share > HARDLY_MET:
        return {}
    key = "anchor" if 1 - settings.anchor <= 2 * HARDLY_MET else "self_play"
    return {
        "hardly-met": f"{keys} will have little effect, as only {share:.0%} of games are against "
        f"the pool; lower league.{key}, which is {getattr(settings, key):g}"
    }


def warnings(members: Sequence[Member], outcomes: Tally, entropy: float) -> dict[str, str]:
    """Warn, by kind, of training since the last snapshot. This also updates `Member.beaten`."""
    found = {}
    met = [member for member in members if member.games >= ENOUGH_GAMES]
    scores = [member.points / member.games for member in met]
    if scores and max(scores) < 1 - LOPSIDED:
        found["too-strong"] = (
            f"all opponents are too strong (the learner scores at most {max(scores):.0%}), so wins "
            "are too rare to learn from; raise league.self_play, use --matchmaking pfsp-even, or "
            "start from `snakeleague imitate`"
        )
    # At first the learner rightly runs away from its untrained self.
    if scores and min(scores) > LOPSIDED and max(member.snapshot for member in members) >= 2:
        found["too-weak"] = (
            f"all opponents are too weak (the learner scores at least {min(scores):.0%}); lower "
            "league.snapshot_every, raise league.self_play, or use --matchmaking pfsp"
        )
    if outcomes.games >= ENOUGH_GAMES and outcomes.draws > DRAWISH * outcomes.games:
        found["draws"] = (
            f"{outcomes.draws / outcomes.games:.0%} of games are drawn; make a draw worth less "
            "(game.rewards.draw), or raise game.turn_limit if games run into it"
        )
    if entropy < COLLAPSED:
        found["entropy"] = (
            f"entropy has collapsed to {entropy:.3f}, so the learner tries nothing new; raise "
            "learn.entropy or lower learn.learning_rate"
        )
    forgotten = []
    for member in members:
        low, high = score_interval(member.points, 0, max(member.games - member.points, 0))
        member.beaten |= low > 0.5
        if member.beaten and high < 0.5:
            forgotten.append(member.name)
    if forgotten:
        found["forgetting"] = (
            f"the learner now loses to {', '.join(forgotten)}, which it used to beat; use "
            "--matchmaking pfsp, lower league.self_play, or lower learn.learning_rate"
        )
    return found
