"""The forecast behind `chambers-1`."""

import numpy as np

from boards import request
from snakeleague import Board
from snakeleague.battlesnake.encoders.chambers.describe import ChamberNotes
from snakeleague.battlesnake.encoders.chambers.forecast import UNDECIDED
from snakeleague.battlesnake.encoders.chambers.layout import FEATURES


def forecast(board):
    """Each snake's room and life before anybody has chosen, and the first one's observation."""
    simulator = board.simulator()
    view = simulator.observe("chambers-1", *np.nonzero(simulator.status.acting))
    (notes,), snakes = simulator.positions.notes(ChamberNotes), len(board.snakes)
    room, life = (notes[name][UNDECIDED, :snakes].tolist() for name in ("room", "life"))
    return room, life, view.features[0].view(FEATURES)[0]


def test_the_neighbour_of_the_first_to_die_inherits_its_room():
    # From left to right: the second's chamber, the first's, and the third's, which is the largest.
    bodies = [
        [(5, 2), (6, 2), (6, 1), (6, 0), (6, 0)],
        [(1, 2), (2, 2), (2, 1), (2, 0), (2, 0)],
        [(8, 2), (7, 2), (7, 1), (7, 0), (7, 0)],
    ]
    board = Board.from_request(request(bodies, size=(12, 3), ruleset="constrictor"))
    room, life, seen = forecast(board)
    assert room[0] < room[2]
    assert life[0] > life[2] > life[1]
    assert seen["inheritance"][-1] == life[0] - room[0]
    assert seen["outlived_by"][-1].tolist() == [32, 0, 0, 0]


def test_snakes_with_equal_room_are_forecast_to_die_together():
    bodies = [[(x, 2), (x, 1), (x, 0), (x, 0)] for x in (3, 10)]
    board = Board.from_request(request(bodies, size=(14, 3), ruleset="constrictor"))
    room, life, seen = forecast(board)
    assert room[0] == room[1] == life[0] == life[1]
    assert (seen["tied"][-1], seen["lead"][-1]) == (32, 0)


def longest_path(free, x, y):
    steps = {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)} & free
    return max((1 + longest_path(free - {step}, *step) for step in steps), default=0)


def test_a_snakes_room_is_never_under_its_longest_path_and_mostly_equal_to_it():
    rng, errors = np.random.default_rng(0), []
    for _ in range(100):
        body, free = [(2, 2)], {(x, y) for x in range(5) for y in range(5)} - {(2, 2)}
        while len(body) < 12:
            x, y = body[0]
            if not (steps := sorted({(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)} & free)):
                break
            body.insert(0, steps[rng.integers(len(steps))])
            free.remove(body[0])
        asked = request([[*body, body[-1]]], size=(5, 5), ruleset="constrictor")
        errors.append(forecast(Board.from_request(asked))[0][0] - longest_path(free, *body[0]))
    assert min(errors) == 0
    assert errors.count(0) > 50
