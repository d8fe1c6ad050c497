"""What a turn is worth to a snake, in training and in search alike."""

from typing import NamedTuple, Self

from snakeleague.battlesnake.settings import Rewards
from snakeleague.jit import inline


class Pay(NamedTuple):
    """`Rewards` in a form that compiled code can take."""

    win: float
    loss: float
    second: float
    draw: float
    food: float
    survival: float

    @classmethod
    def of(cls, rewards: Rewards) -> Self:
        return cls(*(float(getattr(rewards, name)) for name in cls._fields))


@inline
def death_reward(pay: Pay, snakes: int, before: int, after: int) -> float:
    """For dying on a turn that `before` of the game's snakes began and `after` survived."""
    reward = pay.loss
    if snakes > 2:
        reward = pay.second + (pay.loss - pay.second) * (before - 2) / (snakes - 2)
    return max(reward, pay.draw) if after == 0 and snakes > 1 else reward
