"""What a search plays for, which need not be what its network was paid in training."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from snakeleague.battlesnake.engine.rewards import INTERPOLATED, RewardTable, place_reward
from snakeleague.battlesnake.engine.settings import Settings
from snakeleague.battlesnake.search.rivals import EVERYBODY
from snakeleague.model import Network
from snakeleague.model.outcomes import OUTCOMES
from snakeleague.search.effort import PAYOFF, Goal, Objective

FOG_DRAW = -0.5
"""A draw's worth to a network that was trained under fog. Its critic takes every rival for an
equal, so at the true worth it would share first place with snakes that it could beat."""
_place_reward = place_reward.py_func  # type: ignore[attr-defined]


def _by_place(trained: RewardTable, second: float, third: float = INTERPOLATED) -> RewardTable:
    """Return rewards from 1 down to -1 that pay for nothing but the place."""
    places = trained._replace(win=1.0, second=second, third=third, loss=-1.0)
    return places._replace(food=0.0, survival=0.0)


def _table_for(
    objective: Objective, trained: RewardTable, outcomes: bool, home: Settings
) -> RewardTable:
    """`win` pays for first place alone, and `ladder` and `place` the payoff of the `home` game.

    A network that predicts no `outcomes` has values in its own rewards, which therefore stay.
    Only its ties can be paid anew.
    """
    if objective == "trained":
        return trained
    if objective == "win":
        return _by_place(trained, -1.0)._replace(draw=-1.0, mean_ties=False, mean_draws=False)
    places = home.place_rewards if home.payoffs else {"second": 1 - 2 / (trained.snakes - 1)}
    return (_by_place(trained, **places) if outcomes else trained).with_mean_ties()


def _outcome_rewards(table: RewardTable, living: Sequence[bool]) -> NDArray[np.float32]:
    """[seats, outcomes] what each way to end pays each seat."""
    lowest = (4 + max(sum(living), 4)) / 2
    second, third, fourth = (_place_reward(table, min(p, table.snakes)) for p in (2, 3, lowest))
    rewards = np.empty((len(living), len(OUTCOMES)), np.float32)
    rewards[:] = table.win, max(second, table.draw), second, third, fourth
    return rewards


@functools.lru_cache(64)
def trained_on(network: Network) -> Settings:
    return Settings.of_checkpoint(network.game)


class SearchRewards(NamedTuple):
    """The rewards in a tree."""

    seat: int
    """The searcher's, or EVERYBODY."""
    own: RewardTable
    rivals: RewardTable
    gains: NDArray[np.float32]
    """[S, outcomes] what each adds to the critic's value; no columns if unknown, or nothing."""
    critic: bool = True
    """Whether the critic's value counts. It does not if it holds shaping that these leave out."""

    @property
    def scale(self) -> float:
        table = self.own
        return max(abs(table.win - table.loss) / 2, abs(table.food), abs(table.survival)) or 1.0


@functools.lru_cache(256)
def rewards_for(network: Network, living: tuple[bool, ...], goal: Goal, seat: int) -> SearchRewards:
    """A searcher does not count on its rivals to shun a draw, or seek one, as it does itself."""
    home, outcomes = trained_on(network), network.shape.outcomes
    snakes = max(home.seats, sum(living)) if len(living) > 1 else 1
    trained, no_gains = RewardTable.of(home.rewards, snakes), np.zeros((len(living), 0), np.float32)
    if snakes == 1:
        return SearchRewards(seat, trained, trained, no_gains)
    own = rivals = _table_for(goal.objective, trained, outcomes, home)
    draw = goal.draw
    if draw is None and home.rules.view_radius and goal.objective in (PAYOFF, "place"):
        draw = FOG_DRAW
    if draw is not None:
        own = own._replace(draw=float(draw), mean_draws=False)
    if seat == EVERYBODY:
        rivals = own
    elif not rivals.mean_draws:
        rivals = rivals._replace(draw=(rivals.win + rivals.loss) / 2)
    if not outcomes or own == rivals == trained:
        return SearchRewards(seat, own, rivals, no_gains)
    rewards = _outcome_rewards(rivals, living)
    rewards[seat] = _outcome_rewards(own, living)[seat]
    if goal.objective != "trained" and (trained.food or trained.survival or home.rewards.extra):
        return SearchRewards(seat, own, rivals, rewards, critic=False)
    return SearchRewards(seat, own, rivals, rewards - _outcome_rewards(trained, living))
