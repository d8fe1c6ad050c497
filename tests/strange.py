"""Generated requests, valid and broken, and a judge of moves that shares no code with the rules."""

import copy
import json

from boards import points
from snakeleague import Board
from snakeleague.battlesnake.engine.settings import MODES

STEPS = {"up": (0, 1), "right": (1, 0), "down": (0, -1), "left": (-1, 0)}
JUNK = [None, True, -1, 0, 26, 101, 2**31, 10**30, 1.5, "", "nan", "inf", "\ud800", [], {}, [{}]]

IN_FULL_SIGHT = sorted(name for name, mode in MODES.items() if not mode.view_radius)


def survivable(body):
    """The moves that enter no wall or body, and leave some health."""
    board, you, ruleset = body["board"], body["you"], body["game"]["ruleset"]
    damage = ruleset.get("settings", {}).get("hazardDamagePerTurn", 14)
    taken = [cell for snake in board["snakes"] for cell in snake["body"][:-1]]
    moves = []
    for move, (dx, dy) in STEPS.items():
        x, y = you["body"][0]["x"] + dx, you["body"][0]["y"] + dy
        if ruleset["name"].startswith("wrapped"):
            x, y = x % board["width"], y % board["height"]
        cell = {"x": x, "y": y}
        lives = cell in board["food"] or you["health"] > 1 + damage * board["hazards"].count(cell)
        if 0 <= x < board["width"] and 0 <= y < board["height"] and cell not in taken and lives:
            moves.append(move)
    return moves


def positions(rng):
    """Endless /move bodies from random games, some with hazards, rules or fields that are odd."""
    while True:
        mode, size = rng.choice(IN_FULL_SIGHT), (rng.randint(3, 25), rng.randint(3, 25))
        snakes = 1 if mode == "solo" else rng.randint(2, min(8, size[0] * size[1] // 4))
        board = Board.new(mode, size=size, snakes=snakes, seed=rng.getrandbits(32), shrink_every=3)
        while not board.over and board.turn < 40:
            bodies = {s.id: board.to_request(s.id) for s in board.snakes if not s.cause}
            moves = {id_: rng.choice(survivable(body) or ["up"]) for id_, body in bodies.items()}
            body = rng.choice([*bodies.values()])
            if rng.random() < 0.2:
                body["game"] |= {"map": "unheard-of", "extra": [1]}
                cells = [(rng.randrange(size[0]), rng.randrange(size[1])) for _ in range(30)]
                body["board"]["hazards"] = points(cells)
                body["game"]["ruleset"]["settings"]["hazardDamagePerTurn"] = rng.choice([-9, 100])
            if rng.random() < 0.1:
                del body["game"]["ruleset"]["settings"]
            yield body
            board = board.step(moves)


def broken(body, rng):
    """Its text, cut short or with one value missing, repeated or replaced."""
    if rng.random() < 0.1:
        return json.dumps(body)[: rng.randrange(500)]
    holder = body = copy.deepcopy(body)
    while True:
        key = rng.choice([*holder] if isinstance(holder, dict) else range(len(holder)))
        if not (holder[key] and isinstance(holder[key], dict | list)) or rng.random() < 0.15:
            break
        holder = holder[key]
    if rng.random() < 0.2:
        del holder[key]
    elif isinstance(holder, list) and rng.random() < 0.5:
        holder += [holder[key]] * rng.choice([1, 40])
    else:
        holder[key] = rng.choice(JUNK)
    return json.dumps(body)
