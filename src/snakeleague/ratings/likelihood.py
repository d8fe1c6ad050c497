"""How likely the results are, given everyone's strength in log-odds.

Two-player games follow Bradley-Terry, a draw being half a win and half a loss. Larger games
follow Plackett-Luce: the winner is picked from all seats in proportion to exp(strength), the
runner-up from the rest, and so on. With two seats that is the same model.
"""

from dataclasses import dataclass

import numpy as np

from snakeleague.ratings.elo import Floats
from snakeleague.ratings.tally import Counts, RankingGroup

_PAIRS_AT_ONCE = 8192  # few enough to stay in the processor's cache


@dataclass(frozen=True)
class Likelihood:
    """The log-likelihood at some strengths, with its first and second derivatives."""

    value: float
    gradient: Floats  # (players,)
    information: Floats  # (pairs,) how firmly the games hold each pair's difference


def likelihood(tally: Counts, strength: Floats, points: Floats, games: Floats) -> Likelihood:
    """Evaluate the larger games, and duels in which each pair's `a` took `points` of `games`."""
    size = len(strength)
    value, residual, information = 0.0, np.empty(len(games)), np.empty(len(games))
    for start in range(0, len(games), _PAIRS_AT_ONCE):
        some = slice(start, start + _PAIRS_AT_ONCE)
        lead = strength[tally.a[some]] - strength[tally.b[some]]
        part, residual[some], information[some] = _bradley_terry(lead, points[some], games[some])
        value += part
    gradient = np.bincount(tally.a, residual, size) - np.bincount(tally.b, residual, size)

    if tally.batches:
        rivalry = np.zeros(size * size)
        for batch in tally.batches:
            part, by_seat, by_seat_pair = _plackett_luce(batch, strength)
            value += part
            gradient += np.bincount(batch.players.ravel(), by_seat.ravel(), size)
            cells = batch.players[:, :, None] * size + batch.players[:, None, :]
            np.add.at(rivalry, cells.ravel(), by_seat_pair.ravel())
        information += rivalry[tally.a * size + tally.b]
    return Likelihood(value, gradient.astype(float), information)


def _bradley_terry(lead: Floats, points: Floats, games: Floats) -> tuple[float, Floats, Floats]:
    """The log-likelihood, and by pair its gradient in `lead` and the information."""
    # The underdog's odds never overflow, and keep their precision however large the lead.
    gap = np.abs(lead)
    odds = np.exp(-gap)
    upset = odds / (1 + odds)
    expected = games * upset
    side = np.copysign(1, -lead)  # 1 where `a` is the underdog, and -1 where `b` is
    underdog_points = side * points + (side < 0) * games
    value = -float(underdog_points @ gap + games @ np.log1p(odds))
    return value, side * (underdog_points - expected), expected * (1 - upset)


def _plackett_luce(batch: RankingGroup, strength: Floats) -> tuple[float, Floats, Floats]:
    """The log-likelihood, its gradient by seat, and the information by pair of seats.

    Ties follow Efron: m tied seats share m picks, and each pick takes away 1/m of each of them.
    """
    mine, theirs = batch.places[:, :, None], batch.places[:, None, :]
    tied, not_worse = (theirs == mine).sum(axis=2), (theirs <= mine).sum(axis=2)
    picks = np.arange(batch.places.shape[1])[:, None]
    present = np.clip((not_worse[:, None] - picks) / tied[:, None], 0, 1)  # (games, picks, seats)
    picked = 1 - present[:, -1]  # the last seat left is not a choice
    seats = strength[batch.players]
    seats = np.maximum(seats - seats.max(axis=1, keepdims=True), -600)
    weight = present[:, :-1] * np.exp(seats)[:, None]
    total = weight.sum(axis=2)
    probability = weight / total[:, :, None]

    value = batch.counts @ ((picked * seats).sum(axis=1) - np.log(total).sum(axis=1))
    gradient = batch.counts[:, None] * (picked - probability.sum(axis=1))
    information = batch.counts[:, None, None] * (probability.transpose(0, 2, 1) @ probability)
    return float(value), gradient, information
