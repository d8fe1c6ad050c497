"""What a network sees of a board. Training, the arena and the server all come through here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from snakeleague.battlesnake.encoders import features, planes
from snakeleague.battlesnake.encoders.chambers import describe as chambers
from snakeleague.battlesnake.encoders.chambers import layout as chambers_layout
from snakeleague.battlesnake.encoders.features2 import hunger, kernel, layout
from snakeleague.battlesnake.encoders.observer import ONE
from snakeleague.battlesnake.engine.positions import Positions
from snakeleague.battlesnake.engine.state import MOVES, sized
from snakeleague.battlesnake.engine.territory import ACTIONS
from snakeleague.games import Encoding, Indices, View
from snakeleague.games.protocol import MAX_ACTIONS
from snakeleague.jit.records import Array
from snakeleague.system import plugins

FEATURES_2, FEATURES, PLANES = "features-2", "features-1", "planes-1"
FEATURES_3, CHAMBERS, FOG = "features-3", "chambers-1", "fog-1"
EXTENDED_BY = {FEATURES_2: (FEATURES_3, FOG), FEATURES_3: (FOG,)}
"""The encoders whose inputs begin with all those of another."""


class Encoder(Protocol):
    """What `encoder` names. It may also have a `scale`, as in `Encoding`."""

    @property
    def actions(self) -> int: ...

    def shape(self, width: int, height: int) -> tuple[int, ...]:
        """Return the shape of one observation on a board of this size."""

    def encode(self, positions: Positions, games: Indices, seats: Indices) -> View:
        """What these living snakes see, as [N, *shape], and the move for each of their actions."""


def rows_of(positions: Positions, games: Indices, seats: Indices) -> Array:
    """[G, S] the row in which each seat is to be described, or -1."""
    rows = np.full((len(positions.states), positions.snakes), -1, np.int32)
    rows[games, seats] = np.arange(len(games))
    return rows


@dataclass(frozen=True)
class CompiledEncoder:
    """One with the same size on every board, which the compiled search can call too."""

    features: np.dtype[np.void]
    notes: type
    kernel: Callable[..., None]
    """It takes its notes and features as bytes, so its callers are compiled once for all."""
    actions: int = ACTIONS
    scale: float = 1 / ONE

    def shape(self, width: int, height: int) -> tuple[int, ...]:
        return (self.features.itemsize,)

    def blank_notes(self, width: int, height: int) -> Array:
        return np.zeros(1, sized(self.notes, width, height)).view(np.uint8)

    def blank_view(self, rows: int) -> View:
        values = np.zeros((rows, self.features.itemsize), np.int8)
        return View(values, np.empty((rows, ACTIONS), np.int8))

    def encode(self, positions: Positions, games: Indices, seats: Indices) -> View:
        view, notes = self.blank_view(len(games)), positions.notes(self.notes).view(np.uint8)
        self.kernel(positions.states, notes, rows_of(positions, games, seats), *view)
        return view


class _Planes:
    actions, scale = len(MOVES), 1 / planes.ONE

    def shape(self, width: int, height: int) -> tuple[int, ...]:
        return planes.PLANES, height, width

    def encode(self, positions: Positions, games: Indices, seats: Indices) -> View:
        values = np.zeros((len(games), planes.PLANES, positions.height, positions.width), np.int8)
        planes.encode(positions.states, rows_of(positions, games, seats), values)
        return View(values, np.maximum(positions.moves(games, seats), -1))


class _OwnEncoder:
    """The user's `Encoder`, with its results checked."""

    def __init__(self, name: str) -> None:
        self._plugin = plugin = plugins.find(name, "encoder", "actions", "shape", "encode")
        self.actions, self.scale = plugin.part.actions, getattr(plugin.part, "scale", 1.0)
        plugin.require(self.actions in range(1, MAX_ACTIONS + 1), "have a whole number of actions")

    def shape(self, width: int, height: int) -> tuple[int, ...]:
        shape = self._plugin.call("shape", width, height)
        whole = isinstance(shape, tuple) and all(isinstance(n, int) and n > 0 for n in shape)
        self._plugin.require(whole and shape, f"give its shape as a tuple of ints, not {shape!r}")
        return tuple(shape)

    def encode(self, positions: Positions, games: Indices, seats: Indices) -> View:
        plugin, shape = self._plugin, (len(games), *self.shape(positions.width, positions.height))
        if not len(games):
            return View(np.zeros(shape, np.float32), np.zeros((0, self.actions), np.int8))
        view = plugin.call("encode", positions, games, seats)
        plugin.require(isinstance(view, tuple) and len(view) == 2, "give a View(features, moves)")
        values, moves = view
        plugin.require_shape(values, shape, "its features")
        plugin.require_shape(moves, (len(games), self.actions), "its moves")
        plugin.require(np.isfinite(values).all(), "give finite features")
        playable = ((moves >= -4) & (moves < 4)).all() and (moves >= 0).any(1).all()
        plugin.require(playable, "give moves from 0 to 3, or ~move to mask one, but not all")
        return View(np.ascontiguousarray(values, np.float32), np.ascontiguousarray(moves, np.int8))


COMPILED = {
    FEATURES_2: CompiledEncoder(layout.FEATURES, hunger.Notes3, kernel.encode),
    FEATURES_3: CompiledEncoder(layout.FEATURES_3, hunger.Notes3, kernel.encode),
    FOG: CompiledEncoder(layout.FOG_FEATURES, hunger.Notes3, kernel.encode),
    FEATURES: CompiledEncoder(features.FEATURES, features.Notes, features.encode),
    CHAMBERS: CompiledEncoder(chambers_layout.FEATURES, chambers.ChamberNotes, chambers.encode),
}
ENCODERS: dict[str, Encoder] = {**COMPILED, PLANES: _Planes()}


def encoder_named(name: str) -> Encoder:
    plugins.check_name("the encoder", name, ENCODERS)
    return ENCODERS.get(name) or _OwnEncoder(name)


def encoding(name: str, width: int, height: int) -> Encoding:
    """What an encoder produces on a board of this size."""
    encoder = encoder_named(name)
    scale = float(getattr(encoder, "scale", 1))
    return Encoding(name, encoder.shape(width, height), int(encoder.actions), scale)
