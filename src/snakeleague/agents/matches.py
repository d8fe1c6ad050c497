"""Two players against each other, in a game with any number of seats."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from snakeleague.agents.openings import Fingerprint, opened, opening_steps
from snakeleague.agents.playout import noise_from, play_out
from snakeleague.agents.protocol import Agent
from snakeleague.errors import SnakeleagueError
from snakeleague.games import Game
from snakeleague.ratings.evidence import Evidence
from snakeleague.workers import THREADS, Workers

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


def _scores(
    game: Game,
    agents: Sequence[Agent],
    seating: NDArray[np.int32],
    seeds: NDArray[np.uint64],
    steps: int | None,
) -> tuple[NDArray[np.float32], list[Fingerprint]]:
    """The final scores of some games and their fingerprints, for which a seed may do."""
    batch, opening = opened(game, seeds, steps)
    noise = noise_from(np.random.default_rng(seeds), seating)
    history = list(play_out(batch, dict(enumerate(agents)), seating, noise))
    if opening:
        return batch.status.score, opening.fingerprints(history)
    return batch.status.score, [Fingerprint(seed, seed) for seed in seeds.tolist()]


def play_matches(
    game: Game,
    player: Agent,
    opponents: Sequence[tuple[Agent, int]],
    rng: np.random.Generator,
    workers: Workers = THREADS,
    evidence: Evidence | None = None,
) -> list[Tally]:
    """The player's result against each (opponent, number of games).

    The two take alternate seats, and the one with the best-placed seat wins. Each seed is played
    twice with the seats swapped. In a game for one, both play it alone and compare scores.

    Repeats add nothing, so a tally may hold fewer games than were asked for. Calls that continue
    the same matches share `evidence`, and each gives the tallies of all their games so far.
    """
    counts = [count for _, count in opponents]
    rival = np.repeat(np.arange(1, len(opponents) + 1, dtype=np.int32), counts)
    number = np.arange(len(rival))
    mine = (number[:, None] + np.arange(max(game.seats, 2))) % 2 == 0
    sides = np.where(mine, np.int32(0), rival[:, None])
    seating, alone = sides.reshape(-1, game.seats), game.seats == 1
    new_seed = (number - rival.searchsorted(rival)) % 2 == 0
    pair = number.repeat(2) if alone else new_seed.cumsum() - 1
    seeds = rng.integers(2**64, size=len(seating), dtype=np.uint64)[pair]
    agents, steps = [player, *(agent for agent, _ in opponents)], opening_steps(game)
    parts = np.array_split(np.arange(len(seating)), -(-len(seating) // _BATCH))
    played = workers.map(
        lambda part: _scores(game, agents, seating[part], seeds[part], steps), parts
    )
    scores = np.concatenate([scores for scores, _ in played]).reshape(mine.shape)
    if np.isnan(scores).any():
        raise SnakeleagueError("a game ended with a score that is not a number")
    ahead = np.sign(np.where(mine, scores, -np.inf).max(1) - np.where(mine, -np.inf, scores).max(1))
    prints = np.array([each for _, some in played for each in some], np.uint64)
    prints = prints.reshape(len(rival), -1, 2)
    if alone:  # who goes first means nothing
        prints, sides = prints[number[:, None], sides.argsort(1)], np.sort(sides)
    evidence = evidence or Evidence()
    games = zip(sides.tolist(), ahead.tolist(), prints.swapaxes(1, 2).tolist(), strict=True)
    for seats, lead, (start, course) in games:
        places = [lead if seat else 0 for seat in seats]  # the opponent's, relative to the player's
        evidence.add(list(map(str, seats)), places, (*seats, *course), str(start))
    counted = Counter(max(zip(*outcome, strict=True)) for outcome in evidence.counted())
    return [
        Tally(*(counted[str(seat), lead] for lead in (1, 0, -1))) for seat in range(1, len(agents))
    ]
