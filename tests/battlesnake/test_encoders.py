import gzip
import hashlib
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boards import DATA, frame_request, request, traces
from snakeleague import Board, observe
from snakeleague.battlesnake.encoders import ENCODERS
from snakeleague.battlesnake.encoders.features2 import layout, prospects

BODIES = [[(3, 3), (3, 2), (2, 2), (1, 2)], [(5, 4), (6, 4), (7, 4)]]


def seen(body, encoder="features-1"):
    simulator = Board.from_request(body).simulator()
    return simulator.observe(encoder, *np.nonzero(simulator.status.acting))


def digests():
    """What each encoder makes of, and each bot plays in, every position of the sample games."""
    hashes = {name: hashlib.sha256() for name in (*ENCODERS, "heuristic", "random")}
    for game in traces():
        for frame in game["frames"][:-1]:
            simulator = Board.from_request(frame_request(game, frame)).simulator()
            seats = np.nonzero(simulator.status.acting)
            for name, digest in hashes.items():
                if name in ENCODERS:
                    digest.update(b"".join(a.tobytes() for a in simulator.observe(name, *seats)))
                else:
                    noise = np.full(len(seats[0]), frame["turn"] % 7 / 7)
                    digest.update(simulator.bot_moves(name, *seats, noise).tobytes())
    hashes["fog-1 under fog"] = digest = hashlib.sha256()
    for turns in json.loads(gzip.decompress((DATA / "hisss-blackout.json.gz").read_bytes())):
        for body in (body for turn in turns for body in turn["requests"]):
            digest.update(observe(body, "fog-1")[0].tobytes())
    return {name: digest.hexdigest() for name, digest in hashes.items()}


def test_encoders_and_bots_are_what_checkpoints_and_ratings_rely_on():
    assert digests() == json.loads((DATA / "golden.json").read_text())


def moved(change, **options):
    bodies = [[change(*cell) for cell in body] for body in BODIES]
    return request(bodies, food=[change(4, 5)], hazards=[change(3, 5)], **options)


def test_features_turn_with_the_snake():
    plain, turned = seen(moved(lambda x, y: (x, y))), seen(moved(lambda x, y: (y, 10 - x)))
    assert np.array_equal(plain.features, turned.features)
    assert np.array_equal((plain.moves + 1) % 4, turned.moves)


@pytest.mark.parametrize("encoder", ["features-2", "features-3", "chambers-1"])
def test_a_turned_or_mirrored_position_is_the_same(encoder):
    plain = seen(moved(lambda x, y: (x, y)), encoder)
    for change, moves in (
        (lambda x, y: (y, 10 - x), [1, 2, 3, 0]),
        (lambda x, y: (10 - x, y), [0, 3, 2, 1]),
    ):
        image = seen(moved(change), encoder)
        assert np.array_equal(plain.features, image.features)
        assert np.array_equal(np.take(moves, plain.moves), image.moves)


def test_features_2_see_a_dead_end_and_name_the_masked_move():
    pocket = [(2, 0), (2, 1), (1, 1), (0, 1), (0, 2), (0, 3), (0, 4), (0, 5), (0, 6)]
    body = request([pocket, [(9, 9), (9, 8), (9, 7)]])
    _, mask, moves = observe(body, "features-2")
    assert dict(zip(moves, mask, strict=True)) == {"left": 1, "down": 0, "right": 1}
    (features,) = seen(body, "features-2").features[0].view(layout.FEATURES)
    trapped = dict(zip(moves, features["worst"][:, 0, prospects.TRAPPED], strict=True))
    assert trapped["left"] > trapped["right"] == 0


def test_features_2_show_the_way_to_food_across_the_largest_board():
    body = request([[(1, 12), (1, 11), (1, 10)]], size=(25, 25), food=[(24, 0)], ruleset="solo")
    (features,) = seen(body, "features-2").features[0].view(layout.FEATURES)
    assert observe(body, "features-2")[2][features["towards_food"].argmax()] == "right"


@pytest.mark.parametrize("encoder", ["features-1", "features-2", "features-3", "chambers-1"])
@given(dx=st.integers(0, 4), dy=st.integers(0, 4))
def test_a_wrapped_board_looks_the_same_across_its_edges(encoder, dx, dy):
    options = {"ruleset": "wrapped", "size": (10, 10)}
    plain = seen(moved(lambda x, y: (x, y), **options), encoder)
    shifted = seen(moved(lambda x, y: ((x + 2 * dx) % 10, (y + 2 * dy) % 10), **options), encoder)
    assert np.array_equal(plain.features, shifted.features)


@pytest.mark.parametrize("encoder", sorted(ENCODERS.keys() - {"chambers-1"}))
def test_hazards_are_seen(encoder):
    clean, hazardous = (seen(request(BODIES, hazards=h), encoder) for h in ([], [(3, 4)]))
    assert not np.array_equal(clean.features, hazardous.features)


def test_the_eight_planes():
    view = seen(request(BODIES, food=[(9, 1)], hazards=[(0, 7)]), "planes-1")
    assert view.features.shape == (2, 968)
    planes = view.features[0].reshape(8, 11, 11)
    cells = [{(x, y) for y, x in np.argwhere(plane)} for plane in planes]
    assert cells[1:7] == [{(9, 1)}, {*BODIES[0]}, {(3, 3)}, {*BODIES[1]}, {(5, 4)}, {(0, 7)}]
    assert (planes[0] == 10).all()
    assert (planes[7] == 9).all()
