"""The encoder `fog-1`: `features-3` of a seat's guess, and then how far that can be trusted.

Checkpoints depend on every value here, so this file's results must never change.
"""

import numpy as np

from snakeleague.battlesnake.encoders.features2.hunger import Notes3
from snakeleague.battlesnake.encoders.features2.layout import FOG_FEATURES, FogFeatures
from snakeleague.battlesnake.encoders.observer import ONE, RIVALS, held
from snakeleague.battlesnake.encoders.orientation import NEARNESS, ROOT, own_action
from snakeleague.battlesnake.engine.state import State, bits, reader_of
from snakeleague.battlesnake.engine.territory import ACTIONS
from snakeleague.battlesnake.fog.guess import fill_in
from snakeleague.battlesnake.fog.recollection import Recollection, steps_between
from snakeleague.jit import inline, kernel
from snakeleague.jit.calls import call_at
from snakeleague.jit.records import Array
from snakeleague.jit.simd import count_bits

_as_notes, _as_features = reader_of(Notes3), reader_of(FogFeatures)
_WIDTH = FOG_FEATURES.itemsize


@inline
def _age(turns: int) -> int:
    return int(ROOT[min(turns, 160) & 1023])


@inline
def _describe_rival(guess: State, m: Recollection, w: Notes3, f: FogFeatures, slot: int) -> None:
    rival, length, now = w.seen[slot + 1] & 7, guess.length[w.seen[0] & 7], guess.turn
    head_hidden, tail_hidden = m.head_seen[rival] != now, m.tail_seen[rival] != now
    f.head_hidden[slot], f.head_age[slot] = ONE * head_hidden, _age(now - m.head_seen[rival])
    f.tail_hidden[slot] = ONE * tail_hidden
    f.tail_may_stay[slot] = ONE * (head_hidden and not tail_hidden)
    f.in_view[slot] = ROOT[count_bits(bits(m.bodies[rival]) & bits(m.visible)) & 1023]
    f.placed[slot] = min(ONE * count_bits(bits(m.bodies[rival])) // m.length[rival], ONE)
    f.length_age[slot] = _age(now - m.measured[rival])
    f.length_doubt[slot] = held(int(np.float32(8) * (m.expected[rival] - m.least[rival])), 3 * ONE)
    f.at_most_longer_by[slot, min(max(length - m.least[rival], -1), 3) + 1] = ONE
    f.likely_longer_by[slot] = held(int(np.float32(16) * (length - m.expected[rival])), 2 * ONE)


@inline
def _describe_food(guess: State, m: Recollection, w: Notes3, f: FogFeatures) -> None:
    me = w.seen[0] & 7
    for food in range(m.foods):
        cell, chance = m.food_cell[food], m.chance[food] + 1e-6
        f.likely_food = min(f.likely_food + int(8 * chance), 3 * ONE)
        for action in range(ACTIONS):
            own = own_action(w, action)
            if w.options[me] >> own & 1:
                pull = int(chance * NEARNESS[steps_between(guess, w.targets[me, own], cell) & 63])
                f.food_pull[action] = min(f.food_pull[action] + pull, 3 * ONE)
                f.best_food[action] = max(f.best_food[action], pull)


@kernel
def encode_guesses(
    encoder: int,
    states: Array,
    memories: Array,
    guess: Array,
    own_row: Array,
    notes: Array,
    rows: Array,
    features: Array,
    moves: Array,
) -> None:
    """Do what a compiled encoder does, for each seat's guess. `encoder` is its kernel's address.

    `guess` and `own_row` are working memory: one record, and [1, S] as in `rows`.
    """
    for game in range(len(states)):
        for seat in range(rows.shape[1]):
            row, m = rows[game, seat], memories[game, seat]
            if row < 0:
                continue
            fill_in(states[game], m, seat, guess[0])
            own_row[0, :], own_row[0, seat] = -1, row
            call_at(encoder, (guess, notes, own_row, features, moves))
            if features.shape[1] == _WIDTH:
                w, f = _as_notes(notes, guess[0]), _as_features(features[row], guess[0])
                for slot in range(min(w.living - 1, RIVALS)):
                    _describe_rival(guess[0], m, w, f, slot)
                _describe_food(guess[0], m, w, f)
                f.early = max(ONE - guess[0].turn, 0)
