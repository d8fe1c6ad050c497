"""The one kernel of `features-2` and `features-3`, which it tells apart by the width of a row."""

from snakeleague.battlesnake.encoders.features2.describe import describe
from snakeleague.battlesnake.encoders.features2.hunger import (
    Notes3,
    describe_hunger,
    note_trips,
    wall_off_deadly_hazards,
)
from snakeleague.battlesnake.encoders.features2.layout import FEATURES, Features3
from snakeleague.battlesnake.encoders.features2.notes import note_bodies, note_races
from snakeleague.battlesnake.engine.state import bits, reader_of
from snakeleague.jit import kernel
from snakeleague.jit.records import Array
from snakeleague.jit.simd import any_bit

_as_notes, _as_features = reader_of(Notes3), reader_of(Features3)
_WIDTH_2 = FEATURES.itemsize


@kernel
def encode(states: Array, notes: Array, rows: Array, features: Array, moves: Array) -> None:
    """Describe seat s of game g in row `rows[g, s]` of the zeroed outputs, unless that is -1."""
    for game in range(len(states)):
        g, noted = states[game], False
        w = _as_notes(notes, g)
        hunger = features.shape[1] > _WIDTH_2 and any_bit(bits(g.hazardous))
        for seat in range(rows.shape[1]):
            row = rows[game, seat]
            if row < 0:
                continue
            if not noted:
                note_bodies(g, w)
                if hunger:
                    wall_off_deadly_hazards(g, w)
                    note_trips(g, w)
                note_races(g, w)
                noted = True
            describe(g, w, seat, _as_features(features[row], g), moves[row])
            if hunger:
                describe_hunger(g, w, _as_features(features[row], g))
