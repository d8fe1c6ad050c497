"""A snake in the style of the official starter, with three flaws for `snakeleague coach` to find.

    snakeleague coach examples/starter.py --out review

The first three constants mend one each: edit them, or give `starter.py,CHECKS_DEAD_ENDS=1`.
"""

import math
import random

CHECKS_DEAD_ENDS = False
FEARS_LONGER_HEADS = False
HUNGRY_AT = 2
"""The health at which it goes for food again. With 100 it always does."""

GROWN = 7
"""It eats until it is this long. Then it keeps away from food until it is hungry."""
ELBOW_ROOM = 3
"""The distance that it meanwhile tries to keep from other snakes."""
STEPS = {"up": (0, 1), "right": (1, 0), "down": (0, -1), "left": (-1, 0)}


def info():
    return {"apiversion": "1", "color": "#e0a82e"}


def cells(points):
    return [(point["x"], point["y"]) for point in points]


def distance(cell, others):
    """To the nearest."""
    return min((abs(cell[0] - x) + abs(cell[1] - y) for x, y in others), default=math.inf)


def room(start, free):
    """How many cells can be reached from here."""
    seen, front = {start}, {start}
    while front:
        front = ({(x + dx, y + dy) for x, y in front for dx, dy in STEPS.values()} & free) - seen
        seen |= front
    return len(seen)


def move(game_state):
    board, you = game_state["board"], game_state["you"]
    (x, y), length = cells(you["body"])[0], len(you["body"])
    free = {(x, y) for x in range(board["width"]) for y in range(board["height"])}
    free -= {cell for snake in board["snakes"] for cell in cells(snake["body"])[:-1]}
    targets = {name: (x + dx, y + dy) for name, (dx, dy) in STEPS.items()}
    moves = [name for name in STEPS if targets[name] in free] or ["up"]

    def prefer(good):
        return [name for name in moves if good(targets[name])] or moves

    rivals = [cells(snake["body"]) for snake in board["snakes"] if snake["id"] != you["id"]]
    if CHECKS_DEAD_ENDS:
        moves = prefer(lambda cell: room(cell, free) >= length)
    if FEARS_LONGER_HEADS:
        heads = [rival[0] for rival in rivals if len(rival) >= length]
        moves = prefer(lambda cell: distance(cell, heads) > 1)

    random.shuffle(moves)
    food, others = cells(board["food"]), [cell for rival in rivals for cell in rival]
    if length < GROWN or you["health"] <= HUNGRY_AT:
        return {"move": min(moves, key=lambda name: distance(targets[name], food))}
    moves = prefer(lambda cell: cell not in food)
    return {"move": max(moves, key=lambda name: min(distance(targets[name], others), ELBOW_ROOM))}
