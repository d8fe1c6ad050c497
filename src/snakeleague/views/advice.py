"""The coach's words for each kind of mistake and each situation.

A remedy says just what its rule in `coach/remedies.py` does, for a programmer to write down.
"""

from typing import NamedTuple

from snakeleague.coach.habits import EARLY, LATE, Habit
from snakeleague.coach.remedies import ENOUGH_LEAD, HUNGRY
from snakeleague.coach.room import BESIDE
from snakeleague.records.reviews import ALWAYS, Kind, Measured


class Advice(NamedTuple):
    title: str
    habit: str
    """What the snake does, to follow "it"."""
    remedy: str


_FREE = (
    "A body's cell is free if the body will have moved on when you get there; yours takes a turn "
    "longer if this move eats."
)
_FIRST = (
    "For each move, flood-fill from its cell and from the cells next to the rivals' heads at once, "
    f"a step at a time, and count the cells that you reach first. {_FREE} A tie goes to the rival, "
    "unless you are longer."
)
_SOUND = "Start from the moves that best avoid dead ends and the heads of snakes at least as long."

ADVICE: dict[Kind, Advice] = {
    "crash": Advice(
        "hit a wall or a body",
        "dies at once where it had a safe move",
        "Leave out the moves that end in a wall or a body, or with no health, and never give up "
        "while another is left. A tail's cell is free, unless its snake has just eaten. In a file "
        "of the official CLI, such a move may be an unrecorded timeout.",
    ),
    "dead-end": Advice(
        "entered a dead end",
        "enters a space that is too small for its body",
        f"Flood-fill from each move's cell. {_FREE} Leave out the moves that find fewer cells than "
        "your length. If all do, keep those that find the most.",
    ),
    "head-to-head": Advice(
        "risked a head-to-head",
        "enters a cell that a snake at least as long can enter too",
        "Leave out the moves into a cell that the head of a snake at least as long can enter, "
        "unless the others are dead ends. If there is no other, prefer an equal snake to a longer.",
    ),
    "starved": Advice(
        "went hungry",
        "turns away from food when it is hungry",
        f"{_SOUND} With {HUNGRY} health or less, keep those with the shortest way to any food.",
    ),
    "cornered": Advice(
        "let itself be cornered",
        "goes where the rivals can leave it less room than its length",
        f"{_SOUND} {_FIRST} Leave out the moves that count fewer cells than your length. If all "
        "do, keep those that count the most.",
    ),
    "lost-tail": Advice(
        "lost the way to its tail",
        "gives up the way to its own tail",
        f"{_SOUND} Flood-fill from each move's cell. {_FREE} If some moves reach the cell where "
        "your tail is now, keep only those.",
    ),
    "cut-off": Advice(
        "ran along a wall beside a rival",
        "goes to a wall with a rival nearby",
        f"{_SOUND} If you can, leave out the moves onto a cell at a wall that has no food, and "
        f"lies within {BESIDE} steps of a rival's head.",
    ),
    "hazard": Advice(
        "stayed in a hazard",
        "spends more turns in a hazard than it must",
        f"{_SOUND} Keep those with the shortest way to a cell that has no hazard, or has food.",
    ),
    "ground": Advice(
        "gave up ground",
        "gives up more than half of the cells that it could reach first",
        f"{_SOUND} {_FIRST} Leave out the moves that count fewer than half as many as the best.",
    ),
    "outgrown": Advice(
        "passed up food",
        "passes up food that it would reach first",
        f"{_SOUND} {_FIRST} Until you are {ENOUGH_LEAD} longer than every rival, keep the moves "
        "with the shortest way to food in those cells, if any has one.",
    ),
    "timeout": Advice(
        "timed out",
        "answers too late",
        "Answer sooner. The engine repeats the last move of a snake that is late.",
    ),
    "bad-answer": Advice(
        "gave a bad answer",
        "raises an error or names no move",
        "Mend the fault. The engine repeats the last move of a snake that names none.",
    ),
    "other": Advice(
        "needed a search",
        "",
        "No rule here would have changed such a move. Only looking several turns ahead finds it.",
    ),
}

SITUATIONS: dict[str, dict[str, str]] = {
    "Phase": {
        "early": f"before turn {EARLY}",
        "middle": f"on turns {EARLY} to {LATE - 1}",
        "late": f"from turn {LATE} on",
    },
    "Length": {
        "shorter": "while shorter than a rival",
        "level": "while as long as the longest rival",
        "longest": "while longer than every rival",
    },
    "Health": {"hungry": f"with {HUNGRY} health or less", "fed": f"with over {HUNGRY} health"},
    "Walls": {
        "at-wall": "at a wall",
        "near-wall": "one cell from a wall",
        "open": "further from the walls",
    },
    "Snakes": {
        "crowd": "among four snakes or more",
        "three": "among three snakes",
        "duel": "with one rival left",
    },
    "Hazards": {"in-hazard": "in a hazard", "out-of-hazard": "outside the hazards"},
}
_PHRASES = {name: phrase for facet in SITUATIONS.values() for name, phrase in facet.items()}


def with_margin(estimate: Measured, style: str = "z.2f") -> str:
    margin = "" if estimate.margin is None else f" ± {estimate.margin:{style.lstrip('+')}}"
    return f"{estimate.value:{style}}{margin}"


def finding(kind: Kind, habit: Habit, gathers: Habit) -> str:
    """Say what a habit costs, where that gathers, and how the champion fares there."""
    if kind == "other":
        return ""
    where = "" if gathers.situation == ALWAYS else f"{_PHRASES[gathers.situation]}, "
    text = f"{where}it {ADVICE[kind].habit}".capitalize()
    if gathers.own and gathers.champion and gathers.own.value < 1:
        own, champion = (with_margin(each, ".0%") for each in (gathers.own, gathers.champion))
        text += f": in {own} of such choices, where the champion would in {champion}"
    if habit.gain.value <= 0:
        return f"{text}. The remedy would spoil as many of its good moves as it mends bad ones."
    text += f". That costs {with_margin(gathers.gain)} places a game"
    text += f", and {with_margin(habit.gain)} in all situations." if where else "."
    return text + (
        "" if habit.gain.is_positive else " These games do not show that the remedy gains."
    )
