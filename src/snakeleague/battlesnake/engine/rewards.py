"""What a turn pays a snake, in training and in search alike."""

from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from snakeleague.battlesnake.engine.positions import Positions
from snakeleague.battlesnake.engine.settings import Rewards
from snakeleague.battlesnake.engine.state import State, alive
from snakeleague.jit import inline
from snakeleague.system import plugins
from snakeleague.system.plugins import Plugin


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

    @classmethod
    def of(cls, rewards: Rewards, snakes: int) -> Self:
        draw = rewards.loss if rewards.draw == "mean" else rewards.draw
        amounts = rewards.win, rewards.loss, rewards.second, draw, rewards.food, rewards.survival
        table = cls._make([*map(float, amounts), snakes, False, False])
        return table.with_mean_ties() if rewards.draw == "mean" and snakes > 1 else table

    def with_mean_ties(self) -> Self:
        """Return the same rewards, but that all who die together get the mean of their places."""
        second = self.second if self.snakes > 2 else self.loss
        return self._replace(draw=(self.win + second) / 2, mean_ties=True, mean_draws=True)


@inline
def place_reward(table: RewardTable, place: float) -> float:
    """Return the reward for a place from the second to the last."""
    if table.snakes <= 2:
        return table.loss
    return table.second + (table.loss - table.second) * (place - 2) / (table.snakes - 2)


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
    if after > 0 and table.mean_ties:
        return place_reward(table, (after + 1 + before) / 2)
    if after == 0 and table.mean_draws:
        return (table.win + (before - 1) * place_reward(table, (2 + before) / 2)) / before
    reward = place_reward(table, before)
    return max(reward, table.draw) if after == 0 and table.snakes > 1 else reward
