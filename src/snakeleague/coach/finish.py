"""What one game was worth to a player."""

import math
from statistics import fmean
from typing import Literal, NamedTuple, Self

from snakeleague.coach.outlook import score
from snakeleague.coach.story import Story

Ending = Literal["won", "drawn", "lost", "unfinished"]


class Finish(NamedTuple):
    ending: Ending
    """A shared first place is a draw. A game is unfinished if its record stops too soon to tell."""
    payoff: float
    """It falls evenly from 1 for the first place to -1 for the last, and a tie pays the mean."""

    @classmethod
    def of(cls, story: Story, snakes: list[str]) -> Self:
        """A player with several `snakes` ends as the best of them, and earns their mean.

        A lone snake wins if it lives to the end, and else loses.
        """
        lasted = dict.fromkeys(story.cast, math.inf) | {d.snake: d.turn for d in story.deaths}
        best = max(lasted[snake] for snake in snakes)
        rival = max((turn for snake, turn in lasted.items() if snake not in snakes), default=-1)
        if len(lasted) == 1:
            payoff, rival = (1.0, -1) if best == math.inf else (-1.0, math.inf)
        else:
            payoff = fmean(_payoff(lasted[snake], [*lasted.values()]) for snake in snakes)
        if best < rival:
            return cls("lost", payoff)
        if not story.finished and best == math.inf:
            return cls("unfinished", payoff)
        return cls("drawn" if best == rival or story.drawn else "won", payoff)


def _payoff(own: float, turns: list[float]) -> float:
    """Return the payoff of a snake that lasted until its `own` turn, which is among the `turns`."""
    place = sum(turn > own for turn in turns) + (1 + turns.count(own)) / 2
    return 2 * score(place, len(turns)) - 1
