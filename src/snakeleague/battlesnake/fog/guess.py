"""A whole position from what one seat knows. The values of `fog-1` depend on all of this.

A rival's segments that the seat cannot place lie stacked on the last one that it can. So a guessed
body may have gaps, but each of its cells comes free when the seat expects it to.
"""

from snakeleague.battlesnake.engine.state import (
    ALIVE,
    NO_MOVE,
    NOBODY,
    STARVED,
    State,
    add,
    alive,
    bits,
    has,
    neighbour,
    next_cell,
    nothing,
    remove,
    segment,
    x_of,
    y_of,
)
from snakeleague.battlesnake.fog.recollection import Recollection
from snakeleague.jit import inline, kernel
from snakeleague.jit.records import Array
from snakeleague.jit.simd import any_bit, store

RIVAL_HEALTH = 80
"""Nobody sees a rival's health."""


@inline
def _copy_public(g: State, guess: State) -> None:
    """All see the turn, who lives, and the hazards."""
    guess.turn = g.turn
    for side in range(4):
        guess.safe[side] = g.safe[side]
    if any_bit(bits(g.hazardous) | bits(guess.hazardous)):
        store(guess.hazardous, 0, bits(g.hazardous))
        for cell in range(len(g.hazards)):
            guess.hazards[cell] = g.hazards[cell]
    for snake in range(g.snakes):
        guess.cause[snake], guess.killer[snake] = ALIVE if alive(g, snake) else STARVED, NOBODY
        guess.health[snake] = guess.length[snake] = guess.head[snake] = 0
        store(guess.trunk[snake], 0, nothing(g))


@inline
def _copy_own(g: State, me: int, guess: State) -> None:
    guess.health[me], guess.length[me] = g.health[me], g.length[me]
    guess.head[me], guess.heading[me] = g.head[me], g.heading[me]
    store(guess.trunk[me], 0, bits(g.trunk[me]))
    for index in range(g.length[me]):
        guess.ring[me, index] = segment(g, me, index)


@inline
def _heading(guess: State, head: int, neck: int, observer: int) -> int:
    """A rival whose neck is unknown is taken to be coming for the observer."""
    for move in range(4):
        if neighbour(guess, neck, move) == head:
            return move
    if guess.turn == 0:
        return NO_MOVE
    dx, dy = x_of(observer) - x_of(head), y_of(observer) - y_of(head)
    return (1 if dx > 0 else 3) if abs(dx) > abs(dy) else (0 if dy > 0 else 2)


@inline
def _guess_rival(m: Recollection, rival: int, observer: int, guess: State) -> None:
    ring, length = guess.ring[rival], m.length[rival]
    ring[:length] = 0
    cell = next_cell(guess, m.bodies[rival], 0)
    while cell:
        index = guess.turn - m.since[cell]
        if 0 < index < length and not has(m.visible, ring[index]):
            ring[index] = cell
        cell = next_cell(guess, m.bodies[rival], cell)
    ring[0] = guess.head[rival] = m.head[rival]
    for index in range(1, length):
        ring[index] = ring[index] or ring[index - 1]
        add(guess.trunk[rival], ring[index])
    guess.health[rival], guess.length[rival] = RIVAL_HEALTH, length
    guess.heading[rival] = _heading(guess, ring[0], ring[1], observer)
    remove(guess.food, ring[0])


@inline
def fill_in(g: State, m: Recollection, me: int, guess: State) -> None:
    """Write a living seat's guess into a record of the same rules, which is never stepped."""
    _copy_public(g, guess)
    _copy_own(g, me, guess)
    store(guess.food, 0, bits(m.food))
    for rival in range(g.snakes):
        if rival != me and alive(g, rival):
            _guess_rival(m, rival, g.head[me], guess)


@kernel
def guess_all(states: Array, memories: Array, games: Array, seats: Array, guesses: Array) -> None:
    for row in range(len(games)):
        fill_in(states[games[row]], memories[games[row], seats[row]], seats[row], guesses[row])
