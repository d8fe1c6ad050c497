"""A starter-style snake that weighs each move by four constants, whose values here are poor."""

import random

FOOD = 0.1
"""For each step nearer to the nearest food."""
SPACE = 0.1
"""For each cell that can be reached, up to its own length."""
DANGER = 0.5
"""Against a cell that a snake at least as long can enter too."""
CENTRE = 0.0
"""For each step nearer to the centre."""
UNUSED_A, UNUSED_B, UNUSED_C, UNUSED_D = 1.0, 1.0, 1.0, 1.0

STEPS = {"up": (0, 1), "down": (0, -1), "left": (-1, 0), "right": (1, 0)}


def cell(point):
    return point["x"], point["y"]


def distance(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def move(state):
    board, you = state["board"], state["you"]
    width, height, (x, y) = board["width"], board["height"], cell(you["head"])
    taken = {cell(part) for snake in board["snakes"] for part in snake["body"][:-1]}
    rivals = [s for s in board["snakes"] if s["id"] != you["id"] and s["length"] >= you["length"]]

    def is_free(at):
        return 0 <= at[0] < width and 0 <= at[1] < height and at not in taken

    def room(start):
        found = [start]
        for u, v in found:
            if len(found) >= you["length"]:
                break
            around = [(u + du, v + dv) for du, dv in STEPS.values()]
            found += [at for at in around if is_free(at) and at not in found]
        return min(len(found), you["length"])

    def worth(at):
        return (
            SPACE * room(at)
            - FOOD * min((distance(at, cell(food)) for food in board["food"]), default=0)
            - DANGER * any(distance(at, cell(rival["head"])) == 1 for rival in rivals)
            - CENTRE * distance(at, (width // 2, height // 2))
            + random.random()
        )

    options = {name: (x + dx, y + dy) for name, (dx, dy) in STEPS.items()}
    worths = {name: worth(at) for name, at in options.items() if is_free(at)}
    return {"move": max(worths, key=worths.get, default="up")}
