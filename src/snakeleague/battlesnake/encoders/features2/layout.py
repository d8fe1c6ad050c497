"""What each of the inputs of `features-2`, `features-3` and `fog-1` means."""

from typing import Annotated

from snakeleague.battlesnake.encoders.features2.prospects import STATISTICS
from snakeleague.battlesnake.encoders.observer import (
    RIVALS,
    PerAction,
    PerCell,
    PerRival,
    PerSeen,
    Value,
)
from snakeleague.battlesnake.engine.territory import ACTIONS
from snakeleague.jit.records import Array, record_type

PerJointAction = Annotated[Array, "i1", ACTIONS, ACTIONS]
PerActionAndSide = Annotated[Array, "i1", ACTIONS, 2, STATISTICS]
PerTrip = Annotated[Array, "i1", ACTIONS + 1 + RIVALS]
"""For each action of the observer; then for the observer, and each rival, by its best action."""


class Features2:
    """One observation. Offsets are (right, ahead); snake 0 is the observer, then its rivals."""

    worst: PerActionAndSide
    """Each statistic at its worst over the nearest rival's replies: our least, and its most."""
    swing: PerActionAndSide
    """How far the replies differ in it."""
    lead: PerJointAction
    """In room."""
    exact_lead: PerJointAction
    """The same cell by cell, once the two are sealed off."""
    food_lead: PerJointAction
    danger: PerJointAction
    rival_danger: PerJointAction
    action_lead: PerAction
    """Against the best reply."""
    reply_lead: PerAction
    """With our best answer to each of the rival's actions."""
    reply_safe: PerAction
    summary: Annotated[Array, "i1", 4]
    """The lead if we, or it, must choose first; and the danger that we, or it, cannot avoid."""

    safe: PerAction
    meets: Annotated[Array, "i1", ACTIONS, 3]
    """A shorter, an equal or a longer head can enter the same cell."""
    exits: PerAction
    quiet_exits: PerAction
    """Exits that no head at least as long can reach in time."""
    damage: PerAction
    food_nearness: PerAction
    """The nearness of any food, whoever would be there first."""
    towards_food: PerAction
    to_shelter: PerAction
    """Moves to a cell without hazard."""

    present: PerRival
    offset: Annotated[Array, "i1", RIVALS, 2]
    nearness: PerRival
    same_colour: PerRival
    """Only heads on the same colour of a chessboard can meet."""
    rival_heading: Annotated[Array, "i1", RIVALS, 4]
    longer_by: PerRival
    longer_by_step: Annotated[Array, "i1", RIVALS, 7]
    """The same, one-hot from -3 to 3."""
    rival_options: PerRival

    area: PerSeen
    """The cells that each snake reaches first, before anybody has chosen."""
    cramped: PerSeen
    food_owned: PerSeen
    nearest_food: PerSeen
    starving: PerSeen
    health: PerSeen
    hungry: PerSeen
    growing: PerSeen
    on_edge: PerSeen
    in_hazard: PerSeen
    tail_offset: Annotated[Array, "i1", 2, 2]
    walls: Annotated[Array, "i1", 2, 4]
    """How near each is to the observer and to its nearest rival."""

    length: Value
    rivals_left: Annotated[Array, "i1", RIVALS]
    """One-hot from 1, the last growing with any further ones."""
    outgrown_by: Value
    crowding: Value
    board_size: Value
    food: Value
    centre: Annotated[Array, "i1", 2]
    """The centre of the board, or of the royale zone."""
    hazard_share: Value
    hazard_damage: Value
    shrink_soon: Value
    wrapped: Value
    constrictor: Value
    snail: Value

    blocked: PerCell
    """Grows with the turns until the cell is free; highest for a wall."""
    rival_body: PerCell
    rival_head: PerCell
    """Positive if at least as long as the observer, else negative."""
    has_food: PerCell
    hazard: PerCell


class Features3(Features2):
    """The same, and then what `hunger.py` adds. That is all 0 on a board without hazards."""

    no_meal: PerTrip
    meals: PerTrip
    """The food that the snake can reach alive."""
    spare_health: PerTrip
    """The most that it can have left on getting there."""
    no_own_meal: PerTrip
    own_meals: PerTrip
    own_spare_health: PerTrip
    """The same, of the food that no other snake can reach alive before it."""
    own_meal_cost: PerTrip
    own_meal_nearness: PerTrip
    weakness: PerTrip
    """How little health it would have left after leaving the hazards."""
    famine: PerTrip
    """Much the same, but only if it has no meal of its own."""
    to_safety: PerTrip
    to_tail: PerTrip
    """The hazards that it must cross."""
    shelter: PerTrip
    scope: PerTrip
    """The cells that it can reach: those in the nearest safe place, and all."""
    safe_area: PerSeen
    """The part of `area` that has no hazard."""
    zone: Annotated[Array, "i1", 4]
    """How far the observer is inside each edge of a royale zone."""


class FogFeatures(Features3):
    """The same of a seat's guess, and then what `fog/doubts.py` adds. That is 0 without fog."""

    head_hidden: PerRival
    head_age: PerRival
    """Grows with the turns since the head was seen."""
    tail_hidden: PerRival
    tail_may_stay: PerRival
    """The tail is in view and the head is not, so the rival may just have eaten."""
    in_view: PerRival
    """How many of its segments are."""
    placed: PerRival
    """The share of its segments that the guess could place."""
    length_age: PerRival
    """Grows with the turns since its length was counted."""
    length_doubt: PerRival
    """How much longer it is likely to be than it must be."""
    at_most_longer_by: Annotated[Array, "i1", RIVALS, 5]
    """The most that the observer can be longer, one-hot from -1 or less to 3 or more."""
    likely_longer_by: PerRival
    """Finer than `longer_by`, for rivals of nearly the observer's length."""

    food_pull: PerAction
    """The nearness of all remembered food, each weighted by the chance that it is still there."""
    best_food: PerAction
    """The same, of the best one alone."""
    likely_food: Value
    early: Value
    """Falls over the first turns, in which all are still of one length."""


FEATURES, FEATURES_3, FOG_FEATURES = map(record_type, (Features2, Features3, FogFeatures))
