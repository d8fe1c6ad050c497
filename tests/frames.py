"""Games as the live site's engine writes them."""

from boards import traces


def _points(cells):
    return [{"X": x, "Y": y} for x, y in cells]


def frames_of(trace, tag="gs"):
    """Of a game that the official engine resolved. The site leaves out hazards off the board."""
    frames, deaths = [], {}
    for frame in trace["frames"]:
        snakes = []
        for seat, snake in enumerate(frame["snakes"]):
            if snake["cause"]:
                deaths.setdefault(seat, {"Cause": snake["cause"], "Turn": frame["turn"]})
            snakes.append(
                {
                    "ID": f"{tag}_{seat}",
                    "Name": f"snake {seat}",
                    "Author": "someone",
                    "Body": _points(snake["body"]),
                    "Health": snake["health"],
                    "Latency": "40" if frame["turn"] else "",
                    "Death": deaths.get(seat),
                }
            )
        hazards = _points((x, y) for x, y in frame["hazards"] if y < trace["height"])
        food = _points(frame["food"])
        frames.append({"Turn": frame["turn"], "Snakes": snakes, "Food": food, "Hazards": hazards})
    return frames


def description_of(trace, game_id="game", rules=False):
    game = {"ID": game_id, "Status": "complete", "Width": trace["width"], "Height": trace["height"]}
    if rules:
        settings = {key: str(value) for key, value in trace["settings"].items()}
        settings["damagePerTurn"] = settings.pop("hazardDamagePerTurn")
        game |= {"RulesetName": trace["ruleset"], "Map": trace["map"], "Ruleset": settings}
    return game


def long_trace():
    """A standard game on 11x11 that takes two pages."""
    return next(t for t in traces() if t["width"] == 11 and len(t["frames"]) > 100)
