"""The parts of a report that only Battlesnake has: habits, causes of death and sample games."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from snakeleague.battlesnake.engine.settings import Settings
from snakeleague.battlesnake.engine.state import CAUSES
from snakeleague.coach.story import Story
from snakeleague.model import Network
from snakeleague.players import Agent, Bot, Policy
from snakeleague.ratings.shares import Share
from snakeleague.views.report.habits import Quiz, against_heuristic
from snakeleague.views.report.probe import GAMES, self_play
from snakeleague.views.stories import story_data


def death_shares(counts: Sequence[Mapping[str, int]]) -> dict[str, list[float]]:
    """Give each player's share of deaths by cause. Causes that never occur are left out."""
    totals = [sum(each.get(cause, 0) for cause in CAUSES[1:]) or math.nan for each in counts]
    return {
        cause: [each.get(cause, 0) / total for each, total in zip(counts, totals, strict=True)]
        for cause in CAUSES[1:]
        if any(each.get(cause) for each in counts)
    }


def _trend(first: Share, last: Share) -> str:
    change = last.minus(first)
    if math.isnan(change.value):
        return "unknown"
    return "level" if abs(change.value) <= change.margin else "up" if change.value > 0 else "down"


def how_they_play(settings: Settings, snapshots: Mapping[str, Network]) -> dict[str, Any]:
    """Measure the habits and deaths of some snapshots, which are given earliest first."""
    played = self_play(
        settings, {name: Policy(net, greedy=False) for name, net in snapshots.items()}
    )
    quiz = Quiz(played.positions, played.origins)
    agents: list[Agent] = [*map(Policy, snapshots.values()), Bot("heuristic")]
    *measured, heuristic = (
        in_games | quiz.put_to(agent)
        for agent, in_games in zip(agents, against_heuristic(settings, agents), strict=True)
    )
    habits = {
        name: {
            "value": [each[name].value for each in measured],
            "margin": [each[name].margin for each in measured],
            "heuristic": heuristic[name].value,
            "heuristic_margin": heuristic[name].margin,
            "trend": _trend(measured[0][name], measured[-1][name]),
        }
        for name in heuristic
    }
    causes = [
        Counter(seat.cause for game in games for seat in game.record.seats)
        for games in played.games.values()
    ]
    names = list(snapshots)
    stages = {"Early": names[0], "Middle": names[len(names) // 2], "Late": names[-1]}
    samples = []
    for name, stage in {name: stage for stage, name in stages.items()}.items():
        typical = sorted(played.games[name], key=lambda game: game.record.turns)[GAMES // 2]
        samples.append({"label": f"{stage}: {name}", "story": story_data(Story.of(typical))})
    return {"habits": habits, "deaths": death_shares(causes), "samples": samples}
