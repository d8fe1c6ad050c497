"""Recorded games for tests."""

import json

from snakeleague.arena.tournament import play_games
from snakeleague.battlesnake.engine.settings import Settings

NASTY = "</script><img src=x onerror=alert(1)>[red]\x1b[2J<!--"
PHONES = (360, 600), (667, 331), (844, 340), (568, 320)
"""What a page gets of some screens, upright and on their sides."""
# Both snakes make for the centre, which they reach together.
CHARGE = """
def move(body):
    head = body["you"]["head"]
    if head["x"] != 5:
        return "right" if head["x"] < 5 else "left"
    return "up" if head["y"] < 5 else "down"
"""


def played(players, count=1, mode="duel", seed=0, **settings):
    return list(play_games(players, Settings(mode=mode, **settings), count, seed=seed))


def official_lines(players, **options):
    return [json.loads(line) for line in played(players, **options)[0].official().splitlines()]


def places_in(game):
    """Of an arena's game, by snake id."""
    return dict(zip(game.names, (seat.place for seat in game.record.seats), strict=True))
