"""Does a snapshot become the run's best?"""

import numpy as np

from snakeleague.games import Game
from snakeleague.league.settings import LeagueSettings
from snakeleague.play import Agent, Tally, play_matches
from snakeleague.ratings import Sprt

_ROUND = 256
"""Games between two looks at the SPRT."""


def challenge(
    game: Game, snapshot: Agent, rival: Agent, settings: LeagueSettings, rng: np.random.Generator
) -> tuple[bool, Tally]:
    """Whether the snapshot passes the gate, and the games that decided it."""
    if settings.gate == "threshold":
        (tally,) = play_matches(game, snapshot, [(rival, settings.gate_games)], rng)
        return tally.score > settings.gate_score, tally
    test, tally, verdict = Sprt(0, settings.gate_elo), Tally(), None
    while verdict is None and tally.games < settings.gate_games:
        games = min(_ROUND, settings.gate_games - tally.games)
        tally = tally.plus(*play_matches(game, snapshot, [(rival, games)], rng))
        verdict = test.decide(*tally)
    return bool(verdict), tally
