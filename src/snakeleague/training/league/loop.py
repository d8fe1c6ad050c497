"""The one training loop: seat, play, update; and now and then snapshot, rate and save."""

import dataclasses
import itertools
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from snakeleague.games import Game
from snakeleague.model import Network, save_network
from snakeleague.model.mixture import BEST_MIXTURE, save_mixture
from snakeleague.players import Agent, Entrant, Policy, play_matches, resolve_player
from snakeleague.players.resolver import Identity
from snakeleague.records.run import (
    BEST,
    FINAL,
    MIXTURE,
    Kind,
    MatchResult,
    Member,
    RunFolder,
    RunState,
    snapshot_name,
)
from snakeleague.training.league import advice, schedule
from snakeleague.training.league.exact import Exact
from snakeleague.training.league.exploit import best_response, check_exploitable
from snakeleague.training.league.meter import Meter, Progress
from snakeleague.training.league.pool import Pool
from snakeleague.training.league.rated import PICTURED, payoffs_of
from snakeleague.training.league.rater import Rater
from snakeleague.training.league.settings import Budget, LeagueSettings, Recipe
from snakeleague.training.league.verdict import FIRST
from snakeleague.training.learn.search_trainer import SearchTrainer
from snakeleague.training.learn.settings import Elapsed
from snakeleague.training.learn.trainer import Phase, Trainer
from snakeleague.workers import THREADS, Workers

_RECENT = 100
"""The ratings shown during a run are fitted to the pool and this many of the latest players."""
_QUIET = 10
"""A warning is repeated only after so many snapshots without its cause."""
_PLAY, _RATE, _EXPLOIT, _VERDICT, _RESET = range(5)


def _outside_name(number: int, entrant: Entrant) -> str:
    """One that is safe for a file."""
    label = Path(entrant.identity.name.removesuffix(entrant.options)).stem + entrant.options
    return f"outside-{number}-" + re.sub(r"[^\w-]", "_", label, flags=re.ASCII)[:40]


def _is_snapshot(name: str) -> bool:
    return name.startswith("snapshot-")


class League:
    """A run in progress. Call `begin` or `resume`, and then `train`."""

    def __init__(
        self,
        game: Game,
        recipe: Recipe,
        folder: RunFolder,
        state: RunState,
        network: Network,
        workers: Workers = THREADS,
    ) -> None:
        if recipe.league.exploiter_every:
            check_exploitable(game)
        self.game, self.recipe, self.folder, self.state = game, recipe, folder, state
        self.settings, self.workers = recipe.league, workers
        self.trainer = self._trainer(network)
        self.pool = Pool(game, recipe.league)
        self.rater = Rater(game, folder, state, workers)
        self._exact = Exact(game.game_tree) if game.game_tree else None
        self._pictured: dict[str, Agent] = {}
        self._met: dict[str, tuple[int, float]] = {}
        """The learner's games and points against each member since the last snapshot."""

    def _trainer(self, network: Network) -> Phase:
        learning = self.recipe.learn
        if self.state.searching:
            return SearchTrainer(self.game, network, learning, self.recipe.search, self.workers)
        if self.state.extended_at and not self.settings.reset:
            left = 1 - self.recipe.elapsed(*self.state.extended_at).fraction
            learning = learning.for_fine_tuning(left * self.recipe.length)
        return Trainer(self.game, network, learning, self.workers)

    def _on_schedule(self, elapsed: Elapsed) -> Elapsed:
        """The schedules span each phase, each extension of a run, and each best response."""
        if self.settings.reset:
            done = elapsed.iteration % (gap := schedule.fixed_gap(self.settings))
            return Elapsed(done, done / gap)
        if self.state.extended_at:
            began, end = self.recipe.elapsed(*self.state.extended_at), 1.0
        elif self.state.searching:
            began, end = Elapsed(0, 1 - self.recipe.search.share), 1.0
        else:
            began, end = Elapsed(0, 0.0), 1 - self.recipe.search.share
        spent = (elapsed.fraction - began.fraction) / (end - began.fraction)
        return Elapsed(elapsed.iteration - began.iteration, max(spent, 0.0))

    def _search_begins(self, elapsed: Elapsed) -> bool:
        return 1 - self.recipe.search.share <= elapsed.fraction < 1 and not self.state.searching

    def _rng(self, purpose: int) -> np.random.Generator:
        """Chance depends on the seed and the iteration alone, so a resumed run repeats it."""
        return np.random.default_rng([self.recipe.seed, self.state.iteration, purpose])

    def begin(self, members: Sequence[Entrant]) -> None:
        """Start a run, with the first network as its first snapshot."""
        self.folder.rewind(-1)
        self.rater.open()
        rng, numbers = self._rng(_RATE), itertools.count(1)
        for entrant in members:
            if (source := entrant.identity.source) in self.game.bots:
                self.pool.members[self.game.bots.index(source)].active = True
            elif not entrant.networks:
                name = _outside_name(next(numbers), entrant)
                self.pool.add_bot(name, source, entrant.agent_for(self.game))
        for entrant in members:
            if entrant.networks:
                name = _outside_name(next(numbers), entrant)
                network = entrant.network_for(self.game)
                self._admit(name, "outside", network, self.settings, rng, way=entrant.identity)
                self.rater.note_joining(name, "outside")
        self._snapshot(schedule.affordable(self.settings, 0), rng)
        self.state.start = self.state.best if self.recipe.init else ""
        self._commit()

    def resume(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        """Go on from the folder's last commit."""
        self.trainer.restore(arrays)
        self.pool.members = {member.number: member for member in self.state.members}
        for member in self.state.members:
            if member.kind != "bot":
                self.pool.networks[member.number] = self.folder.network(member.name)
            elif member.clone_of:
                entrant = resolve_player(member.clone_of, self.game)
                self.pool.own_bots[member.number] = entrant.agent_for(self.game)
        self.rater.open()
        self.folder.rewind(self.state.iteration)
        self._refit()
        self._mixture = self.pool.mixture(self._payoffs)
        self._publish()

    def train(self) -> Iterator[Progress]:
        """Spend what is left of the budget, reporting after each iteration."""
        state, meter = self.state, Meter(self.state.seconds)
        began = time.perf_counter() - state.seconds
        elapsed = last_snapshot = self.recipe.elapsed(state.iteration, state.seconds)
        training_games = 0
        while elapsed.fraction < 1:
            if self._search_begins(elapsed):
                state.searching = True
                self.trainer = self._trainer(self.trainer.network)
            if self.settings.reset and state.iteration and not self._on_schedule(elapsed).iteration:
                self._reset(self._rng(_RESET))
            lineup = self.pool.lineup(self._payoffs)
            iteration = self.trainer.iterate(lineup, self._on_schedule(elapsed), self._rng(_PLAY))
            for member, games, points in self.pool.note(iteration.episodes):
                before = self._met.get(member.name, (0, 0.0))
                self._met[member.name] = before[0] + games, before[1] + points
            training_games += len(iteration.episodes.turns)
            state.iteration, state.seconds = state.iteration + 1, time.perf_counter() - began
            self.folder.add_row("metrics", **meter.add(iteration, state.iteration, state.seconds))
            elapsed = self.recipe.elapsed(state.iteration, state.seconds)
            progress = meter.progress(elapsed)
            news = self._warn(advice.about_settings(self.settings)) if state.iteration == 1 else []

            last_of_phase = elapsed.fraction == 1 or self._search_begins(elapsed)
            if last_of_phase or schedule.snapshot_is_due(self.settings, last_snapshot, elapsed):
                news += self._review(progress)
                self._take_stock(training_games, last=elapsed.fraction == 1)
                last_snapshot, training_games = elapsed, 0
            yield dataclasses.replace(
                progress,
                rating=self.rater.ratings[self.pool.newest.name],
                scale=self.rater.scale,
                warnings=tuple(news),
                exploitability=state.exploitability,
            )
        save_network(self.trainer.network, self.folder.path / FINAL)

    def _reset(self, rng: np.random.Generator) -> None:
        """A learner that goes on for ever saturates, and can then answer no new opponent."""
        old, share = self.trainer.network, self.settings.reset
        new = Network.untrained(old.shape, old.encoding, old.game, rng)
        new = self.folder.network(FIRST) if self.recipe.init else new
        weights = {k: share * new.weights[k] + (1 - share) * w for k, w in old.weights.items()}
        self.trainer = self._trainer(dataclasses.replace(old, weights=weights))

    def _review(self, progress: Progress) -> list[str]:
        """Record whom the learner met since the last snapshot, and return the new warnings."""
        for name, (games, points) in self._met.items():
            self._add_row("opponents", name=name, games=games, points=points)
        self._met.clear()
        found = advice.warnings([*self.pool.members.values()], progress.outcomes, progress.entropy)
        if self.settings.reset:  # A best response is meant to be sure, and to forget.
            found = {kind: found[kind] for kind in ("too-strong", "draws") if kind in found}
        if self._exact:  # Its draws are part of good play.
            found.pop("draws", None)
        self.pool.fade()
        return self._warn(found)

    def _warn(self, found: Mapping[str, str]) -> list[str]:
        """Record and return those of these warnings that have not been given of late."""
        now = self.state.snapshots
        known = [kind for kind, then in self.state.warned.items() if now - then <= _QUIET]
        news = {kind: text for kind, text in found.items() if kind not in known}
        for kind, message in news.items():
            self._add_row("warnings", kind=kind, message=message)
        self.state.warned |= dict.fromkeys(found, now)
        return list(news.values())

    def _take_stock(self, training_games: int, last: bool) -> None:
        """Take a snapshot and rate it, train any exploiter that is due, and save the run."""
        state, began = self.state, time.perf_counter()
        settings = schedule.affordable(self.settings, training_games)
        if last:
            settings = schedule.for_the_last(self.settings, settings, fine_tuning=bool(state.start))
        self._snapshot(settings, self._rng(_RATE), last)
        if last and not self._exact:
            self._play_start(self._rng(_VERDICT))
        state.rating_seconds += time.perf_counter() - began
        every = self.settings.exploiter_every
        if every and (state.snapshots - 1) % every == 0 and not last:
            self._exploit(self._rng(_EXPLOIT))
        self._commit()

    def _snapshot(
        self, settings: LeagueSettings, rng: np.random.Generator, last: bool = False
    ) -> None:
        """The learner joins the pool as it is now, and may become the best."""
        state, network = self.state, self.trainer.network
        name = snapshot_name(state.iteration)
        keeper = state.best if settings.gate == "sprt" or not state.best else self.pool.newest.name
        passed = self._admit(
            name, "snapshot", network, settings, rng, None if self._exact else keeper
        )
        if not state.best:
            state.best = name
        elif self._exact:  # No games are needed: the better of two is the harder to exploit.
            state.best = min(state.best, name, key=self._exploitability)
        else:
            if last and settings.gate == "sprt":
                # The last has trained longest, and a rival that is only rated higher was more
                # likely lucky than better. But a start that was trained already must be outdone.
                lead = self.rater.ratings[name].elo - self.rater.ratings[state.best].elo
                passed = lead > 0 or not state.start
            state.best = name if passed else state.best
            # All the games together may show what the gate's alone did not.
            above = filter(_is_snapshot, self.rater.clearly_above(state.best))
            state.best = next(above, state.best)
        self.rater.note_joining(name, "snapshot")
        state.snapshots += 1

    def _exploitability(self, name: str) -> float:
        assert self._exact
        return self._exact.exploitability(
            Policy(self.folder.network(name), self.settings.greedy_opponents)
        )

    def _play_start(self, rng: np.random.Generator) -> None:
        """The verdict's games: the best against the start, or the last if that is still best."""
        state, start = self.state, self.state.start or FIRST
        ours = self.pool.newest.name if state.best == start else state.best
        # Fine-tuning gains little, so it takes more games to tell.
        games = self.settings.gate_games if state.start else self.settings.rating_games
        greedy = not self.game.needs_mixing
        agent, rival = (Policy(self.folder.network(name), greedy) for name in (ours, start))
        (match,) = play_matches(self.game, agent, [(rival, games)], rng, self.workers)
        self.folder.add_row("verdicts", **MatchResult(state.iteration, ours, start, match).row)
        low, high = match.interval
        state.best = ours if low > 0.5 else start if high < 0.5 else state.best

    def _exploit(self, rng: np.random.Generator) -> None:
        """A copy of the newest snapshot trains against the original, and then joins."""
        target = self._as_met(self.pool.newest)
        budget = Budget(iterations=self.settings.exploiter_iterations)
        learning = self.recipe.learn.for_exploiting(budget.length)
        trainer = Trainer(self.game, self.trainer.network, learning, self.workers)
        found = best_response(self.game, target, trainer, budget, self.settings.rating_games, rng)
        name = f"exploiter-{self.state.iteration:06d}"
        self._admit(name, "exploiter", found, self.settings, rng)
        self.rater.note_joining(name, "exploiter")

    def _admit(
        self,
        name: str,
        kind: Kind,
        network: Network,
        settings: LeagueSettings,
        rng: np.random.Generator,
        gatekeeper: str | None = None,
        way: Identity | None = None,
    ) -> bool:
        """Rate a network and make it a member. Say whether it got past any `gatekeeper`."""
        others = {member.name: self.pool.agent(member) for member in self.pool.active}
        member = self.pool.add(name, kind, network, self.state.snapshots)
        if way:
            member.sample, member.effort = way.play == "sampled", way.effort
            member.clone_of = "" if way.kind == "network" else way.source
        passed = self.rater.rate(name, self.pool.agent(member), others, settings, rng, gatekeeper)
        by_name = {each.name: each for each in self.pool.members.values()}
        for _, a, b, match in self.rater.results if kind == "snapshot" else ():
            if a == name and b in by_name:
                by_name[b].games += match.games
                by_name[b].points += match.games * min(max(match.score, 0), 1)
        self.folder.new_networks[name] = network
        self.state.recent = [*self.state.recent, name][-_RECENT:]
        self._refit()
        return passed

    def _add_row(self, table: str, **row: object) -> None:
        self.folder.add_row(table, iteration=self.state.iteration, **row)

    def _refit(self) -> None:
        names = [member.name for member in self.pool.active]
        self.rater.keep({*names, *self.state.recent, self.state.best})
        self._payoffs = payoffs_of(self.rater.results, names, self.rater.ratings)
        if self._exact:  # The user's functions are known only by their games.
            active = self.pool.active
            known = [i for i, each in enumerate(active) if each.number not in self.pool.own_bots]
            gains = self._exact.gains([self._as_met(active[i]) for i in known])
            self._payoffs[np.ix_(known, known)] = gains / (2 * self._exact.stake)

    def _as_met(self, member: Member) -> Agent:
        return self.pool.agent(member, greedy=self.settings.greedy_opponents)

    def _measure(self, exact: Exact) -> None:
        """The newest snapshot's exact gains against the latest ones, and the exploitabilities."""
        newest, greedy = self.pool.newest, self.settings.greedy_opponents
        held = {member.name: self._as_met(member) for member in self.pool.active}
        names = [name for name in self.state.recent if _is_snapshot(name)][-PICTURED:]
        known = self._pictured | held
        self._pictured = {n: known.get(n) or Policy(self.folder.network(n), greedy) for n in names}
        gains = exact.gains([*self._pictured.values()])[-1].tolist()
        for name, gain in zip(names[:-1], gains, strict=False):
            self._add_row("gains", a=newest.name, b=name, gain=gain)
        members, weights = zip(*self._mixture, strict=True)
        own = exact.exploitability(self._as_met(newest))
        mixed = exact.exploitability(*map(self._as_met, members), weights=weights)
        self._add_row("exploitability", newest=own, mixture=mixed)
        self.state.exploitability = own, mixed

    def _publish(self) -> None:
        save_network(self.folder.network(self.state.best), self.folder.path / BEST)
        files = {
            self.folder.checkpoint(member.name).relative_to(self.folder.path).as_posix(): weight
            for member, weight in self._mixture
        }
        for name in (MIXTURE, BEST_MIXTURE) if self.settings.reset else (MIXTURE,):
            save_mixture(self.folder.path / name, files, not self.settings.greedy_opponents)

    def _commit(self) -> None:
        self.pool.evict(self._payoffs, keep={self.state.best})
        self.pool.release(self.trainer.actors.seated())
        self._refit()
        self._mixture = self.pool.mixture(self._payoffs)
        if self._exact:
            self._measure(self._exact)
        self.state.members = list(self.pool.members.values())
        self.folder.commit(self.state, self.trainer.arrays())
        self._publish()
