"""What a turn is worth to a snake, in training and in search alike."""

from typing import NamedTuple, Self

from msgspec.structs import astuple

from snakeleague.battlesnake.settings import Rewards
from snakeleague.battlesnake.state import State, alive
from snakeleague.jit import inline


class Pay(NamedTuple):
    """`Rewards` in a form that compiled code can take."""

    win: float
    loss: float
    second: float
    draw: float
    food: float
    survival: float
    later_wins_ties: bool = False
    """The ladder's rule: of snakes that die on one turn, the later in the list places higher."""

    @classmethod
    def of(cls, rewards: Rewards) -> Self:
        return cls._make([*map(float, astuple(rewards)), False])


@inline
def place_reward(pay: Pay, snakes: int, place: float) -> float:
    """For a place from the second to the last."""
    if snakes <= 2:
        return pay.loss
    return pay.second + (pay.loss - pay.second) * (place - 2) / (snakes - 2)


@inline
def turn_reward(
    pay: Pay, g: State, snake: int, snakes: int, before: int, after: int, grew: bool
) -> float:
    """For the last turn, which `before` of the game's `snakes` began and `after` survived."""
    if alive(g, snake):
        won = after == 1 and g.snakes > 1
        return pay.survival + pay.food * (grew and not g.constrictor) + pay.win * won
    if g.died[snake] != g.turn:
        return 0.0
    if pay.later_wins_ties:
        place = after + 1
        for later in range(snake + 1, g.snakes):
            place += not alive(g, later) and g.died[later] == g.turn
        return place_reward(pay, snakes, place) if place > 1 else pay.win
    reward = place_reward(pay, snakes, before)
    return max(reward, pay.draw) if after == 0 and snakes > 1 else reward
