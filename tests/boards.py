"""Positions for tests, as request bodies."""

import gzip
import json
from pathlib import Path

DATA = Path(__file__).parent / "data"


def points(cells):
    return [{"x": x, "y": y} for x, y in cells]


def request(bodies, *, size=(11, 11), food=(), hazards=(), health=None, turn=5, **game):
    """A /move body for snake "0". `bodies` is a list, or a dict by snake number."""
    bodies = bodies if isinstance(bodies, dict) else dict(enumerate(bodies))
    snakes = [
        {"id": str(index), "health": health[index] if health else 90, "body": points(body)}
        for index, body in bodies.items()
    ]
    ruleset = {"name": game.get("ruleset", "standard"), "settings": game.get("settings", {})}
    return {
        "game": {"id": "g", "ruleset": ruleset, "map": game.get("map", "standard")},
        "turn": turn,
        "board": {
            "width": size[0],
            "height": size[1],
            "snakes": snakes,
            "food": points(food),
            "hazards": points(hazards),
        },
        "you": snakes[0],
    }


def traces(path=DATA / "traces.jsonl.gz"):
    """Games resolved by the official engine."""
    with gzip.open(path) as file:
        return [json.loads(line) for line in file]


def frame_request(game, frame):
    shrink = {"royale": {"shrinkEveryNTurns": game["settings"]["shrinkEveryNTurns"]}}
    return request(
        {i: snake["body"] for i, snake in enumerate(frame["snakes"]) if not snake["cause"]},
        size=(game["width"], game["height"]),
        food=frame["food"],
        hazards=frame["hazards"],
        health=[snake["health"] for snake in frame["snakes"]],
        turn=frame["turn"],
        ruleset=game["ruleset"],
        map=game["map"],
        settings=game["settings"] | shrink,
    )
