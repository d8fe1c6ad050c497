"""The joint fit: the ratings that make all results together most likely, with intervals."""

from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
from scipy.linalg import cho_solve, lapack
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from snakeleague.errors import SnakeleagueError
from snakeleague.ratings.elo import ELO_PER_LOGIT, Z95, Floats, Ints, expected_score
from snakeleague.ratings.likelihood import likelihood
from snakeleague.ratings.results import Results
from snakeleague.ratings.tally import Tally, tally

DEFAULT_PRIOR = 1.0


@dataclass(frozen=True)
class Rating:
    """One player's strength in Elo, measured from the anchor or else from the group's mean."""

    name: str
    elo: float
    low: float  # the 95% interval
    high: float
    games: int
    group: int  # from 1; no chain of games links two groups, so their ratings do not compare


@dataclass(frozen=True)
class Ratings:
    """Everyone's rating, group by group and best first. `ratings[name]` looks one up."""

    players: tuple[Rating, ...]
    unrated: tuple[str, ...] = ()  # those who met nobody but themselves

    @property
    def groups(self) -> int:
        """How many groups there are that never met."""
        return max((player.group for player in self.players), default=0)

    def __getitem__(self, name: str) -> Rating:
        for player in self.players:
            if player.name == name:
                return player
        raise KeyError(name)

    def __contains__(self, name: object) -> bool:
        return any(player.name == name for player in self.players)


def fit(results: Results, *, anchor: str | None = None, prior: float = DEFAULT_PRIOR) -> Ratings:
    """Rate all players at once. The `anchor` is put at 0 Elo.

    `prior` is the number of virtual draws added per player, which keeps perfect scores finite.
    With 0 this is plain maximum likelihood.
    """
    return fit_tally(tally(results), anchor, prior)


def fit_tally(games: Tally, anchor: str | None, prior: float) -> Ratings:
    """`fit`, for results that are summed up already."""
    if not (prior == 0 or 1e-3 <= prior <= 1e6):
        raise SnakeleagueError(f"the prior must be 0, or from 0.001 to 1,000,000, not {prior}")
    rated = {name: i for i, name in enumerate(games.names) if games.played[i]}
    if anchor is not None and anchor not in rated:
        near = get_close_matches(anchor, rated, 1)
        hint = f"; did you mean {near[0]!r}?" if near else ""
        raise SnakeleagueError(f"the anchor {anchor!r} has no games against another player{hint}")
    unrated = tuple(sorted(set(games.names) - set(rated)))
    if not rated:
        return Ratings((), unrated)

    group = _groups(games, anchor)
    if prior == 0:
        _require_finite(games, group)
    solver = _Solver(games, group)
    solver.solve(prior)

    # Each player is measured against a weighted mean of the group: all alike, or the anchor alone.
    weight = 1 / np.bincount(group)[group]
    if anchor is not None:
        weight[group == 0] = 0
        weight[rated[anchor]] = 1
    elo = ELO_PER_LOGIT * (solver.strength - np.bincount(group, weight * solver.strength)[group])
    margin = Z95 * ELO_PER_LOGIT * solver.standard_errors(weight)
    players = [
        Rating(name, e, e - m, e + m, round(count), g + 1)
        for name, e, m, count, g in zip(
            games.names, *(x.tolist() for x in (elo, margin, games.played, group)), strict=True
        )
        if count
    ]
    players.sort(key=lambda player: (player.group, -round(player.elo, 6), player.name))
    return Ratings(tuple(players), unrated)


def _components(size: int, source: Ints, target: Ints, *, directed: bool) -> Ints:
    graph = coo_array((np.ones(len(source)), (source, target)), shape=(size, size))
    return connected_components(graph, directed, "strong")[1].astype(np.intp)


def _groups(games: Tally, anchor: str | None) -> Ints:
    """Number the groups that never met from 0: the anchor's first, and then by size."""
    label = _components(len(games.names), games.a, games.b, directed=False)
    members: list[list[str]] = [[] for _ in range(label.max() + 1)]
    for name, index in zip(games.names, label, strict=True):
        members[index].append(name)
    keys = [(anchor not in names, -len(names), min(names)) for names in members]
    return np.argsort(sorted(range(len(keys)), key=keys.__getitem__))[label]


def _require_finite(games: Tally, group: Ints) -> None:
    """Without a prior, ratings are finite only if no set of players is unbeaten by the rest."""
    wins, draws, losses = games.meetings
    scorer = np.concatenate([games.a[wins + draws > 0], games.b[losses + draws > 0]])
    victim = np.concatenate([games.b[wins + draws > 0], games.a[losses + draws > 0]])
    label = _components(len(group), scorer, victim, directed=True)
    across = label[scorer] != label[victim]
    if across.any():
        unbeaten = np.setdiff1d(label[scorer[across]], label[victim[across]])[0]
        names = sorted(games.names[i] for i in np.flatnonzero(label == unbeaten))
        shown = ", ".join(map(repr, names[:3])) + (" and others" if len(names) > 3 else "")
        raise SnakeleagueError(
            f"without a prior there are no finite ratings: {shown} won every game against the "
            "rest; use a prior above 0"
        )


class _Solver:
    """Newton's method on the log-likelihood, and what its curvature says about errors."""

    def __init__(self, games: Tally, group: Ints) -> None:
        self.games = games
        self.group = group
        self.strength: Floats = np.zeros(len(group))
        self._add_draws(np.zeros(len(games.a)))

    def solve(self, prior: float) -> None:
        """Find the strengths.

        The virtual draws go to the pairs that determine the ratings, as in Firth's correction.
        Spread evenly, they would also fall on hopeless pairings, such as a thousand snapshots
        against one weak anchor, and together pull the top of a long chain far down. Which pairs
        matter depends on the ratings, so a first pass has next to no prior.
        """
        if prior == 0:
            self._climb()
            return
        for share in (0.01, 1, 1):
            self._add_draws(share * prior * self._leverage())
            self._climb()

    def standard_errors(self, weight: Floats) -> Floats:
        """The error of each strength less its group's mean, weighted by `weight`."""
        response = self._inverse()  # of the strengths, to one more point for a player
        response -= (response @ weight)[:, None] * (self.group[:, None] == self.group)
        noise = self._laplacian(self.state.information - self._steadied_by_draws())
        variance: Floats = np.einsum("ij,ij->j", noise @ response, response)
        return np.sqrt(np.maximum(variance, 0))

    def _add_draws(self, virtual: Floats) -> None:
        wins, draws, losses = self.games.duels
        self.points = wins + (draws + virtual) / 2
        self.duels = wins + draws + losses + virtual
        self.state = likelihood(self.games, self.strength, self.points, self.duels)

    def _climb(self) -> None:
        for _ in range(500):
            step = cho_solve((self._factor(), False), self.state.gradient, check_finite=False)
            gain = float(step @ self.state.gradient)
            # Far from the top a full step can overshoot: limit it, and halve it until it helps.
            widest = float(np.abs(step[self.games.a] - step[self.games.b]).max())
            step *= 4 / max(4, widest)
            floor = self.state.value - 1e-12 * abs(self.state.value)
            while True:
                self.state = likelihood(self.games, self.strength + step, self.points, self.duels)
                if self.state.value >= floor or np.abs(step).max() < 1e-9:
                    break
                step /= 2
            self.strength = self.strength + step
            if widest < 1e-4 or gain < 1e-12:  # the error left is about the last step squared
                return
        raise SnakeleagueError("the ratings did not settle; try a larger prior")

    def _laplacian(self, by_pair: Floats) -> Floats:
        """The matrix whose quadratic form is the sum of by_pair * (x[a] - x[b])^2."""
        a, b, size = self.games.a, self.games.b, len(self.group)
        matrix = np.zeros((size, size))
        matrix[a, b] = matrix[b, a] = -by_pair
        np.fill_diagonal(matrix, -matrix.sum(axis=1))
        return matrix

    def _factor(self) -> Floats:
        """The Cholesky factor of the information matrix."""
        matrix = self._laplacian(self.state.information)
        # Games say nothing of a group's level, so hold its best-known player still.
        firmest = np.argsort(-matrix.diagonal())
        held = firmest[np.unique(self.group[firmest], return_index=True)[1]]
        matrix[held, held] += 1 + matrix[held, held]
        # A trace more on the diagonal keeps rounding from making the matrix singular.
        np.fill_diagonal(matrix, matrix.diagonal() * (1 + 1e-14) + 1e-14)
        factor, failed = lapack.dpotrf(matrix.T, overwrite_a=True)
        if failed:
            raise SnakeleagueError("the results are too lopsided to rate; try a larger prior")
        return np.asarray(factor)

    def _inverse(self) -> Floats:
        upper = np.asarray(lapack.dpotri(self._factor(), overwrite_c=True)[0])
        upper += np.triu(upper, 1).T
        return upper

    def _leverage(self) -> Floats:
        """How much each pair's difference rests on its own games: 1 for an only link.

        Over a group these sum to one less than the number of players.
        """
        inverse, a, b = self._inverse(), self.games.a, self.games.b
        variance = inverse.diagonal()[a] + inverse.diagonal()[b] - 2 * inverse[a, b]
        leverage: Floats = np.clip(self.state.information * variance, 1e-12, 1)
        return leverage

    def _steadied_by_draws(self) -> Floats:
        """The variance that draws take out of each pair's score.

        A score varies by p(1 - p) less a quarter of the draw rate. A pair with few games borrows
        that rate from all the others.
        """
        elo = ELO_PER_LOGIT * self.strength
        chance = expected_score(elo[self.games.a], elo[self.games.b])
        variance = self.games.duels.sum(axis=0) * chance * (1 - chance)
        saved = self.games.duels[1] / 4
        overall = saved.sum() / (variance.sum() + 1)
        steadied: Floats = variance * np.minimum((saved + 2 * overall) / (variance + 2), 0.99)
        return steadied
