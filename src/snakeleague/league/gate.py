"""Does a snapshot become the run's best?"""

import numpy as np

from snakeleague.agents import Agent, Tally, play_matches
from snakeleague.games import Game
from snakeleague.league.settings import LeagueSettings
from snakeleague.ratings import Sprt
from snakeleague.ratings.evidence import Evidence
from snakeleague.workers import THREADS, Workers

_ROUND = 256
"""Games between two looks at the SPRT."""


def challenge(
    game: Game,
    snapshot: Agent,
    rival: Agent,
    settings: LeagueSettings,
    rng: np.random.Generator,
    workers: Workers = THREADS,
    last: bool = False,
) -> tuple[bool, Tally]:
    """Whether the snapshot passes the gate, and the games that decided it.

    A run's `last` snapshot has no successor to wait for, so any lead will do in place of the SPRT.
    """
    if last or settings.gate == "threshold":
        (tally,) = play_matches(game, snapshot, [(rival, settings.gate_games)], rng, workers)
        return tally.score > (0.5 if settings.gate == "sprt" else settings.gate_score), tally
    test, evidence = Sprt(0, settings.gate_elo), Evidence()
    for before in range(0, settings.gate_games, _ROUND):
        games = min(_ROUND, settings.gate_games - before)
        (tally,) = play_matches(game, snapshot, [(rival, games)], rng, workers, evidence)
        if (passed := test.decide(*tally)) is not None:
            return passed, tally
        if 2 * tally.games <= before + games:
            # Mostly repeats: these are about all the games there are, and no mere sample of them.
            return test.llr(*tally) > 0, tally
    return False, tally
