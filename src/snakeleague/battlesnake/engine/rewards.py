"""What a turn pays a snake, in training and in search alike."""

import math
from typing import Any, NamedTuple, Protocol, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from snakeleague.battlesnake.engine.positions import Positions
from snakeleague.battlesnake.engine.settings import Rewards
from snakeleague.battlesnake.engine.state import State, alive
from snakeleague.jit import inline
from snakeleague.system import plugins
from snakeleague.system.plugins import Plugin

INTERPOLATED = math.inf
"""Stands for the reward of a place that has none of its own."""


class Reward(Protocol):
    """What `game.rewards.extra` names."""

    def __call__(self, before: Positions, after: Positions) -> NDArray[Any]:
        """[G, S] for the turn between the two. Only the snakes that moved in it are paid."""


def own_reward(rewards: Rewards) -> Plugin | None:
    return plugins.find(rewards.extra, "reward", "__call__") if rewards.extra else None


def extra_rewards(
    extra: Plugin, before: Positions, after: Positions, moved: NDArray[np.bool_]
) -> NDArray[np.float32]:
    """What the user's `Reward` pays, checked."""
    extra.require_shape(rewards := extra.call("__call__", before, after), moved.shape, "rewards")
    paid = np.where(moved, rewards, 0).astype(np.float32)
    extra.require(np.isfinite(paid).all(), "give finite rewards")
    return paid


class RewardTable(NamedTuple):
    """The built-in `Rewards` in a form that compiled code can take."""

    win: float
    loss: float
    second: float
    draw: float
    food: float
    survival: float
    snakes: int
    """That the game began with."""
    mean_ties: bool = False
    """Snakes that die together get the mean of their places, and not the worst."""
    mean_draws: bool = False
    """So do the last snakes when they die together, instead of `draw`."""
    third: float = INTERPOLATED

    @classmethod
    def of(cls, rewards: Rewards, snakes: int) -> Self:
        draw = rewards.loss if rewards.draw == "mean" else rewards.draw
        amounts = rewards.win, rewards.loss, rewards.second, draw, rewards.food, rewards.survival
        third = INTERPOLATED if rewards.third is msgspec.UNSET or snakes < 4 else rewards.third
        table = cls._make([*map(float, amounts), snakes, False, False, float(third)])
        return table.with_mean_ties() if rewards.draw == "mean" and snakes > 1 else table

    def with_mean_ties(self) -> Self:
        """Return the same rewards, but that all who die together get the mean of their places."""
        second = place_reward.py_func(self, 2)  # type: ignore[attr-defined]
        return self._replace(draw=(self.win + second) / 2, mean_ties=True, mean_draws=True)


@inline
def place_reward(table: RewardTable, place: float) -> float:
    """Return the reward for a place from the second to the last."""
    if table.snakes <= 2:
        return table.loss
    if table.third != INTERPOLATED and place > 2:
        return table.third + (table.loss - table.third) * (place - 3) / (table.snakes - 3)
    return table.second + (table.loss - table.second) * (place - 2) / (table.snakes - 2)


@inline
def _shared_reward(table: RewardTable, first: int, last: int) -> float:
    """Return the mean reward of these places."""
    total = 0.0
    for place in range(first, last + 1):
        total += table.win if place == 1 else place_reward(table, place)
    return total / (last - first + 1)


@inline
def turn_reward(
    table: RewardTable, g: State, snake: int, before: int, after: int, grew: bool
) -> float:
    """Return a snake's reward for the turn that `before` snakes began and `after` survived."""
    if alive(g, snake):
        won = after == 1 and g.snakes > 1
        return table.survival + table.food * (grew and not g.constrictor) + table.win * won
    if g.died[snake] != g.turn:
        return 0.0
    if table.mean_ties if after else table.mean_draws:
        return _shared_reward(table, after + 1, before)
    reward = place_reward(table, before)
    return max(reward, table.draw) if after == 0 and table.snakes > 1 else reward
