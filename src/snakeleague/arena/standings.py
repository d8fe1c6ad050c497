"""Adding up a tournament's games: results, ratings, deaths and how the snakes answered."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any

import msgspec

from snakeleague.agents import Tally
from snakeleague.ratings import Sprt, elo_difference, fit, score_interval
from snakeleague.records.arena.comparisons import Comparison, Comparisons, evidence_among
from snakeleague.records.arena.games import Record, Seat
from snakeleague.records.arena.plan import Plan
from snakeleague.records.results.folders import ANCHOR

_KINDS_OF_FAULT = 20
"""Kept for each player. A snake may word every one of its errors differently."""


@dataclass
class _Account:
    """One player's totals. One with several seats in a game wins if any of them does."""

    games: int = 0
    outcomes: Counter[str] = field(default_factory=Counter)
    moves: int = 0
    places: Counter[int] = field(default_factory=Counter)
    deaths: Counter[str] = field(default_factory=Counter)
    timed_moves: int = 0
    total_ms: float = 0
    slowest_ms: float = 0
    timeouts: int = 0
    repeated: int = 0
    faulty_games: int = 0
    faults: Counter[str] = field(default_factory=Counter)

    @property
    def tally(self) -> Tally:
        return Tally(**self.outcomes)

    def add(self, seat: Seat) -> None:
        self.moves += len(seat.moves)
        self.deaths[seat.cause] += 1
        if seat.latency:
            self.timed_moves += len(seat.latency)
            self.total_ms += sum(seat.latency)
            self.slowest_ms = max(self.slowest_ms, *seat.latency)
        if seat.faults:
            self.timeouts += seat.timeouts
            self.repeated += sum(map(str.isupper, seat.moves))
            for fault, count in seat.faults.items():
                known = fault in self.faults or len(self.faults) < _KINDS_OF_FAULT
                self.faults[fault if known else "other faults"] += count

    def describe(self, places: int, weight: float) -> dict[str, Any]:
        tally, snakes = self.tally, self.deaths.total()
        counted = (weight * count for count in tally)
        low, high = score_interval(*counted) if tally.games else (None, None)
        latency = {"mean": self.total_ms / (self.timed_moves or 1), "max": self.slowest_ms}
        return {
            "games": self.games,
            **tally._asdict(),
            "score": tally.score if tally.games else None,
            "score_low": low,
            "score_high": high,
            "places": [self.places[place + 1] for place in range(places)],
            "mean_turns": self.moves / snakes if self.moves else None,
            "deaths": {cause: count for cause, count in sorted(self.deaths.items()) if cause},
            "moves": self.moves,
            "latency_ms": latency if self.timed_moves else None,
            "timeouts": self.timeouts,
            "errors": self.repeated - self.timeouts,
            "faulty_games": self.faulty_games,
            "faults": dict(self.faults.most_common()),
        }


class Standings:
    """Takes a plan's records in order."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._turn_limit = plan, plan.played.turn_limit
        self._names = [player.name for player in plan.players]
        self._accounts = [_Account() for _ in self._names]
        self.evidence = evidence_among(plan.players)
        self._comparisons = Comparisons(plan)
        self.games = self.down = self.turns = self.cut_short = 0

    @property
    def taken(self) -> int:
        return self.games + self.down

    def add(self, record: Record) -> None:
        if record.down:
            self.down += 1
        else:
            self._count(record)
        comparison = self._comparisons.add(record)
        if comparison and not any(each.down for each in comparison.records):
            self._rank(comparison)

    def _count(self, record: Record) -> None:
        seats = record.seats
        self.games += 1
        self.turns += record.turns
        if record.turns == self._turn_limit:
            self.cut_short += sum(not seat.cause for seat in seats) > (len(seats) > 1)
        for seat in seats:
            self._accounts[seat.player].add(seat)
        for player in {seat.player for seat in seats}:
            self._accounts[player].games += 1
        for player in {seat.player for seat in seats if seat.faults}:
            self._accounts[player].faulty_games += 1

    def _rank(self, comparison: Comparison) -> None:
        _, players, places = comparison
        names = [self._names[player] for player in players]
        self.evidence.add(names, places, *comparison.course(self._names))
        present, first = set(players), set()
        for player, place in zip(players, places, strict=True):
            self._accounts[player].places[place] += 1
            if place == 1:
                first.add(player)
        for player in present if len(present) > 1 else ():
            outcome = "losses" if player not in first else "draws" if len(first) > 1 else "wins"
            self._accounts[player].outcomes[outcome] += 1

    @property
    def leadoff(self) -> Tally:
        """The first player's wins, draws and losses."""
        return self._accounts[0].tally

    @property
    def counted_leadoff(self) -> tuple[float, float, float]:
        """The same, as so many games as differ."""
        weight, (wins, draws, losses) = self.evidence.weight(self._names[0]), self.leadoff
        return weight * wins, weight * draws, weight * losses

    def test(self, sprt: Sprt | None) -> dict[str, Any] | None:
        """The state of a test of the first player. It decides only after whole rounds."""
        if sprt is None:
            return None
        undecided = {"accepted": None, "cut_off": False} if self.taken % self._plan.round else {}
        return sprt.describe(*self.counted_leadoff) | undecided

    def describe(self) -> dict[str, Any]:
        """The standings as JSON values, with the players in the plan's order."""
        met = {a for a, b in zip(self._names, self._accounts, strict=True) if b.places}
        anchor = ANCHOR if ANCHOR in met and len(met) > 1 else None
        ratings = fit(self.evidence.results(), anchor=anchor) if len(met) > 1 else None
        places = self._plan.played.seats if self._plan.played.seats > 1 else len(self._names)
        players = []
        for identity, account in zip(self._plan.players, self._accounts, strict=True):
            rating = ratings[identity.name] if ratings and identity.name in ratings else None
            players.append(
                {"name": identity.name}
                | account.describe(places, self.evidence.weight(identity.name))
                | {key: getattr(rating, key, None) for key in ("elo", "low", "high")}
                | {key: getattr(identity, key) for key in ("kind", "source", "play")}
                | {"effort": msgspec.to_builtins(identity.effort)}
            )
        match = None
        if self._plan.head_to_head and any(self.leadoff):
            match = asdict(elo_difference(*self.counted_leadoff))
        return {
            "players": players,
            "games": self.games,
            "repeats": self.evidence.repeats,
            "down": self.down,
            "mean_turns": self.turns / self.games if self.games else None,
            "cut_short": self.cut_short,
            "anchor": anchor,
            "match": match,
        }
