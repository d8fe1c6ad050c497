"""How much choice each snake has in the tree. The less it has, the deeper the search goes."""

import numpy as np

from snakeleague.battlesnake.encoders.observer import distance
from snakeleague.battlesnake.engine.rules import enterable
from snakeleague.battlesnake.engine.state import State, alive, just, nothing, spread, survivors
from snakeleague.jit import inline
from snakeleague.jit.simd import Vector, any_bit
from snakeleague.search.node import PRIOR_TEMPERATURE

EVERYBODY = -1
"""The seat of a search that is for all snakes alike."""
FAR = 8
"""In a large game, a snake is far if it takes more moves than this to get to the searcher."""
FEW_SNAKES, FEW_CELLS = 4, 11 * 11
"""In a game no larger than this, it is stronger to leave distant snakes their choices."""
_OWN_TEMPERATURE, _RIVAL_TEMPERATURE = np.float32(4 / 3), np.float32(1 / 2)


@inline
def _open_to(g: State, snake: int) -> Vector:
    """Return the free cells that a snake can get to while no body moves."""
    free, reached = enterable(g), nothing(g)
    front = spread(g, just(g, g.head[snake])) & free
    while any_bit(front):
        reached |= front
        front = spread(g, front) & free & ~reached
    return reached


@inline
def far_snakes(g: State, me: int) -> int:
    """Return a bit for each snake that is far from the searcher. Of the last two, neither is.

    In constrictor, one that is walled off counts as far, as the walls stand until somebody dies.
    """
    if me == EVERYBODY or survivors(g) <= 2:
        return 0
    large = survivors(g) > FEW_SNAKES or g.width * g.height > FEW_CELLS
    within, far = spread(g, _open_to(g, me)) if g.constrictor else ~nothing(g), 0
    for snake in range(g.snakes):
        if snake != me and alive(g, snake):
            walled_off = not any_bit(within & just(g, g.head[snake]))
            distant = large and distance(g, me, snake) > FAR
            far |= (walled_off or distant or not alive(g, me)) << snake
    return far


@inline
def prior_temperature(g: State, me: int, snake: int) -> np.float32:
    """Keep close to the policy in a crowded constrictor game, where the next death lies deep."""
    if not g.constrictor or me == EVERYBODY or survivors(g) <= 2:
        return PRIOR_TEMPERATURE
    return _OWN_TEMPERATURE if snake == me else _RIVAL_TEMPERATURE
