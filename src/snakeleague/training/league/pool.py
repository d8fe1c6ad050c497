"""The opponents that the learner may meet, and who is seated against it."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from snakeleague.games import Game
from snakeleague.games.payoff import points_between
from snakeleague.model import Network
from snakeleague.players import Agent, Bot, Policy
from snakeleague.ratings import nash_mixture
from snakeleague.records.run import Kind, Member
from snakeleague.search.planner import planner_for
from snakeleague.training.league.matchmaking import PoolStats, probabilities
from snakeleague.training.league.settings import LeagueSettings
from snakeleague.training.learn.rollout import LEARNER, Episodes, Lineup


class Pool:
    """The members, with their networks in memory. The game's bots have the first numbers."""

    def __init__(self, game: Game, settings: LeagueSettings) -> None:
        self.game, self.settings = game, settings
        self.members = {
            number: Member(number, name, "bot", 0, active=False)
            for number, name in enumerate(game.bots)
        }
        self.networks: dict[int, Network] = {}
        self.own_bots: dict[int, Agent] = {}
        """The user's functions, which play as themselves. Their kind is `bot`."""

    @property
    def active(self) -> list[Member]:
        return [member for member in self.members.values() if member.active]

    @property
    def newest(self) -> Member:
        """The latest snapshot."""
        return [member for member in self.members.values() if member.kind == "snapshot"][-1]

    def agent(self, member: Member, *, greedy: bool | None = None) -> Agent:
        """By default it plays as in rated games: greedily, unless the game needs mixing."""
        if member.kind == "bot":
            return self.own_bots.get(member.number) or Bot(member.name)
        greedy = not self.game.needs_mixing if greedy is None else greedy
        planner = planner_for(self.game, member.effort) if member.effort else None
        return Policy(self.networks[member.number], greedy and not member.sample, planner=planner)

    def mixture(self, payoffs: NDArray[np.float64]) -> list[tuple[Member, float]]:
        """Weight the run's own networks: by Nash under that matchmaking, and else evenly."""
        active = self.active
        own = [i for i, member in enumerate(active) if member.kind in ("snapshot", "exploiter")]
        weights = np.full(len(own), 1 / len(own))
        if self.settings.matchmaking == "nash":
            weights = nash_mixture(payoffs[np.ix_(own, own)])
        return [(active[i], each) for i, each in zip(own, weights.tolist(), strict=True) if each]

    def add(self, name: str, kind: Kind, network: Network, snapshot: int) -> Member:
        member = Member(max(self.members) + 1, name, kind, snapshot)
        self.members[member.number], self.networks[member.number] = member, network
        return member

    def add_bot(self, name: str, source: str, agent: Agent) -> None:
        """Add a player of the user's that has no weights. A resumed run loads its source again."""
        member = Member(max(self.members) + 1, name, "bot", 0, clone_of=source)
        self.members[member.number], self.own_bots[member.number] = member, agent

    def lineup(self, payoffs: NDArray[np.float64]) -> Lineup:
        """Choose how new games are seated. `payoffs` is among the active members."""
        settings, active, now = self.settings, self.active, self.newest.snapshot
        age = np.array([now - m.snapshot if m.kind == "snapshot" else np.nan for m in active])
        scores = np.array([member.learner_score for member in active])
        stats = PoolStats(age, scores, payoffs)
        bounds = probabilities(settings.matchmaking, stats).cumsum()[:-1]
        numbers = np.array([member.number for member in active], np.int32)

        def deal(rng: np.random.Generator, games: int) -> NDArray[np.int32]:
            seats = self.game.seats
            draws, kind = rng.random((games, seats)), rng.random(games)
            kind = (kind - settings.anchor) / (1 - settings.anchor)
            seating = numbers[bounds.searchsorted(draws, "right")]
            against_bots = kind > 1 - settings.bots
            seating[against_bots] = draws[against_bots] * len(self.game.bots)
            seating[kind < settings.self_play] = LEARNER
            seating[kind < 0] = 0
            first = rng.integers(seats, size=games)
            for offset in range(max(min(settings.learner_seats, seats - 1), 1)):
                seating[np.arange(games), (first + offset) % seats] = LEARNER
            return seating

        greedy = settings.greedy_opponents
        return Lineup({n: self.agent(m, greedy=greedy) for n, m in self.members.items()}, deal)

    def note(self, episodes: Episodes) -> list[tuple[Member, int, float]]:
        """Count finished games, and return the learner's games and points against each member.

        The learner meets every other seat of a game, and the two share a point by their payoffs.
        If it has several seats, that is their mean.
        """
        mine = episodes.seating == LEARNER
        pairs = points_between(episodes.score, self.game.stake).clip(0, 1)
        won = np.mean(pairs, 1, where=mine[:, :, None])[~mine]
        numbers, index = np.unique(episodes.seating[~mine], return_inverse=True)
        sums = (x.tolist() for x in (numbers, np.bincount(index), np.bincount(index, won)))
        met = [(self.members[n], games, points) for n, games, points in zip(*sums, strict=True)]
        for member, games, points in met:
            member.games, member.points = member.games + games, member.points + points
        return met

    def fade(self) -> None:
        """Let older games count for less: the learner has changed since."""
        for member in self.members.values():
            member.games, member.points = member.games / 2, member.points / 2

    def evict(self, payoffs: NDArray[np.float64], keep: Collection[str]) -> None:
        """Bring the pool down to its size, sparing the newcomers and those named.

        To stay diverse it gives up the member whose results are most like another member's.
        """
        active = self.active
        distance = np.array([np.linalg.norm(payoffs - row, axis=1) for row in payoffs])
        np.fill_diagonal(distance, np.inf)
        trained = [i for i, m in enumerate(active) if m.kind in ("snapshot", "exploiter")]
        spared = {*keep, self.newest.name, active[-1].name}
        candidates = [i for i in trained if active[i].name not in spared]
        for _ in range(min(len(trained) - self.settings.pool_size, len(candidates))):
            # Of two that are alike, argmin takes the older.
            diverse = self.settings.eviction == "diverse"
            index = candidates.pop(int(distance[candidates].min(1).argmin()) if diverse else 0)
            active[index].active, distance[:, index] = False, np.inf

    def release(self, seated: Collection[int]) -> None:
        """Forget the evicted members that have finished their games."""
        for number in self.networks.keys() - seated:
            if not self.members[number].active:
                del self.members[number], self.networks[number]
