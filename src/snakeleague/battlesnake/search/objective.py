"""What a search plays for, which need not be what its network was paid in training."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from snakeleague.battlesnake.rewards import Pay, place_reward
from snakeleague.model.outcomes import OUTCOMES

Objective = Literal["trained", "win", "place", "ladder"]


class Goal(NamedTuple):
    objective: Objective = "trained"
    draw: float | None = None
    """The worth of dying with all that were left, if not the objective's own."""


AS_TRAINED = Goal()

_place_reward = place_reward.py_func  # type: ignore[attr-defined]


def pay_for(objective: Objective, draw: float | None, trained: Pay, snakes: int) -> Pay:
    """`win` pays for first place alone. `place` and `ladder` fall evenly from 1 to -1."""
    if snakes == 1:
        return trained
    pay = trained
    if objective != "trained":
        second = -1.0 if objective == "win" else 1 - 2 / (snakes - 1)
        shared = second if objective == "win" else (1 + second) / 2
        pay = pay._replace(win=1.0, loss=-1.0, second=second, draw=shared)
    if draw is None:
        return pay._replace(later_wins_ties=objective == "ladder")
    return pay._replace(draw=float(draw))


def outcome_worths(pay: Pay, snakes: int, living: Sequence[bool]) -> NDArray[np.float32]:
    """[seats, outcomes] what each way to end is worth to each seat."""
    lowest = (4 + max(sum(living), 4)) / 2
    second, third, fourth = (_place_reward(pay, snakes, min(p, snakes)) for p in (2, 3, lowest))
    worths = np.empty((len(living), len(OUTCOMES)), np.float32)
    worths[:] = pay.win, max(second, pay.draw), second, third, fourth
    if pay.later_wins_ties:
        worths[:, 1] = second
        worths[np.flatnonzero(living)[-1:], 1] = pay.win
    return worths
