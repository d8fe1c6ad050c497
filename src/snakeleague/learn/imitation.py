"""Behaviour cloning. It is REINFORCE with an advantage of 1 for each of a teacher's moves."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from snakeleague.games import Game, View
from snakeleague.learn.learner import Learner
from snakeleague.learn.losses import Dials
from snakeleague.learn.settings import Learning
from snakeleague.learn.targets import Samples
from snakeleague.model import Network
from snakeleague.play import Agent, choose_moves

STRAY = 0.05
"""How often a random action is played in place of the teacher's. The pupil will make mistakes,
and so has to see how the teacher recovers from them."""
LEARNING_RATE = 2e-3
_BATCH = 256


def lessons(view: View, moves: NDArray[np.int8]) -> Samples:
    """A sample for each of these [N] moves that is an unmasked action, and not the only one."""
    allowed, match = view.moves >= 0, view.moves == moves[:, None]
    rows = np.flatnonzero(match.any(1) & (allowed.sum(1) > 1))
    action, zeros = match[rows].argmax(1).astype(np.int8), np.zeros(len(rows), np.float32)
    seen, no_outcome = (view.features[rows], allowed[rows]), np.zeros((len(rows), 0), np.float32)
    return Samples(*seen, action, zeros, zeros + 1, zeros, no_outcome, zeros + 1)


def demonstrate(
    game: Game, teacher: Agent, encoder: str, games: int, rng: np.random.Generator
) -> Iterator[Samples]:
    """Lessons from games with the teacher in every seat."""
    for first in range(0, games, _BATCH):
        count = min(_BATCH, games - first)
        batch, seating = game.batch(count), np.zeros((count, game.seats), np.int32)
        batch.reset(np.arange(count), rng.integers(2**64, size=count, dtype=np.uint64))
        while not batch.status.over.all():
            moves, _ = choose_moves(batch, {0: teacher}, seating, rng.random(seating.shape))
            acting = np.nonzero(batch.status.acting)
            view = batch.observe(encoder, *acting)
            yield lessons(view, moves[acting])
            chance = np.where(view.moves >= 0, rng.random(view.moves.shape), -1)
            stray = view.moves[np.arange(len(chance)), chance.argmax(1)]
            moves[acting] = np.where(rng.random(len(stray)) < STRAY, stray, moves[acting])
            batch.step(moves)


def clone(
    network: Network, samples: Samples, epochs: int, rng: np.random.Generator
) -> Iterator[Network]:
    """The network after each pass over the samples."""
    learner = Learner(network, Learning(algorithm="reinforce", horizon=0, minibatch=256))
    for epoch in range(epochs):
        learner.update(samples, Dials(LEARNING_RATE * (1 - epoch / epochs), 0.0, 0.0), rng)
        yield learner.network


def agreement(network: Network, samples: Samples) -> float:
    """How often the network's likeliest action is the teacher's."""
    outputs = np.empty((len(samples.action), network.encoding.actions + 1), np.float32)
    network.forward(samples.features, outputs)
    chosen = np.where(samples.allowed, outputs[:, :-1], -np.inf).argmax(1)
    return float(np.mean(chosen == samples.action))
