"""What a search plays for, which need not be what its network was paid in training."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from snakeleague.battlesnake.rewards import RewardTable, place_reward
from snakeleague.battlesnake.search.kernel import EVERYBODY
from snakeleague.battlesnake.settings import Settings
from snakeleague.model import Network
from snakeleague.model.outcomes import OUTCOMES
from snakeleague.search.effort import Goal, Objective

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


class Stakes(NamedTuple):
    """The rewards in a tree."""

    seat: int
    """The searcher's, or EVERYBODY."""
    own: RewardTable
    rivals: RewardTable
    gains: NDArray[np.float32]
    """[S, outcomes] what they give beyond those of training; no columns if unknown, or nothing."""

    @property
    def scale(self) -> float:
        table = self.own
        return max(abs(table.win - table.loss) / 2, abs(table.food), abs(table.survival)) or 1.0


@functools.lru_cache(256)
def stakes_of(network: Network, living: tuple[bool, ...], goal: Goal, seat: int) -> Stakes:
    """A searcher does not count on its rivals to shun a draw, or seek one, as it does itself."""
    home = trained_on(network)
    snakes = max(home.seats, sum(living)) if len(living) > 1 else 1
    own = trained = RewardTable.of(home.rewards, snakes)
    if snakes > 1 and network.shape.outcomes:
        own = _table_for(*goal, trained)
    elif snakes > 1:  # Its values are in its own rewards, and only a tie can be valued anew.
        own = _table_for("trained", goal.draw, trained)
        own = own._replace(later_wins_ties=goal == ("ladder", None))
    rivals = (
        own if seat == EVERYBODY or snakes == 1 else own._replace(draw=(own.win + own.loss) / 2)
    )
    if not network.shape.outcomes or own == rivals == trained:
        return Stakes(seat, own, rivals, np.zeros((len(living), 0), np.float32))
    rewards = _outcome_rewards(rivals, living)
    rewards[seat] = _outcome_rewards(own, living)[seat]
    return Stakes(seat, own, rivals, rewards - _outcome_rewards(trained, living))
