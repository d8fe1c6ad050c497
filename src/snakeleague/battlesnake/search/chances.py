"""Where the search lets new food appear: within reach of a snake that would starve without it."""

from snakeleague.battlesnake.engine.maps import food_spots
from snakeleague.battlesnake.engine.rules import enterable
from snakeleague.battlesnake.engine.state import State, alive, bits, just, nothing, spread
from snakeleague.jit import inline
from snakeleague.jit.simd import Vector, any_bit, count_bits

_HUNGRY_MOVES = 12
"""A later death by hunger lies too deep for a search to see."""


@inline
def _last_reach(g: State, snake: int, free: Vector) -> Vector:
    """Return the cells at which a starving snake could still eat, or none if it is not starving.

    It is taken to keep out of hazards while it can.
    """
    front, reached, health = just(g, g.head[snake]), nothing(g), int(g.health[snake])
    for _ in range(_HUNGRY_MOVES):
        front = spread(g, front) & free & ~reached
        reached |= front
        if any_bit(front & bits(g.food)):
            break
        health -= 1
        if any_bit(front & ~bits(g.hazardous)):
            front &= ~bits(g.hazardous)
        elif any_bit(front):
            health -= g.hazard_damage
        if health <= 0:
            return reached
    return nothing(g)


@inline
def saving_food(g: State) -> tuple[Vector, float]:
    """Return where new food could save a snake, and the chance that some has just come there."""
    wanted, free = nothing(g), enterable(g)
    for snake in range(g.snakes):
        if alive(g, snake) and (g.health[snake] <= _HUNGRY_MOVES or any_bit(bits(g.hazardous))):
            wanted |= _last_reach(g, snake, free)
    if not any_bit(wanted):
        return wanted, 0.0
    spots = food_spots(g)
    certain = count_bits(bits(g.food)) < g.minimum_food
    chance = 1.0 if certain else min(max(g.food_chance - 1, 0), 100) / 100
    return spots & wanted, chance * count_bits(spots & wanted) / max(count_bits(spots), 1)
