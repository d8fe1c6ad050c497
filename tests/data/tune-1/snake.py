import random

CARE = 0.2
IDLE = 5
STEPS = {"up": (0, 1), "down": (0, -1), "left": (-1, 0), "right": (1, 0)}


def move(state):
    """At random, but with the probability CARE not into a wall or itself."""
    body, side = state["you"]["body"], range(state["board"]["width"])
    cells = {way: (body[0]["x"] + dx, body[0]["y"] + dy) for way, (dx, dy) in STEPS.items()}
    taken = {(part["x"], part["y"]) for part in body}
    safe = [way for way, (x, y) in cells.items() if x in side and y in side and (x, y) not in taken]
    return random.choice(safe if safe and random.random() < CARE else list(STEPS))
