"""A run's ratings: when they are taken, against whom, and what is said of them."""

import itertools
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import snakeleague
from runs import TINY, outcome, query
from snakeleague.battlesnake.engine.settings import Settings
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.levels import LEVELS
from snakeleague.ratings.scores import Match
from snakeleague.records.run import MatchResult, RunFolder
from snakeleague.training.league import loop, schedule
from snakeleague.training.league.rated import Scale
from snakeleague.training.league.rivals import choose_rivals
from snakeleague.training.league.settings import LeagueSettings
from snakeleague.training.league.verdict import verdict
from snakeleague.training.learn.settings import Elapsed
from snakeleague.training.recipes.config import resolve

DATA = Path(__file__).parents[1] / "data"
SCALE = Scale("bot", {"low": -200, "middle": 0, "high": 300})
BY_BUDGET = TINY | {"game.size": 11, "league.snapshot_every": 0, "learn.horizon": 4}


def snapshots(iterations, **settings):
    settings, taken = LeagueSettings(snapshot_every=0, **settings), [Elapsed(0, 0.0)]
    for now in (Elapsed(n, n / iterations) for n in range(1, iterations + 1)):
        if schedule.snapshot_is_due(settings, taken[-1], now):
            taken.append(now)
    return [each.iteration for each in taken]


@pytest.mark.parametrize("iterations", [300, 700, 2000])
def test_a_run_has_a_dozen_snapshots_and_the_first_comes_early(iterations):
    assert resolve({}).league.snapshot_every == 0
    assert 12 <= len(taken := snapshots(iterations)) <= 17
    assert taken[1] <= iterations / 20


def test_a_long_run_is_saved_as_often_as_ever_and_resets_keep_equal_gaps():
    assert max(np.diff(snapshots(50_000))) == 300
    assert snapshots(1000, reset=1.0) == [0, 300, 600, 900]


def test_rated_games_keep_in_proportion_to_training_up_to_the_settings():
    settings = LeagueSettings(snapshot_every=0)
    games = [schedule.affordable(settings, n).rating_games for n in (0, 4500, 9000, 10**6)]
    assert games == [64, 76, 152, 256]
    assert schedule.affordable(fixed := LeagueSettings(snapshot_every=5), 0) == fixed


@pytest.mark.parametrize("seed", range(5))
def test_rivals_are_those_who_are_nearest(seed):
    rng, pool = np.random.default_rng(seed), {"start": -900, "recent": 260}
    games = choose_rivals(280, SCALE.levels, pool, 128, rng)
    assert games.total() == 128
    assert (games["high"], games["recent"]) == pytest.approx((96, 32), abs=8)
    far_above = choose_rivals(2000, SCALE.levels, pool | {"recent": 1990}, 128, rng)
    assert far_above["recent"] >= 120


def rows(*matches):
    return [MatchResult(0, a, b, Match.of_duels(*counts)) for a, b, *counts in matches]


def test_levels_keep_their_elo_and_lopsided_results_leave_the_best_alone():
    near = ("start", "low", 20, 0, 40), ("best", "high", 90, 0, 110), ("best", "middle", 50, 0, 14)
    alone = SCALE.fit(rows(*near))
    among = SCALE.fit(rows(*near, ("best", "start", 450, 0, 50), ("best", "low", 900, 0, 0)))
    assert (among["high"].elo, among["low"].elo) == pytest.approx((300, -200), abs=0.01)
    assert (among["best"].elo, among["best"].high) == pytest.approx(
        (alone["best"].elo, alone["best"].high)
    )
    assert among["best"].high - among["best"].elo < 50
    assert among["best"].games == 1664


def test_a_lopsided_result_counts_where_it_is_the_only_link():
    assert Scale("bot").fit(rows(("best", "bot", 90, 0, 10)))["best"].elo == pytest.approx(
        374, abs=1
    )


def test_without_levels_the_games_against_the_bot_always_count():
    chain = ("start", "bot", 30, 0, 34), ("best", "start", 200, 0, 56)
    assert Scale("bot").fit(rows(*chain))["best"].high < 350
    assert Scale("bot").fit(rows(*chain, ("best", "bot", 252, 0, 4)))["best"].high > 700


def test_only_the_games_in_which_the_levels_were_measured_have_them():
    assert [level.elo for level in Battlesnake().levels] == [e.standard for e in LEVELS.values()]
    assert Battlesnake(Settings(snakes=2)).levels[0].elo == LEVELS["level-1"].duel
    for other in {"mode": "royale"}, {"size": 7}, {"snakes": 3}, {"turn_limit": 300}:
        assert not Battlesnake(Settings(**other)).levels


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return snakeleague.train(tmp_path_factory.mktemp("runs"), iterations=24, settings=BY_BUDGET)


def test_a_run_is_rated_against_the_levels_and_rate_agrees(run, command):
    assert query(run.best.parent, "SELECT iteration FROM players") == [(0,), (10,), (20,), (24,)]
    best = run.ratings[run.best_name]
    assert f"plays at level {run.scale.level(best.elo):.1f} of 10: {best.elo:+.0f}" in run.verdict
    rated = {
        p["name"]: p for p in json.loads(command("rate", run.best.parent, "--json").out)["players"]
    }
    assert [rated[best.name][key] for key in ("elo", "low", "games")] == pytest.approx(
        [best.elo, best.low, best.games]
    )
    met = [name for name in rated if name in LEVELS]
    assert [rated[name]["elo"] for name in met] == pytest.approx(
        [LEVELS[n].duel for n in met], abs=0.1
    )
    assert met


def test_the_last_snapshot_is_the_best_unless_another_is_clearly_better(tmp_path):
    """Nothing is learned, so all snapshots are one player, and only luck rates one higher."""
    settings = TINY | {"learn.learning_rate": 0, "learn.weight_decay": 0}
    runs = [
        snakeleague.train(tmp_path / str(n), iterations=10, seed=n, settings=settings)
        for n in range(4)
    ]
    assert [run.best_name for run in runs] == ["snapshot-000010"] * 4


def test_such_a_run_resumes_bit_for_bit(run, tmp_path):
    def stop(progress):
        if progress.iteration == 13:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        snakeleague.train(tmp_path, iterations=24, settings=BY_BUDGET, progress=stop)
    snakeleague.train(tmp_path)
    assert outcome(tmp_path) == outcome(run.best.parent)


def test_a_long_run_keeps_its_scale_when_early_snapshots_leave_the_fit(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_RECENT", 2)
    settings = TINY | {"league.snapshot_every": 1, "league.pool_size": 1}
    seen = []
    snakeleague.train(tmp_path, iterations=8, settings=settings, progress=seen.append)
    assert [progress.rating.group for progress in seen] == [1] * 8


def test_the_verdict_tests_the_difference_and_not_whether_intervals_overlap(tmp_path):
    """Both are known only roughly against the bot, and exactly against each other."""
    folder = RunFolder(shutil.copytree(DATA / "run-2", tmp_path / "run"))
    state, arrays = folder.load()
    folder.rewind(-1)
    state.best, state.start = best, _ = "snapshot-000005", ""
    for row in rows(
        ("snapshot-000000", "heuristic", 2, 0, 4), (best, "snapshot-000000", 300, 0, 100)
    ):
        folder.add_row("results", **row.row)
    folder.commit(state, arrays)
    ratings = Scale("heuristic").fit(folder.results())
    assert ratings[best].low < ratings["snapshot-000000"].high
    assert verdict(folder, state).startswith("The model got better than its start")


def test_in_poker_the_best_is_the_least_exploitable(tmp_path):
    trained = snakeleague.train(tmp_path, game="kuhn", iterations=64, seed=1)
    known = trained.exploitabilities
    assert trained.best_name == min(known, key=known.get) != "snapshot-000000"
    assert (
        trained.best.read_bytes() == RunFolder(tmp_path).checkpoint(trained.best_name).read_bytes()
    )
    assert trained.verdict.startswith("The model got better than its start")


def test_a_snapshot_that_the_ratings_put_clearly_above_the_best_takes_its_place(tmp_path):
    """No snapshot can pass this gate."""
    gate = {"league.gate": "threshold", "league.gate_score": 1.0, "league.rating_games": 128}
    settings = TINY | gate | {"learn.games": 128, "learn.horizon": 32}
    trained = snakeleague.train(tmp_path, iterations=20, settings=settings)
    leads = trained.scale.fit(RunFolder(tmp_path).results(), trained.best_name).players
    snapshots = itertools.filterfalse(lambda player: player.name == "heuristic", leads)
    assert trained.best_name != "snapshot-000000"
    assert max(player.low for player in snapshots) == 0
