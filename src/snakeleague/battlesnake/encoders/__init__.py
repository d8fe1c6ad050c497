"""What a network sees of a board. Training, the arena and the server all come through here."""

import functools
import math

import numpy as np

from snakeleague.battlesnake.encoders import features, features2, planes
from snakeleague.battlesnake.settings import Rules
from snakeleague.battlesnake.state import MOVES, sized
from snakeleague.battlesnake.territory import ACTIONS
from snakeleague.errors import SnakeleagueError
from snakeleague.games import Encoding, View
from snakeleague.jit.records import Array

FEATURES_2, FEATURES, PLANES = ENCODERS = ("features-2", "features-1", "planes-1")
KERNELS = {FEATURES_2: features2, FEATURES: features}
"""The encoders that have one size on every board. Each has `FEATURES`, `Notes` and `encode`."""


@functools.cache
def encoding(encoder: str, width: int, height: int) -> Encoding:
    """What an encoder produces on a board of this size."""
    if encoder in KERNELS:
        return Encoding(encoder, (KERNELS[encoder].FEATURES.itemsize,), ACTIONS, 1 / features.ONE)
    if encoder == PLANES:
        return Encoding(encoder, (planes.PLANES, height, width), len(MOVES), 1 / planes.ONE)
    raise SnakeleagueError(f"unknown encoder {encoder!r}; there are {', '.join(ENCODERS)}")


def blank_notes(encoder: str, rules: Rules, count: int = 1) -> Array:
    """Working memory for `encode`."""
    return np.zeros(count, sized(KERNELS.get(encoder, features).Notes, rules.width, rules.height))


def encode(layout: Encoding, states: Array, notes: Array, rows: Array, count: int) -> View:
    """`count` observations, that of seat s of game g being number `rows[g, s]`."""
    values = np.zeros((count, *layout.shape), np.int8)
    moves = np.empty((count, layout.actions), np.int8)
    if kernels := KERNELS.get(layout.name):
        kernels.encode(states, notes, rows, values.reshape(-1).view(kernels.FEATURES), moves)
        return View(values, moves)
    planes.encode(states, rows, values, moves)
    return View(values.reshape(count, math.prod(layout.shape)), moves)
