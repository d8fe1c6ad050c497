"""Measures of four habits that no reward names. The manual defines each.

Choices are measured on one set of positions that every player is shown. Territory, the centre and
head-to-heads are measured in games against `heuristic`.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from snakeleague.battlesnake.encoders import FEATURES, features
from snakeleague.battlesnake.encoders.observer import ONE
from snakeleague.battlesnake.engine.batch import Simulator
from snakeleague.battlesnake.engine.settings import Rules, Settings
from snakeleague.battlesnake.engine.state import DX, DY, HEAD_TO_HEAD, ROW
from snakeleague.games import Indices, Moves
from snakeleague.jit.records import Array
from snakeleague.players import Agent, Bot, choose_moves, play_out
from snakeleague.players.playout import noise_from
from snakeleague.ratings.shares import Share
from snakeleague.views.report.probe import GAMES, probe_games

NEAR_FOOD = 5
"""Food that is further away tempts nobody."""
_FAR = 1000

Flags = NDArray[np.bool_]


def _seen(batch: Simulator, games: Indices, seats: Indices) -> tuple[Array, Moves]:
    view = batch.observe(FEATURES, games, seats)
    return view.features.reshape(-1).view(features.FEATURES), view.moves


def _distance(rules: Rules, dx: Array, dy: Array) -> Array:
    dx, dy = abs(dx), abs(dy)
    if rules.wrapped:
        dx, dy = np.minimum(dx, rules.width - dx), np.minimum(dy, rules.height - dy)
    return dx + dy


class Quiz:
    """Positions in which a snake's safe moves differ in some way that a habit would decide."""

    def __init__(self, batch: Simulator, origins: Indices) -> None:
        self._batch = batch
        self._slots = games, seats = batch.status.live.nonzero()
        self._origins = origins[games]
        seen, self._moves = _seen(batch, games, seats)
        self._safe = seen["safe"] > 0
        self._threatened: Flags = seen["meets"][:, :, 1:].max(2) > 0
        self._prey = (seen["meets"][:, :, 0] > 0) & ~self._threatened
        self._crowding = seen["crowding"]
        self._toward, self._lost = self._food(batch.rules, batch.states, games, seats)
        area = np.where(self._safe, seen["area"][:, :, 0], -1)
        by_food, elsewhere = (
            np.where(way, area, -1).max(1) for way in (self._toward, ~self._toward)
        )
        self._costs_space = elsewhere > by_food

    def _food(
        self, rules: Rules, positions: Array, games: Indices, seats: Indices
    ) -> tuple[Flags, Flags]:
        """The actions that approach the nearest food, and whether a rival would get it."""
        live, rows = self._batch.status.live[games], np.arange(len(games))
        y, x = np.divmod(positions["head"][games, : live.shape[1]].astype(np.intp), ROW)
        lengths = positions["length"][games, : live.shape[1]]
        my_x, my_y = x[rows, seats, None], y[rows, seats, None]
        cell_y, cell_x = np.mgrid[1 : rules.height + 1, 1 : rules.width + 1].reshape(2, -1)
        is_food = (positions["food"][games][:, cell_y] >> cell_x) & 1
        distances = np.where(is_food, _distance(rules, cell_x - my_x, cell_y - my_y), _FAR)
        nearest, mine = distances.argmin(1)[:, None], distances.min(1, keepdims=True)
        to_x, to_y = cell_x[nearest], cell_y[nearest]
        after = _distance(rules, to_x - my_x - DX[self._moves], to_y - my_y - DY[self._moves])
        theirs = _distance(rules, to_x - x, to_y - y)
        ahead = (theirs < mine) | ((theirs == mine) & (lengths >= lengths[rows, seats, None]))
        ahead[rows, seats] = False
        return (after < mine) & (mine <= NEAR_FOOD), (ahead & live).any(1)

    def put_to(self, agent: Agent) -> dict[str, Share]:
        seating = np.zeros(self._batch.status.live.shape, np.int32)
        noise = np.random.default_rng(0).random(seating.shape)
        played = choose_moves(self._batch, {0: agent}, seating, noise)[0][self._slots]
        chosen = self._moves == played[:, None]

        def picks(kind: Flags, where: Flags | bool = True) -> Share:
            """How often it takes such an action, where it has the choice."""
            asked = (self._safe & kind).any(1) & (self._safe & ~kind).any(1) & where
            hits = asked & (chosen & kind).any(1)
            return Share.of(*(np.bincount(self._origins, x.astype(float)) for x in (hits, asked)))

        empty, full = np.quantile(self._crowding, [1 / 3, 2 / 3])
        late, early = (
            picks(~self._toward, self._costs_space & ~self._lost & phase)
            for phase in (self._crowding > full, self._crowding <= empty)
        )
        return {
            "dodges": picks(~self._threatened),
            "strikes": picks(self._prey),
            "patience": picks(self._toward, ~self._lost).minus(picks(self._toward, self._lost)),
            "endgame": late.minus(early),
        }


def against_heuristic(settings: Settings, agents: Sequence[Agent]) -> list[dict[str, Share]]:
    """Measure each agent's habits in the first seat, with `heuristic` in all the others."""
    batch, seating = probe_games(settings, len(agents))
    rules, noise = settings.rules, noise_from(np.random.default_rng(0), seating)
    seating[:, 1:] = len(agents)
    lived, territory, central = np.zeros((3, len(seating)))
    courses = [seating[:, :1], batch.states["head"][:, : settings.seats].copy()]
    for moves in play_out(batch, dict(enumerate([*agents, Bot("heuristic")])), seating, noise):
        courses.append(moves)
        batch.status.over[:] |= ~batch.status.live[:, 0]
        batch.status.acting[batch.status.over] = False
        games = np.flatnonzero(batch.status.acting[:, 0])
        y, x = np.divmod(batch.states["head"][games, 0], ROW)
        lived[games] += 1
        territory[games] += _seen(batch, games, 0 * games)[0]["area"][:, :, 0].max(1) / (2 * ONE)
        central[games] += (abs(2 * x - 1 - rules.width) <= rules.width / 2) & (
            abs(2 * y - 1 - rules.height) <= rules.height / 2
        )
    met = batch.states["cause"][:, : settings.seats] == HEAD_TO_HEAD
    won = (met & (batch.states["killer"][:, : settings.seats] == 0))[:, 1:].sum(1)
    killers, died = batch.states["killer"], batch.states["died"]
    killer = np.arange(len(met)), killers[:, 0]
    tied = met[:, 0] & (killers[killer] == 0) & (died[killer] == died[:, 0])
    _, kinds, counts = np.unique(
        np.hstack(courses), axis=0, return_inverse=True, return_counts=True
    )
    copies = counts[kinds.ravel()]
    sums = {
        "territory": (territory, lived, copies),
        "centre": (central, lived, copies),
        "head_to_heads": (won - tied / 2, won + (met[:, 0] & ~tied), copies),
    }
    return [
        {name: Share.of(*(x[start : start + GAMES] for x in row)) for name, row in sums.items()}
        for start in range(0, len(seating), GAMES)
    ]
