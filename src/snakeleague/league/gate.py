"""Does a snapshot become the run's best?"""

import numpy as np

from snakeleague.agents import Agent, Tally, play_matches
from snakeleague.agents.openings import Repeats
from snakeleague.games import Game
from snakeleague.league.settings import LeagueSettings
from snakeleague.ratings import Sprt
from snakeleague.workers import THREADS, Workers

_ROUND = 256
"""Games between two looks at the SPRT."""


def last_challenge(
    game: Game,
    snapshot: Agent,
    rival: Agent,
    games: int,
    rng: np.random.Generator,
    workers: Workers,
) -> tuple[bool, Tally]:
    """A run's last snapshot has no successor to wait for, so any lead will do."""
    (tally,) = play_matches(game, snapshot, [(rival, games)], rng, workers)
    return tally.score > 0.5, tally


def challenge(
    game: Game,
    snapshot: Agent,
    rival: Agent,
    settings: LeagueSettings,
    rng: np.random.Generator,
    workers: Workers = THREADS,
) -> tuple[bool, Tally]:
    """Whether the snapshot passes the gate, and the games that decided it."""
    if settings.gate == "threshold":
        (tally,) = play_matches(game, snapshot, [(rival, settings.gate_games)], rng, workers)
        return tally.score > settings.gate_score, tally
    test, tally, repeats = Sprt(0, settings.gate_elo), Tally(), Repeats()
    for before in range(0, settings.gate_games, _ROUND):
        games = min(_ROUND, settings.gate_games - before)
        tally = tally.plus(*play_matches(game, snapshot, [(rival, games)], rng, workers, repeats))
        if (passed := test.decide(*tally)) is not None:
            return passed, tally
        if 2 * tally.games <= before + games:
            # Mostly repeats: these are about all the games there are, and no mere sample of them.
            return test.llr(*tally) > 0, tally
    return False, tally
