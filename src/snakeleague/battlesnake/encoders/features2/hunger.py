"""What `features-3` adds: where each snake can get to on its health, when hazards drain it.

Hazards that cost half of full health count as walls, and all others as a single copy.
"""

from typing import Annotated

import numpy as np

from snakeleague.battlesnake.encoders.features2.layout import Features3
from snakeleague.battlesnake.encoders.features2.notes import MARGIN, WALL, Notes2
from snakeleague.battlesnake.encoders.observer import ONE, RIVALS, held
from snakeleague.battlesnake.encoders.orientation import FAR, NEARNESS, ROOT, own_action
from snakeleague.battlesnake.engine.state import (
    FULL_HEALTH,
    MAX_SNAKES,
    State,
    add,
    bits,
    cell_at,
    has,
    just,
    nothing,
    spread,
    tail,
    x_of,
    y_of,
)
from snakeleague.battlesnake.engine.territory import ACTIONS
from snakeleague.jit import inline
from snakeleague.jit.records import Array, Int
from snakeleague.jit.simd import any_bit, count_bits, lowest_bit, store

_LAYERS = 7
"""A trip crosses fewer hazards than this."""
_MOST_MOVES, _MOST_FOODS = 20, 24

PerTrip = Annotated[Array, "i2", MAX_SNAKES, ACTIONS]
PerTripAndFood = Annotated[Array, "i1", MAX_SNAKES, ACTIONS, _MOST_FOODS]


class Notes3(Notes2):
    """A trip is every way on from one action of one snake."""

    food_cells: Annotated[Array, "i2", _MOST_FOODS]
    food_count: Int
    arrival: PerTripAndFood
    """The fewest moves in which it gets to that food alive, or FAR."""
    spare: PerTripAndFood
    """The most health that it can have left before eating it, or 0."""
    first_arrival: Annotated[Array, "i1", MAX_SNAKES, _MOST_FOODS]
    to_safety: PerTrip
    to_tail: PerTrip
    """The fewest hazards on the way to a cell without one, and to its own tail; or _LAYERS."""
    shelter: PerTrip
    """The cells without hazard that it can reach by crossing no more than that."""
    scope: PerTrip
    """All the cells that it can reach alive."""

    layer_fronts: Annotated[Array, "row", _LAYERS, "rows"]
    layers: Annotated[Array, "row", _LAYERS, "rows"]
    """[k] the cells just reached across k hazards, and all those reached across up to k."""
    deadly: Annotated[Array, "row", "rows"]


@inline
def wall_off_deadly_hazards(g: State, w: Notes3) -> None:
    store(w.deadly, 0, nothing(g))
    for y in range(g.height):
        row = int(np.int64(g.hazardous[y + 1] & ~g.food[y + 1]))
        while row:
            cell, row = cell_at(lowest_bit(row) - 1, y), row & (row - 1)
            if 2 * g.hazards[cell] * g.hazard_damage >= FULL_HEALTH:
                add(w.deadly, cell)
                w.wait[MARGIN + cell] = WALL
    for moves in range(1, w.horizon + 1):
        store(w.open[moves], 0, bits(w.open[moves]) & ~bits(w.deadly))


@inline
def _list_food(g: State, w: Notes3) -> None:
    w.food_count = 0
    for y in range(g.height):
        row = int(np.int64(g.food[y + 1]))
        while row and w.food_count < _MOST_FOODS:
            w.food_cells[w.food_count], row = cell_at(lowest_bit(row) - 1, y), row & (row - 1)
            w.food_count += 1


@inline
def _note_meals(w: Notes3, snake: int, action: int, layer: int, moves: int, health: int) -> None:
    arrival, spare = w.arrival[snake, action], w.spare[snake, action]
    for food in range(w.food_count):
        if has(w.layer_fronts[layer], w.food_cells[food]):
            arrival[food], spare[food] = min(arrival[food], moves), max(spare[food], health)
            w.first_arrival[snake, food] = min(w.first_arrival[snake, food], moves)


@inline
def _note_trip(g: State, w: Notes3, snake: int, action: int) -> None:
    """Flood from the action's cell, in one layer for each number of hazards crossed."""
    health, damage = g.health[snake], max(g.hazard_damage, 1)
    food, hazards = bits(g.food), bits(g.hazardous) & ~bits(g.food)
    layers = min(1 + max(health - 1, 0) // damage, _LAYERS)
    w.arrival[snake, action, :], w.spare[snake, action, :] = FAR, 0
    for layer in range(layers):
        store(w.layers[layer], 0, nothing(g))
    for moves in range(1, _MOST_MOVES + 1):
        passable, lower, reached = bits(w.open[min(moves, w.horizon)]), nothing(g), nothing(g)
        fronts = nothing(g)
        for layer in range(layers):
            if moves > 1:
                beside = spread(g, bits(w.layer_fronts[layer])) & passable
            else:
                beside = nothing(g) if layer else just(g, w.targets[snake, action])
            reached |= bits(w.layers[layer])
            front = (beside & ~hazards | lower & hazards) & ~reached
            left = health - moves - layer * damage
            if left <= 0:  # Only food saves a snake on the move that takes its last health.
                front &= food if left == 0 else nothing(g)
            lower, reached, fronts = beside, reached | front, fronts | front
            store(w.layer_fronts[layer], 0, front)
            store(w.layers[layer], 0, reached)
            if any_bit(front & food):
                _note_meals(w, snake, action, layer, moves, left + 1)
        if not any_bit(fronts):
            break
    to_safety = to_tail = _LAYERS
    for layer in range(layers - 1, -1, -1):
        to_safety = layer if any_bit(bits(w.layers[layer]) & ~bits(g.hazardous)) else to_safety
        to_tail = layer if has(w.layers[layer], tail(g, snake)) else to_tail
    shelter = bits(w.layers[min(to_safety, layers - 1)]) & ~bits(g.hazardous)
    w.to_safety[snake, action], w.to_tail[snake, action] = to_safety, to_tail
    w.shelter[snake, action] = count_bits(shelter)
    w.scope[snake, action] = count_bits(bits(w.layers[layers - 1]))


@inline
def note_trips(g: State, w: Notes3) -> None:
    _list_food(g, w)
    for rank in range(w.living):
        snake = w.by_length[rank] & 7
        w.first_arrival[snake, :] = FAR
        for action in range(ACTIONS):
            if w.options[snake] >> action & 1:
                _note_trip(g, w, snake, action)


@inline
def _comes_first(g: State, w: Notes3, snake: int, food: int, moves: int) -> bool:
    first = True
    for rank in range(w.living):
        other = w.by_length[rank] & 7
        theirs = w.first_arrival[other, food] + (g.length[other] < g.length[snake])
        first &= (other == snake) | (moves < theirs)
    return first


@inline
def _describe_trips(g: State, w: Notes3, f: Features3, row: int, snake: int, actions: int) -> None:
    """Fill in one row with the best that a snake can do by the actions whose bits are set."""
    health, to_safety, to_tail = g.health[snake], _LAYERS, _LAYERS
    spare = own_spare = meals = own_meals = 0
    own_moves = FAR
    for action in range(ACTIONS):
        if actions >> action & 1:
            to_safety = min(to_safety, w.to_safety[snake, action])
            to_tail = min(to_tail, w.to_tail[snake, action])
            f.shelter[row] = max(f.shelter[row], ROOT[w.shelter[snake, action] & 1023])
            f.scope[row] = max(f.scope[row], ROOT[w.scope[snake, action] & 1023])
            count = own_count = 0
            for food in range(w.food_count):
                left, moves = w.spare[snake, action, food], w.arrival[snake, action, food]
                spare, count = max(spare, left), count + (left > 0)
                if left and _comes_first(g, w, snake, food, moves):
                    own_spare, own_moves = max(own_spare, left), min(own_moves, moves)
                    own_count += 1
            meals, own_meals = max(meals, count), max(own_meals, own_count)
    endurance = max(health - to_safety * g.hazard_damage, 0) * (to_safety < _LAYERS)
    f.no_meal[row], f.no_own_meal[row] = ONE * (not meals), ONE * (not own_meals)
    f.meals[row], f.own_meals[row] = 8 * min(meals, 6), 12 * min(own_meals, 4)
    f.spare_health[row], f.own_spare_health[row] = ROOT[spare & 127], ROOT[own_spare & 127]
    f.own_meal_cost[row] = ROOT[(health - own_spare) & 127] * (own_meals > 0)
    f.own_meal_nearness[row] = NEARNESS[own_moves & 63]
    f.weakness[row] = max(48 - ROOT[endurance & 127], 0)
    f.famine[row] = max(48 - endurance, 0) * (not own_meals)
    f.to_safety[row], f.to_tail[row] = 6 * to_safety, 6 * to_tail


@inline
def describe_hunger(g: State, w: Notes3, f: Features3) -> None:
    me = w.seen[0] & 7
    for row in range(ACTIONS + min(w.living, 1 + RIVALS)):
        snake = w.seen[max(row - ACTIONS, 0)] & 7
        actions = w.options[snake] & (1 << own_action(w, row) if row < ACTIONS else -1)
        if actions or row >= ACTIONS:
            _describe_trips(g, w, f, row, snake, actions)
    for rank in range(w.living):
        for slot in range(min(w.living, 1 + RIVALS)):
            if w.seen[slot] == w.by_length[rank]:
                f.safe_area[slot] = ROOT[count_bits(bits(w.areas[rank]) & ~bits(g.hazardous))]
    if g.royale:
        x, y = x_of(g.head[me]), y_of(g.head[me])
        gaps = g.height - 1 - y, g.width - 1 - x, y, x
        for side in range(4):
            heading = (w.facing[me] + w.hand * side) & 3
            f.zone[side] = 6 * held(gaps[heading] - g.safe[heading], 6)
