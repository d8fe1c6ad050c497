"""Measuring a sweep's runs, and summing each variant up over its seeds."""

import hashlib
import itertools
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from snakeleague.agents import Entrant, Tally, play_matches, resolve_player, resolve_players
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.settings import Settings
from snakeleague.ratings import Results, fit
from snakeleague.ratings.seeds import differences, margin_of_mean
from snakeleague.recipes.config import Config
from snakeleague.recipes.sweep.plan import Run, SweepPlan
from snakeleague.recipes.sweep.training import exploiter_key
from snakeleague.records.run import RunFolder
from snakeleague.records.sweep import Finished, SweepRecord, write_sweep

Json = dict[str, Any]

_EARLIER = 8
"""How many of a run's own snapshots it meets."""
_SECONDS_PER_SAVE = 10


def _summary(measure: str, values: Mapping[str, list[float]]) -> Json:
    return {
        "name": measure,
        "variants": [
            {
                "name": name,
                "mean": float(np.mean(seeds)),
                "margin": float(margin_of_mean(seeds)),
                "seeds": seeds,
            }
            for name, seeds in values.items()
        ],
        "differences": [pair._asdict() | {"real": pair.real} for pair in differences(values)],
    }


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
        self._rivals = resolve_players(plan.against or self._game.bots[:1], self._game)
        for rival in self._rivals:
            rival.agent_for(self._game)

    def _match(self, record: SweepRecord, one: Entrant, other: Entrant, games: int) -> Tally:
        sides = [
            (who.sha256 or who.source, who.play, who.effort)
            for who in (one.identity, other.identity)
        ]
        terms = msgspec.json.encode([self._game.describe(), sides, games])
        if (key := hashlib.sha256(terms).hexdigest()[:16]) not in record.matches:
            ours, theirs = one.agent_for(self._game), other.agent_for(self._game)
            rng = np.random.default_rng(int(key, 16))
            (record.matches[key],) = play_matches(self._game, ours, [(theirs, games)], rng)
            if time.monotonic() > self._saved + _SECONDS_PER_SAVE:
                write_sweep(self._out, record)
                self._tell(f"Matches so far: {len(record.matches):,}")
                self._saved = time.monotonic()
        return Tally(*record.matches[key])

    def _elo(self, record: SweepRecord, players: Mapping[Run, Entrant]) -> dict[Run, float]:
        """From one round robin, with the mean at 0."""
        results = Results()
        for a, b in itertools.combinations(sorted(players), 2):
            tally = self._match(record, players[a], players[b], self._plan.games)
            results.add_pair(a.name, b.name, *tally)
        ratings = fit(results)
        return {run: ratings[run.name].elo for run in players}

    def _measures(
        self, record: SweepRecord, run: Run, player: Entrant, file: str
    ) -> dict[str, float]:
        plan, found = self._plan, {}
        for rival in self._rivals:
            tally = self._match(record, player, rival, 10 * plan.games)
            found[f"score against {rival.identity.name}"] = tally.score
        earlier = sorted(run.folder(self._out).glob("checkpoints/snapshot-*"))[:-1]
        spread = np.unique(np.linspace(0, len(earlier) - 1, _EARLIER).round().astype(int))
        options = ",sample" if player.identity.play == "sampled" else player.options
        past = (resolve_player(f"{earlier[i]}{options}", self._game) for i in spread)
        scores = (self._match(record, player, each, 3 * plan.games).score for each in past)
        found["worst score against its past"] = min(scores)
        if plan.exploit_minutes:
            counts = record.runs[run.name].exploiters[exploiter_key(plan, file)]
            found["exploiter's score"] = Tally(*counts).score
        if (saved := RunFolder(run.folder(self._out)).load()) and saved[0].exploitability:
            names = "exploitability of the last snapshot", "exploitability of the mixture"
            found |= zip(names, saved[0].exploitability, strict=True)
        return found

    def compare(self, files: Mapping[str, str], record: SweepRecord) -> Json:
        plan, runs = self._plan, self._plan.runs
        self._tell(f"Comparing {len(runs)} runs.")
        players = {
            run: resolve_player(run.folder(self._out) / files[run.variant], self._game)
            for run in runs
        }
        measured = {
            run: {"Elo": elo} | self._measures(record, run, players[run], files[run.variant])
            for run, elo in self._elo(record, players).items()
        }
        own = {name: [run for run in runs if run.variant == name] for name in plan.variants}
        return {
            "game": self._caption,
            "seeds": plan.seeds,
            "games": plan.games,
            "runs": [
                run._asdict()
                | {"folder": str(run.folder(self._out)), "player": files[run.variant]}
                | {"core_share": record.runs.get(run.name, Finished()).core_share}
                for run in runs
            ],
            "measures": [
                _summary(key, {name: [measured[run][key] for run in own[name]] for name in own})
                for key in measured[runs[0]]
            ],
        }
