"""Measuring a sweep's runs, in games against each other and against fixed players."""

import hashlib
import itertools
import time
from collections.abc import Callable, Mapping
from pathlib import Path

import msgspec
import numpy as np

from snakeleague.battlesnake.engine.settings import Settings
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.games.payoff import mean_return
from snakeleague.players import Entrant, play_matches, resolve_player, resolve_players
from snakeleague.ratings import Results, fit
from snakeleague.ratings.scores import Match
from snakeleague.records.matches import StoredMatch
from snakeleague.records.run import RunFolder
from snakeleague.records.sweep import Finished, SweepRecord, write_sweep
from snakeleague.system.text import plural
from snakeleague.training.league.exact import Exact
from snakeleague.training.recipes.config import Config
from snakeleague.training.recipes.sweep.plan import Run, SweepPlan
from snakeleague.training.recipes.sweep.summary import Json, Measure, summary
from snakeleague.training.recipes.sweep.training import exploiter_key

_EARLIER = 8
"""How many of a run's own snapshots it meets."""
_CLEARLY = 2.5
"""Standard errors by which a run must lose to one of those, to be said to circle."""
_SECONDS_PER_SAVE = 10


class Judge:
    """All games are of the first variant's rules. No match is played twice in one folder."""

    def __init__(
        self, out: Path, plan: SweepPlan, first: Config, tell: Callable[[str], None]
    ) -> None:
        self._out, self._plan, self._tell, self._saved = out, plan, tell, time.monotonic()
        if isinstance(first.game, str):
            self._game, self._caption = first.playable(), first.game
        else:
            self._game = Battlesnake(first.game.for_matches(Settings().turn_limit))
            self._caption = first.game.caption
        self._word = "return" if self._game.stake else "score"
        self._rivals = resolve_players(plan.against or self._game.bots[:1], self._game)
        for rival in self._rivals:
            rival.agent_for(self._game)

    def _match(self, record: SweepRecord, one: Entrant, other: Entrant, games: int) -> Match:
        sides = [
            (who.sha256 or who.source, who.play, who.effort)
            for who in (one.identity, other.identity)
        ]
        terms = msgspec.json.encode([self._game.describe(), sides, games])
        key = hashlib.sha256(terms).hexdigest()[:16]
        if key not in record.matches or record.matches[key].score is None:
            ours, theirs = one.agent_for(self._game), other.agent_for(self._game)
            rng = np.random.default_rng(int(key, 16))
            (match,) = play_matches(self._game, ours, [(theirs, games)], rng)
            record.matches[key] = StoredMatch(*match)
            if time.monotonic() > self._saved + _SECONDS_PER_SAVE:
                write_sweep(self._out, record)
                self._tell(f"Matches so far: {len(record.matches):,}")
                self._saved = time.monotonic()
        return record.matches[key].match

    def _paid(self, name: str, score: float, lower: bool = False) -> dict[Measure, float]:
        """A score as a measure. In a game of stakes, it is the mean return that it stands for."""
        stake = self._game.stake
        measure = Measure(name, "amount" if stake else "score", "lower" if lower else "higher")
        return {measure: mean_return(score, stake) if stake else score}

    def _deciding(
        self, record: SweepRecord, players: Mapping[Run, Entrant]
    ) -> tuple[Measure, dict[Run, float]]:
        """What the verdict goes by: exact exploitability where it can be had, or a round robin."""
        game = self._game
        if game.game_tree and not any(p.identity.effort for p in players.values()):
            exact, measure = Exact(game.game_tree), Measure("exploitability", "amount", "lower")
            return measure, {
                run: exact.exploitability(p.agent_for(game)) for run, p in players.items()
            }
        results, scores = Results(), {run: list[float]() for run in players}
        for a, b in itertools.combinations(sorted(players), 2):
            match = self._match(record, players[a], players[b], self._plan.games)
            results.add_pair(a.name, b.name, *match.duels)
            scores[a].append(match.score)
            scores[b].append(1 - match.score)
        if stake := game.stake:
            returns = {run: mean_return(float(np.mean(own)), stake) for run, own in scores.items()}
            return Measure("mean return", "amount", among_runs=True), returns
        ratings = fit(results)
        return Measure("Elo", "elo", among_runs=True), {
            run: ratings[run.name].elo for run in players
        }

    def _worst_against_past(self, record: SweepRecord, run: Run, player: Entrant) -> Match:
        earlier = sorted(run.folder(self._out).glob("checkpoints/snapshot-*.safetensors"))[:-1]
        spread = np.unique(np.linspace(0, len(earlier) - 1, _EARLIER).round().astype(int))
        options = ",sample" if player.identity.play == "sampled" else player.options
        past = (resolve_player(f"{earlier[i]}{options}", self._game) for i in spread)
        matches = (self._match(record, player, each, 3 * self._plan.games) for each in past)
        return min(matches, key=lambda match: match.score)

    def _measures(
        self, record: SweepRecord, run: Run, player: Entrant, file: str, past: Match
    ) -> dict[Measure, float]:
        plan, found = self._plan, dict[Measure, float]()
        for rival in self._rivals:
            match = self._match(record, player, rival, 10 * plan.games)
            found |= self._paid(f"{self._word} against {rival.identity.name}", match.score)
        found |= self._paid(f"worst {self._word} against its past", past.score)
        if plan.exploit_minutes:
            stored = record.runs[run.name].exploiters[exploiter_key(plan, file)]
            found |= self._paid(f"exploiter's {self._word}", stored.match.score, lower=True)
        if (saved := RunFolder(run.folder(self._out)).load()) and saved[0].exploitability:
            for whose, gain in zip(
                ("last snapshot", "mixture"), saved[0].exploitability, strict=True
            ):
                found[Measure(f"exploitability of the {whose}", "amount", "lower")] = gain
        return found

    def compare(
        self, files: Mapping[str, str], record: SweepRecord, settings: Mapping[str, Json]
    ) -> Json:
        """Measure all runs. The first of the measures says which variant is better."""
        plan, runs = self._plan, self._plan.runs
        self._tell(f"Comparing {plural(len(runs), 'run')}.")
        players = {
            run: resolve_player(run.folder(self._out) / files[run.variant], self._game)
            for run in runs
        }
        deciding, values = self._deciding(record, players)
        measured, circles = {}, {}
        for run, player in players.items():
            past = self._worst_against_past(record, run, player)
            circles[run] = past.score < 0.5 - _CLEARLY * past.error
            others = self._measures(record, run, player, files[run.variant], past)
            measured[run] = {deciding: values[run]} | others
        own = {name: [run for run in runs if run.variant == name] for name in plan.variants}
        circling = [
            name for name in own if 2 * sum(map(circles.__getitem__, own[name])) >= plan.seeds
        ]
        return {
            "game": self._caption,
            "seeds": plan.seeds,
            "games": plan.games,
            "variants": [
                {"name": name, "settings": settings[name], "circles": name in circling}
                for name in own
            ],
            "runs": [
                run._asdict()
                | {"folder": str(run.folder(self._out)), "player": files[run.variant]}
                | {"core_share": record.runs.get(run.name, Finished()).core_share}
                for run in runs
            ],
            "measures": [
                summary(
                    key, {name: [measured[run][key] for run in own[name]] for name in own}, circling
                )
                for key in measured[runs[0]]
            ],
        }
