"""What a network sees of a board. Training, the arena and the server all come through here."""

import functools
import math

import numpy as np

from snakeleague.battlesnake.encoders import features, planes
from snakeleague.battlesnake.state import MOVES
from snakeleague.battlesnake.territory import ACTIONS
from snakeleague.errors import SnakeleagueError
from snakeleague.games import Encoding, View
from snakeleague.jit.records import Array

FEATURES, PLANES = ENCODERS = ("features-1", "planes-1")


@functools.cache
def encoding(encoder: str, width: int, height: int) -> Encoding:
    """What an encoder produces on a board of this size."""
    if encoder == FEATURES:
        return Encoding(encoder, (features.FEATURES.itemsize,), ACTIONS, 1 / features.ONE)
    if encoder == PLANES:
        return Encoding(encoder, (planes.PLANES, height, width), len(MOVES), 1 / planes.ONE)
    raise SnakeleagueError(f"unknown encoder {encoder!r}; there are {', '.join(ENCODERS)}")


def encode(layout: Encoding, states: Array, notes: Array, rows: Array, count: int) -> View:
    """`count` observations, that of seat s of game g being number `rows[g, s]`."""
    values = np.zeros((count, *layout.shape), np.int8)
    moves = np.empty((count, layout.actions), np.int8)
    if layout.name == FEATURES:
        features.encode(states, notes, rows, values.reshape(-1).view(features.FEATURES), moves)
        return View(values, moves)
    planes.encode(states, rows, values, moves)
    return View(values.reshape(count, math.prod(layout.shape)), moves)
