"""What a search plays for, which need not be what its network was paid in training."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from snakeleague.agents.effort import Goal, Objective
from snakeleague.battlesnake.rewards import RewardTable, place_reward
from snakeleague.battlesnake.settings import Settings
from snakeleague.battlesnake.state import ALIVE
from snakeleague.model import Network
from snakeleague.model.outcomes import OUTCOMES

_place_reward = place_reward.py_func  # type: ignore[attr-defined]


def _table_for(objective: Objective, draw: float | None, trained: RewardTable) -> RewardTable:
    """`win` pays for first place alone. `place` and `ladder` fall evenly from 1 to -1."""
    table = trained
    if objective != "trained":
        second = -1.0 if objective == "win" else 1 - 2 / (trained.snakes - 1)
        shared = second if objective == "win" else (1 + second) / 2
        table = table._replace(win=1.0, loss=-1.0, second=second, draw=shared)
    if draw is None:
        return table._replace(later_wins_ties=objective == "ladder")
    return table._replace(draw=float(draw))


def _outcome_rewards(table: RewardTable, living: Sequence[bool]) -> NDArray[np.float32]:
    """[seats, outcomes] what each way to end pays each seat."""
    lowest = (4 + max(sum(living), 4)) / 2
    second, third, fourth = (_place_reward(table, min(p, table.snakes)) for p in (2, 3, lowest))
    rewards = np.empty((len(living), len(OUTCOMES)), np.float32)
    rewards[:] = table.win, max(second, table.draw), second, third, fourth
    if table.later_wins_ties:
        rewards[:, 1] = second
        rewards[np.flatnonzero(living)[-1:], 1] = table.win
    return rewards


@functools.lru_cache(64)
def trained_on(network: Network) -> Settings:
    return Settings.of_checkpoint(network.game)


@functools.lru_cache(64)
def _rewards(
    network: Network, living: tuple[bool, ...], goal: Goal
) -> tuple[RewardTable, NDArray[np.float32]]:
    home = trained_on(network)
    snakes = max(home.seats, sum(living)) if len(living) > 1 else 1
    table = trained = RewardTable.of(home.rewards, snakes)
    if snakes > 1 and network.shape.outcomes:
        table = _table_for(*goal, trained)
        if table != trained:
            return table, _outcome_rewards(table, living) - _outcome_rewards(trained, living)
    elif snakes > 1:  # Its values are in its own rewards, and only a tie can be valued anew.
        table = _table_for("trained", goal.draw, trained)
        table = table._replace(later_wins_ties=goal == ("ladder", None))
    return table, np.zeros((len(living), 0), np.float32)


def search_rewards(
    network: Network, root: NDArray[np.void], goal: Goal
) -> tuple[RewardTable, NDArray[np.float32]]:
    """The rewards in the tree, and [S, outcomes] what they give beyond those of training.

    That has no columns if the network knows no outcomes, or the two agree.
    """
    causes = root[0]["cause"].tolist()[: root[0]["snakes"]]
    return _rewards(network, tuple(cause == ALIVE for cause in causes), goal)
