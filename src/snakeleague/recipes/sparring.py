"""Training against a snake that is sent requests, and so answers far too slowly for a learner.

A clone stands in for it. Now and then the real snake plays the learner, and the clone is taught
those moves, so that it stays true in the positions that the learner has learned to steer for.
"""

import contextlib
import dataclasses
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from snakeleague.agents import Agent, Entrant, Policy, Tally, choose_moves, play_out
from snakeleague.agents.playout import noise_from
from snakeleague.agents.resolver import of_networks
from snakeleague.arena.outsiders.agent import as_agent
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.coach.sources import Say, play
from snakeleague.games import Batch, Indices, Moves, started
from snakeleague.learn import imitation
from snakeleague.learn.columns import joined
from snakeleague.learn.imitation import Demonstrations
from snakeleague.model import Network

REAL_GAMES = 100
"""The default for a score against the real snake."""
_MOVES, _SECONDS = 6000, 30
"""Of the real snake's play for one refresh, whichever is reached first."""
_EPOCHS = 4


class Partner:
    """The real snake, and an agent that plays like it."""

    def __init__(self, entrant: Entrant, real: Agent, game: Battlesnake, clone: Network) -> None:
        self.entrant, self._real, self._game, self.clone = entrant, real, game, clone

    def _watched(self, learner: Network, rng: np.random.Generator) -> Iterator[Demonstrations]:
        """One game at a time, with the learner in one seat as in training."""
        agents, encoder = {0: self._real, 1: Policy(learner, False)}, self.clone.encoding.name
        asked, deadline = 0, time.monotonic() + _SECONDS
        while True:
            seating = np.zeros((1, self._game.seats), np.int32)
            seating[0, rng.integers(self._game.seats)] = self._game.seats > 1
            batch = started(self._game, rng.integers(2**64, size=1, dtype=np.uint64))
            for moves in play_out(batch, agents, seating, noise_from(rng, seating)):
                theirs = np.nonzero(batch.status.acting & (seating == 0))
                yield Demonstrations.of(batch.observe(encoder, *theirs), moves[theirs])
                asked += len(theirs[0])
                if asked >= _MOVES or time.monotonic() > deadline:
                    return

    def refresh(self, learner: Network, rng: np.random.Generator) -> None:
        shown = joined(list(self._watched(learner, rng)))
        if len(shown.action):
            (self.clone,) = deque(imitation.clone(self.clone, shown, _EPOCHS, rng), 1)

    def moves(
        self, batch: Batch, games: Indices, seats: Indices, noise: NDArray[np.float64]
    ) -> Moves:
        """The clone samples, as it is unsure wherever the snake is random or hard to copy."""
        seating, noises = (
            np.zeros(batch.status.live.shape, np.int32),
            np.zeros(batch.status.live.shape),
        )
        seating[games, seats], noises[games, seats] = 1, noise
        return choose_moves(batch, {1: Policy(self.clone, False)}, seating, noises)[0][games, seats]

    def as_member(self) -> Entrant:
        identity = msgspec.structs.replace(self.entrant.identity, play="sampled")
        agent = Policy(self.clone, False)
        return dataclasses.replace(
            self.entrant, identity=identity, agent=agent, networks=[self.clone]
        )

    def score(self, network: Network, games: int, seed: int, out: Path | None, say: Say) -> Tally:
        """The network's result against the real snake, in games that are kept in `out`."""
        settings = self._game.settings.for_matches(self._game.settings.turn_limit)
        ours = of_networks("sparring partner", Policy(network), [network])
        return play([ours, self.entrant], settings, games, out, say, seed=seed)


@contextlib.contextmanager
def partner_for(entrant: Entrant, game: Battlesnake, clone: Network) -> Iterator[Partner]:
    """`clone` is the network that the first refresh starts from."""
    with as_agent(entrant, game) as real:
        yield Partner(entrant, real, game, clone)
