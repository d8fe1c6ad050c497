"""What each of the inputs of `chambers-1` means."""

from typing import Annotated

from snakeleague.battlesnake.encoders.observer import RIVALS, PerAction, PerCell, PerRival, Value
from snakeleague.battlesnake.engine.territory import ACTIONS
from snakeleague.jit.records import Array, record_type

CASES = ACTIONS + 1
PerCase = Annotated[Array, "i1", CASES]
"""For the forecast of each of the observer's actions, and then for the undecided one."""
PerCaseAndRival = Annotated[Array, "i1", CASES, RIVALS]
PerRivalPair = Annotated[Array, "i1", RIVALS, RIVALS]


class Chambers:
    """One observation. `forecast.py` says what a snake's chamber, room and life are.

    A snake's lead is its life less the longest of the others'. Up to `present`, rivals are in the
    order in which they are forecast to die. From there on, the nearest is first.
    """

    room: PerCase
    cramped: PerCase
    wasted: PerCase
    """The cells of its chamber that the observer cannot use."""
    inheritance: PerCase
    sealed: PerCase
    """No rival can enter its chamber while all of them live."""
    lead: PerCase
    outlived_by: Annotated[Array, "i1", CASES, 1 + RIVALS]
    """By how many rivals, one-hot."""
    tied: PerCase
    room_over: PerCaseAndRival
    life_over: PerCaseAndRival
    """How much more the observer has than the rival."""
    room_just_over: PerCaseAndRival
    life_just_over: PerCaseAndRival
    """The same, magnified and held to three moves."""
    border: PerCaseAndRival
    """How much of the rival's body and chamber the observer's chamber touches."""
    to_border: PerCase
    """The moves to the border with the first to die."""
    late: PerCase
    """By how many moves it would get there after that death, or before it."""

    room_lost: PerAction
    life_lost: PerAction
    lead_lost: PerAction
    """Each is against the action that has most."""

    rival_room: PerRival
    rival_life: PerRival
    rival_dying: PerRival
    rival_sealed: PerRival
    rival_best_room: PerRival
    rival_best_lead: PerRival
    """By its best action. The room is given as what that loses of the undecided forecast's."""
    rival_border: PerRivalPair
    """[rival, other] as `border`. Where the two are the same, the other is the observer."""
    rival_slot: PerRivalPair
    """Which of the nearest rivals it is, one-hot."""

    present: PerRival
    offset: Annotated[Array, "i1", RIVALS, 2]
    """As (right, ahead)."""
    nearness: PerRival
    same_colour: PerRival
    """Only heads on the same colour of a chessboard can meet."""
    rival_heading: Annotated[Array, "i1", RIVALS, 4]
    rival_options: PerRival

    reply_safe: PerAction
    reply_lead: Annotated[Array, "i1", ACTIONS, 2]
    reply_room: Annotated[Array, "i1", ACTIONS, 2]
    """For each action of the nearest rival: how it changes the observer's, and its own."""

    safe: PerAction
    meets: Annotated[Array, "i1", ACTIONS, 3]
    """A shorter, an equal or a longer head can enter the same cell."""
    exits: PerAction
    quiet_exits: PerAction
    """Exits that no head at least as long can reach in time."""

    centre: Annotated[Array, "i1", 2]
    crowding: Value

    blocked: PerCell
    opening: PerCell
    """A rival's body: the higher, the sooner it is forecast to vanish."""
    foreign: PerCell
    """A free cell that is not in the observer's chamber."""


FEATURES = record_type(Chambers)
