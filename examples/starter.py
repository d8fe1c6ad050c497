"""A snake in the style of the official starter, with three flaws for `snakeleague coach` to find.

    snakeleague coach examples/starter.py --out review

Each of the three constants mends one of them.
"""

import random

CHECKS_DEAD_ENDS = False
FEARS_LONGER_HEADS = False
HUNGRY_BELOW = 5
"""Its health when it goes for food. Try 50."""

GROWN = 6
"""It eats until it is this long. Then it keeps away from food and rivals, until it is hungry."""
STEPS = {"up": (0, 1), "right": (1, 0), "down": (0, -1), "left": (-1, 0)}


def info():
    return {"apiversion": "1", "color": "#e0a82e"}


def cells(points):
    return [(point["x"], point["y"]) for point in points]


def distance(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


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

    def nearest(cell, others):
        return min((distance(cell, other) for other in others), default=0)

    rivals = [cells(snake["body"]) for snake in board["snakes"] if snake["id"] != you["id"]]
    if CHECKS_DEAD_ENDS:
        moves = prefer(lambda cell: room(cell, free) >= length)
    if FEARS_LONGER_HEADS:
        moves = prefer(
            lambda cell: all(distance(cell, r[0]) > 1 for r in rivals if len(r) >= length)
        )

    heads, food = [rival[0] for rival in rivals], cells(board["food"])
    if you["health"] < HUNGRY_BELOW:
        wanted = food
    elif length < GROWN:
        wanted = [cell for cell in food if distance(cell, (x, y)) < nearest(cell, heads)]
    else:
        wanted, moves = [], prefer(lambda cell: cell not in food)
    random.shuffle(moves)
    if wanted:
        return {"move": min(moves, key=lambda name: nearest(targets[name], wanted))}
    return {"move": max(moves, key=lambda name: nearest(targets[name], heads))}
