"""A whole tournament: resume it, play it, keep it, and stop when its question is answered."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from snakeleague.arena.engine import playing
from snakeleague.arena.folder import keeping
from snakeleague.arena.plan import MAX_GAMES, OtherGame, Plan
from snakeleague.arena.players import Entrant, load_entrants
from snakeleague.arena.recorded import ArenaGame
from snakeleague.arena.standings import Standings
from snakeleague.battlesnake.settings import Settings
from snakeleague.errors import SnakeleagueError
from snakeleague.ratings import Sprt

DEFAULT_GAMES = 100
_STALE = 0.1
"""An SPRT with no cap gives up when only this share of its games differ."""


def plan_for(
    entrants: Sequence[Entrant], game: Settings | OtherGame, seed: int, gauntlet: bool, timeout: int
) -> Plan:
    players = tuple(entrant.identity for entrant in entrants)
    which: dict[str, Any] = (
        {"other": game} if isinstance(game, OtherGame) else {"game": game.resolved()}
    )
    return Plan(players=players, seed=seed, gauntlet=gauntlet, timeout=timeout, **which)


class Tournament:
    """`games` is for each line-up. Without it an SPRT runs until it decides."""

    def __init__(
        self, plan: Plan, entrants: Sequence[Entrant], games: int | None, sprt: Sprt | None
    ) -> None:
        if len(entrants) == 1 and plan.played.seats > 1:
            raise SnakeleagueError(
                "one player needs an opponent (it may be named twice), or --mode solo"
            )
        if sprt and not plan.head_to_head:
            raise SnakeleagueError(
                "--sprt tests the first of exactly two players against the second, with equal "
                "shares of the seats"
            )
        self._endless = games is None and sprt is not None
        if games is None:
            games = MAX_GAMES // plan.lineups if sprt else DEFAULT_GAMES
        self.plan, self.total, self.standings = plan, plan.total(games), Standings(plan)
        self._entrants, self._sprt = entrants, sprt

    def _is_settled(self) -> bool:
        """The test looks only after whole rounds, when each player has had each seat."""
        standings = self.standings
        if self._sprt is None or standings.taken % self.plan.round:
            return False
        counted = standings.counted_leadoff
        stale = standings.games >= DEFAULT_GAMES and sum(counted) <= _STALE * sum(standings.leadoff)
        return (self._endless and stale) or self._sprt.decide(*counted) is not None

    def run(
        self,
        out: Path | None,
        jobs: int | None,
        sequential: bool,
        on_game: Callable[[], None],
        resume: bool = False,
    ) -> None:
        """Play the games that `out` does not hold yet. `standings` is up to date throughout.

        Stored games of servers and functions are taken up only with `resume`.
        """
        with ExitStack() as stack:
            play = stack.enter_context(playing(self.plan, self._entrants, jobs, sequential))
            keep = out and stack.enter_context(keeping(out, self.plan, self.standings.add, resume))
            records = play(range(self.standings.taken + 1, self.total + 1))
            on_game()
            while not self._is_settled() and (record := next(records, None)):
                if keep:
                    keep(record)
                self.standings.add(record)
                on_game()

    def describe(self) -> dict[str, Any]:
        """The JSON document that docs/arena.md describes."""
        plan, sprt = self.plan, None
        if self._sprt:
            sprt = self._sprt.describe(*self.standings.counted_leadoff)
            if self.standings.taken % plan.round:
                sprt |= {"accepted": None, "cut_off": False}
        return self.standings.describe() | {
            "sprt": sprt,
            "game": plan.describe_game(),
            "seed": plan.seed,
            "gauntlet": plan.gauntlet,
            "timeout": plan.timeout,
        }


def play_games(
    players: Sequence[str],
    settings: Settings,
    games: int,
    *,
    seed: int = 0,
    gauntlet: bool = False,
    timeout: int = 500,
    jobs: int | None = None,
    sample: bool = False,
) -> Iterator[ArenaGame]:
    """Have PLAYERs play `games` for each line-up, in order. A lone player takes every seat."""
    entrants = load_entrants(players, sample=sample)
    plan = plan_for(entrants, settings, seed, gauntlet, timeout)
    numbers = range(1, plan.total(games) + 1)
    with playing(plan, entrants, jobs) as play:
        for record in play(numbers):
            yield ArenaGame(plan, record, f"game {record.number}")
