"""A whole tournament: resume it, play it, keep it, and stop when its question is answered."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, get_args

import msgspec

from snakeleague.arena.engine import playing
from snakeleague.arena.standings import Standings
from snakeleague.battlesnake.api.replies import TIMEOUT
from snakeleague.battlesnake.engine.settings import Settings
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.players import home_game, trained_games
from snakeleague.errors import SnakeleagueError, check_range
from snakeleague.games import load_game
from snakeleague.players import Entrant, resolve_players
from snakeleague.players.openings import opening_steps
from snakeleague.players.resolver import Source
from snakeleague.ratings import Sprt
from snakeleague.ratings.scores import Match
from snakeleague.records.arena.folder import Requested, keeping, note_request
from snakeleague.records.arena.plan import MAX_GAMES, OtherGame, Plan
from snakeleague.records.arena.replay import ArenaGame
from snakeleague.records.arena.weighing import By
from snakeleague.system.text import plural
from snakeleague.workers import THREADS, Workers

DEFAULT_GAMES = 100


def game_for(
    entrants: Sequence[Entrant], factory: str | None, mode: str | None, rules: Mapping[str, Any]
) -> Settings | OtherGame:
    """Return another game, a mode, or else the first checkpoint's game, with further `rules`.

    Without a checkpoint it is the standard game, with no more snakes than players.
    """
    if factory:
        if rules or mode:
            raise SnakeleagueError("--mode and the other rules are Battlesnake's, not for --game")
        game = load_game(factory)
        check_range("the number of seats in an arena's game", game.seats, 2, 1000)
        return OtherGame(factory, game.seats, opening=opening_steps(game) or 0, stake=game.stake)
    if mode is not None:
        return Settings(mode=mode, **rules)
    home = home_game(*entrants).for_matches(Settings().turn_limit)
    usual = home.seats if trained_games(entrants) else min(home.seats, max(len(entrants), 2))
    seats, mode = rules.get("snakes", usual), home.mode
    if mode in ("standard", "duel"):
        mode = "duel" if seats == 2 else "standard"
    chosen: dict[str, Any] = {"mode": mode, "snakes": seats, **rules}
    return Settings(**msgspec.structs.asdict(home) | chosen)


def plan_for(
    entrants: Sequence[Entrant], game: Settings | OtherGame, seed: int, gauntlet: bool, timeout: int
) -> Plan:
    players = tuple(entrant.identity for entrant in entrants)
    other, ours = (game, Settings()) if isinstance(game, OtherGame) else (None, game.resolved())
    return Plan(
        players=players, game=ours, other=other, seed=seed, gauntlet=gauntlet, timeout=timeout
    )


class Tournament:
    """`games` is for each line-up. Without it an SPRT runs until it decides."""

    def __init__(
        self,
        plan: Plan,
        entrants: Sequence[Entrant],
        games: int | None,
        sprt: Sprt | None,
        by: By = "payoff",
    ) -> None:
        if len(entrants) == 1 and plan.played.seats > 1:
            raise SnakeleagueError(
                "one player needs an opponent (it may be named twice), or --mode solo"
            )
        if by not in get_args(By):
            raise SnakeleagueError(f"players are compared by payoff or by wins, not by {by!r}")
        endless = games is None and sprt is not None
        if games is None:
            games = MAX_GAMES // plan.lineups if sprt else DEFAULT_GAMES
        self.plan, self.total, self._entrants = plan, plan.total(games), entrants
        self._request = Requested(None if endless else self.total, sprt, by)
        self.standings = Standings(plan, self._request)
        if sprt and not self.standings.is_match:
            raise SnakeleagueError(
                "--sprt tests the first of exactly two players against the second"
                + ", and by wins they need equal shares of the seats" * (by == "wins")
            )

    def run(
        self,
        out: Path | None,
        jobs: int | None,
        sequential: bool,
        on_game: Callable[[], None],
        resume: bool,
        workers: Workers,
    ) -> None:
        """Play the games that `out` does not hold yet. `standings` is up to date throughout.

        Stored games of servers and functions are taken up only with `resume`.
        """
        with ExitStack() as stack:
            numbered = stack.enter_context(
                playing(self.plan, self._entrants, jobs, sequential, workers)
            )
            keep = out and stack.enter_context(keeping(out, self.plan, self.standings.add, resume))
            if out:
                note_request(out, self._request)
            records = numbered(range(self.standings.taken + 1, self.total + 1))
            on_game()
            while not self.standings.is_settled and (record := next(records, None)):
                if keep:
                    keep(record)
                self.standings.add(record)
                on_game()

    def describe(self) -> dict[str, Any]:
        """Return the JSON document that docs/arena.md describes."""
        plan = self.plan
        return self.standings.describe() | {
            "seed": plan.seed,
            "gauntlet": plan.gauntlet,
            "timeout": plan.timeout,
        }


def play_match(
    entrants: Sequence[Entrant],
    settings: Settings,
    games: int,
    out: Path | None,
    say: Callable[[str], None],
    *,
    seed: int = 0,
    gauntlet: bool = False,
    resume: bool = False,
) -> Match:
    """Return the first player's result in about so many games, which are kept in `out`."""
    plan = plan_for(entrants, settings, seed, gauntlet, TIMEOUT)
    tournament = Tournament(plan, entrants, -(-games // plan.lineups), None)

    def on_game() -> None:
        say(f"played {tournament.standings.games:,} of {plural(tournament.total, 'game')}")

    tournament.run(out, None, False, on_game, resume, THREADS)
    return tournament.standings.leadoff


def play_games(
    players: Sequence[Source], settings: Settings, games: int, *, seed: int = 0, timeout: int = 500
) -> Iterator[ArenaGame]:
    """Have them play `games` for each line-up, in order. A lone player takes every seat."""
    entrants = resolve_players(players, Battlesnake())
    plan = plan_for(entrants, settings, seed, False, timeout)
    with playing(plan, entrants) as records:
        for record in records(range(1, plan.total(games) + 1)):
            yield ArenaGame(plan, record, f"game {record.number}")
