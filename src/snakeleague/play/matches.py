"""Two players against each other, in a game with any number of seats."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from snakeleague.games import Game
from snakeleague.parallel import spread
from snakeleague.play.agents import Agent, choose_moves

_BATCH = 128
"""Games that one thread plays together. It is fixed, so results do not depend on the cores."""


class Tally(NamedTuple):
    """Games won, drawn and lost."""

    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def games(self) -> int:
        return sum(self)

    @property
    def score(self) -> float:
        """The share of points, a draw being half."""
        return (self.wins + self.draws / 2) / self.games

    def plus(self, other: "Tally") -> "Tally":
        return Tally(*(a + b for a, b in zip(self, other, strict=True)))


def _play_out(
    game: Game, agents: Sequence[Agent], seating: NDArray[np.int32], seeds: NDArray[np.uint64]
) -> NDArray[np.float32]:
    """The final scores of some games."""
    batch, rng = game.batch(len(seating)), np.random.default_rng(seeds)
    batch.reset(np.arange(len(seating)), seeds)
    numbered = dict(enumerate(agents))
    while not batch.status.over.all():
        batch.step(choose_moves(batch, numbered, seating, rng.random(seating.shape))[0])
    return batch.status.score


def play_matches(
    game: Game, player: Agent, opponents: Sequence[tuple[Agent, int]], rng: np.random.Generator
) -> list[Tally]:
    """The player's result against each (opponent, number of games).

    The two take alternate seats, and the one with the best-placed seat wins. Each seed is played
    twice with the seats swapped. In a game for one, both play it alone and compare scores.
    """
    counts = [count for _, count in opponents]
    rival = np.repeat(np.arange(1, len(opponents) + 1, dtype=np.int32), counts)
    number = np.arange(len(rival))
    mine = (number[:, None] + np.arange(max(game.seats, 2))) % 2 == 0
    seating = np.where(mine, np.int32(0), rival[:, None]).reshape(-1, game.seats)
    seeds = rng.integers(2**64, size=len(seating), dtype=np.uint64)[np.arange(len(seating)) // 2]
    agents = [player, *(agent for agent, _ in opponents)]
    parts = np.array_split(np.arange(len(seating)), -(-len(seating) // _BATCH))
    played = spread(lambda part: _play_out(game, agents, seating[part], seeds[part]), parts)
    scores = np.concatenate(played).reshape(mine.shape)
    ahead = np.sign(np.where(mine, scores, -np.inf).max(1) - np.where(mine, -np.inf, scores).max(1))
    return [
        Tally(*(int(np.sum(ahead[rival == index + 1] == sign)) for sign in (1, 0, -1)))
        for index in range(len(opponents))
    ]
