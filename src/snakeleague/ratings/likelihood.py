"""How likely the results are, given everyone's strength in log-odds.

Two-player games follow Bradley-Terry, a draw being half a win and half a loss. Larger games
follow Plackett-Luce: the winner is picked from all seats in proportion to exp(strength), the
runner-up from the rest, and so on. With two seats that is the same model.
"""

from dataclasses import dataclass

import numpy as np

from snakeleague.ratings.elo import Floats
from snakeleague.ratings.tally import Batch, Tally


@dataclass(frozen=True)
class Likelihood:
    """The log-likelihood at some strengths, with its first and second derivatives."""

    value: float
    gradient: Floats  # (players,)
    information: Floats  # (pairs,) how firmly the games hold each pair's difference


def likelihood(tally: Tally, strength: Floats, points: Floats, games: Floats) -> Likelihood:
    """Evaluate the larger games, and duels in which each pair's `a` took `points` of `games`."""
    size = len(strength)
    lead = strength[tally.a] - strength[tally.b]
    # The underdog's odds never overflow, and keep their precision however large the lead.
    odds = np.exp(-np.abs(lead))
    upset = odds / (1 + odds)
    underdog_points = np.where(lead < 0, points, games - points)
    value = -float(underdog_points @ np.abs(lead) + games @ np.log1p(odds))
    surprise = np.where(lead < 0, 1.0, -1.0) * (underdog_points - games * upset)
    gradient = np.bincount(tally.a, surprise, size) - np.bincount(tally.b, surprise, size)
    information = games * upset * (1 - upset)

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


def _plackett_luce(batch: Batch, strength: Floats) -> tuple[float, Floats, Floats]:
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
    chance = weight / total[:, :, None]

    value = batch.counts @ ((picked * seats).sum(axis=1) - np.log(total).sum(axis=1))
    gradient = batch.counts[:, None] * (picked - chance.sum(axis=1))
    information = batch.counts[:, None, None] * (chance.transpose(0, 2, 1) @ chance)
    return float(value), gradient, information
