"""Playing a run's rated games, and keeping its ratings up to date."""

from collections.abc import Collection, Mapping

import numpy as np

from snakeleague.games import Game
from snakeleague.players import Agent, Bot, Policy, play_matches
from snakeleague.players.playout import warm_up
from snakeleague.ratings import Ratings
from snakeleague.ratings.scores import Match
from snakeleague.records.run import Kind, MatchResult, RunFolder, RunState
from snakeleague.training.league.gate import challenge
from snakeleague.training.league.rated import Scale
from snakeleague.training.league.rivals import choose_rivals
from snakeleague.training.league.settings import LeagueSettings
from snakeleague.workers import Workers

_SURPRISE, _TRIES = 150, 3
"""A newcomer is taken to be like the one before. If it turns out to be this many Elo away, its
rivals were ill chosen, and it plays again."""


class Rater:
    """It holds the results among the players that still matter, and their `ratings`."""

    def __init__(self, game: Game, folder: RunFolder, state: RunState, workers: Workers) -> None:
        self._game, self._folder, self._state, self._workers = game, folder, state, workers
        anchor, levels = game.bots[0], game.levels
        self.scale = Scale(anchor, {each.name: each.elo for each in levels}, game.stake)
        self.fixed: dict[str, Agent] = {anchor: Bot(anchor)}
        """The players whose Elo is known beforehand. The anchor stands for the level at 0."""
        self.fixed |= {each.name: each.agent for each in levels if each.agent and each.elo}
        self.results: list[MatchResult] = []
        self.ratings = Ratings(())
        self._on_joining: dict[str, float] = {}
        """Each player's Elo when it joined."""
        self._retired: dict[str, float] = {}
        """The same, of those that are no longer rated but whom the others have met."""

    def open(self) -> None:
        """Take up what the folder holds, and note the scale there."""
        if self.scale.levels:  # They compile now, and not on the run's time.
            warm_up(self._game, dict(enumerate(self.fixed.values())))
        self.results = self._folder.results(self._state.iteration)
        players = self._folder.table("players", self._state.iteration)
        self._on_joining = dict(zip(players["name"], players["elo"], strict=True))
        self._state.stake = self.scale.stake
        if stored := self._folder.levels():
            self.scale = self.scale._replace(levels=stored)
            return
        for name, elo in self.scale.levels.items():
            self._folder.add_row("levels", iteration=self._state.iteration, name=name, elo=elo)

    def _add(self, name: str, rival: str, match: Match) -> None:
        self.results.append(result := MatchResult(self._state.iteration, name, rival, match))
        self._folder.add_row("results", **result.row)

    def note_joining(self, name: str, kind: Kind) -> None:
        rating, state = self.ratings[name], self._state
        self._on_joining[name] = rating.elo
        row = {"name": name, "kind": kind, "promoted": name == state.best}
        row |= {"elo": rating.elo, "low": rating.low, "high": rating.high}
        self._folder.add_row("players", iteration=state.iteration, **row)

    def _fit(self, origin: str | None = None) -> Ratings:
        return self.scale.fit(self.results, origin, self._retired)

    def keep(self, names: Collection[str]) -> None:
        """Rate only these from now on, so that a fit stays quick in a long run."""
        self.results = [row for row in self.results if row.a in names]
        gone = {row.b for row in self.results}.difference(names, self.fixed)
        self._retired = {name: self._on_joining[name] for name in gone}
        self.ratings = self._fit()

    def rate(
        self,
        name: str,
        agent: Agent,
        pool: Mapping[str, Agent],
        settings: LeagueSettings,
        rng: np.random.Generator,
        gatekeeper: str | None = None,
    ) -> bool:
        """Have a newcomer play those nearest to it. Say whether it got past any `gatekeeper`."""
        game, agents, passed = self._game, {**pool, **self.fixed}, False
        fixed = {each: self.scale.levels.get(each, 0.0) for each in self.fixed}
        guess = next(reversed(self._on_joining.values()), 0.0)
        for _ in range(_TRIES):
            elos = {player.name: player.elo for player in self.ratings.players}
            members = {each: elos.get(each, 0.0) for each in pool if each not in fixed}
            counts = choose_rivals(guess, fixed, members, settings.rating_games, rng)
            rivals = [(agents[rival], games) for rival, games in counts.items()]
            if gatekeeper:
                keeper = Policy(self._folder.network(gatekeeper), not game.needs_mixing)
                passed, matches = challenge(
                    game, agent, keeper, settings, rng, self._workers, rivals
                )
                self._add(name, gatekeeper, matches.pop(0))
            else:
                matches = play_matches(game, agent, rivals, rng, self._workers)
            for rival, match in zip(counts, matches, strict=True):
                self._add(name, rival, match)
            self.ratings, gatekeeper = self._fit(), None
            if abs(self.ratings[name].elo - guess) < _SURPRISE:
                break
            guess = self.ratings[name].elo
        return passed

    def clearly_above(self, name: str) -> list[str]:
        """List the players whose lead over this one is beyond its 95% interval, best first."""
        leads = self._fit(name).players
        return [
            player.name for player in leads if player.low > 0 and player.name not in self._retired
        ]
