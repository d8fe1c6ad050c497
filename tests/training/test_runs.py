import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from boards import DATA
from runs import TINY, TINY_FLAGS, files, outcome, query
from snakeleague import SnakeleagueError, train
from snakeleague.model import load_network
from snakeleague.records.run import RunFolder

RICH = TINY | {
    "league.matchmaking": "pfsp",
    "league.exploiter_every": 2,
    "league.exploiter_iterations": 2,
    "league.bots": 0.2,
    "league.self_play": 0.5,
}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    train(folder, iterations=30, settings=RICH)
    return folder


@pytest.fixture
def run(unbroken, tmp_path):
    return shutil.copytree(unbroken, tmp_path / "run")


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_resumes_to_the_same_weights_and_ratings(tmp_path, cli, stop):
    args = ["train", "--iterations", "60", "--seed", "3", *TINY_FLAGS, "--out", tmp_path / "a"]
    command = [sys.executable, "-m", "snakeleague", *args]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as trainer:
        while not (tmp_path / "a/checkpoints/snapshot-000020.safetensors").exists():
            assert trainer.poll() is None
            time.sleep(0.002)
        trainer.send_signal(stop)
        assert "Traceback" not in trainer.communicate()[1]
    assert trainer.returncode in (-signal.SIGKILL, 130)
    done = cli(*args)
    assert "iteration 1 " not in done.stderr
    for figure in "decisions/s", "rating", "won/drawn/lost", "length", "entropy", "left":
        assert figure in done.stderr
    assert "\x1b" not in done.stderr + done.stdout
    assert "heuristic" in done.stdout
    assert f"serve {tmp_path / 'a'}" in done.stdout
    train(tmp_path / "b", iterations=60, seed=3, settings=TINY)
    assert outcome(tmp_path / "a") == outcome(tmp_path / "b")


@pytest.mark.parametrize("writes", [0, 1, 2, 3, 7, 8, 9, 10, 15])
def test_a_disk_that_fills_at_any_write_costs_only_recent_work(
    unbroken, tmp_path, monkeypatch, writes
):
    room = iter(range(writes))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(OSError, match="No space left"):
            train(tmp_path, iterations=30, settings=RICH)
    train(tmp_path, iterations=30, settings=RICH)
    assert outcome(tmp_path) == outcome(unbroken)


def test_a_finished_run_is_left_alone_and_can_be_extended(run, unbroken):
    train(run, iterations=30, settings=RICH)
    assert outcome(run) == outcome(unbroken)
    trained = train(run, iterations=32)
    assert "snapshot-000032" in trained.ratings
    assert query(run, "SELECT iteration FROM metrics") == [(n,) for n in range(1, 33)]
    assert "fresh games" in trained.verdict
    (first, *_, extended) = query(run, "SELECT learning_rate, entropy_weight FROM metrics")[:31]
    assert extended[0] < first[0] / 100
    assert extended[1] < first[1]
    assert query(run, "SELECT count(clip_fraction + explained_variance) FROM metrics") == [(32,)]


def test_minutes_add_up_over_resumes(run):
    (spent,) = query(run, "SELECT max(seconds) FROM metrics")[0]
    train(run, minutes=spent / 120)
    assert query(run, "SELECT max(iteration) FROM metrics") == [(30,)]
    train(run, minutes=(spent + 0.2) / 60)
    assert query(run, "SELECT max(iteration) > 30 FROM metrics") == [(1,)]


def test_rate_reads_a_run_as_training_rated_it(run, cli):
    ours = {player.name: player.elo for player in train(run).ratings.players}
    theirs = {p["name"]: p["elo"] for p in json.loads(cli("rate", run, "--json").stdout)["players"]}
    assert theirs == pytest.approx(ours, abs=0.1)


def test_a_second_trainer_is_turned_away(tmp_path, cli):
    refusals = []

    def intrude(_):
        refusals.append(cli("train", "--out", tmp_path, ok=False).stderr)

    train(tmp_path, iterations=1, settings=TINY, progress=intrude)
    assert "another trainer" in refusals[0]


def cut(path):
    path.write_bytes(path.read_bytes()[:200])


def edit(path):
    path.write_text(path.read_text().replace("gamma = 0.997", "gamma = 0.5"))


@pytest.mark.parametrize(
    ("name", "damage", "settings", "cause"),
    [
        (None, None, {"game.size": 9}, "game.size is 7 there, not 9"),
        (None, None, {"init": "x"}, "init is not set there"),
        (None, None, {"learn.gama": 0.9}, "did you mean learn.gamma"),
        ("config.toml", edit, {}, "learn.gamma is 0.997 there, not 0.5"),
        ("state.safetensors", cut, {}, "state.safetensors is damaged"),
        ("state.safetensors", os.remove, {}, "no run to resume"),
        ("checkpoints/snapshot-000030.safetensors", cut, {}, "000030.safetensors is damaged"),
        ("run.sqlite", cut, {}, "run.sqlite"),
        ("run.sqlite", os.remove, {}, "run.sqlite is missing"),
    ],
)
def test_a_run_that_cannot_go_on_says_why_and_is_not_touched(run, name, damage, settings, cause):
    if damage:
        damage(run / name)
    before = files(run)
    with pytest.raises(SnakeleagueError, match=cause):
        train(run, iterations=40, settings=settings)
    assert files(run) == before


def test_a_nan_loss_stops_training_and_saves_nothing_of_it(tmp_path):
    settings = TINY | {
        "learn.learning_rate": 1e6,
        "learn.optimizer": "adam",
        "network.hidden": [16] * 6,
    }
    with pytest.raises(SnakeleagueError, match="NaN"):
        train(tmp_path, iterations=10, settings=settings)
    assert [path.stem for path in tmp_path.glob("checkpoints/*")] == ["snapshot-000000"]
    assert load_network(tmp_path).shape.hidden == (16,) * 6


def test_outside_members_are_copied_in_and_met(run, tmp_path):
    out = tmp_path / "next"
    members = {"league.members": [str(run), "heuristic"], "init": str(run), "league.self_play": 0}
    train(out, iterations=5, settings=TINY | members)
    first = load_network(out / "checkpoints/snapshot-000000.safetensors")
    assert (first.weights["head.weight"] == load_network(run).weights["head.weight"]).all()
    shutil.rmtree(run)
    train(out, iterations=30)
    met = {name for (name,) in query(out, "SELECT name FROM opponents")}
    assert {"outside-1-run", "heuristic"} <= met


@pytest.mark.parametrize(
    "options",
    [
        {"mode": "solo", "settings": {"game.size": 5, "learn.games": 8, "league.gate_games": 4}},
        {"preset": "tutorial", "settings": {"game.size": 7}},
        {
            "settings": TINY
            | {"network.kind": "cnn", "network.channels": 4, "learn.algorithm": "a2c"}
        },
    ],
    ids=["solo", "tutorial", "cnn"],
)
def test_other_recipes_train_and_are_rated(tmp_path, options):
    trained = train(tmp_path, iterations=2, **options)
    assert len(trained.ratings.players) == 3
    start = load_network(tmp_path / "checkpoints/snapshot-000000.safetensors").weights
    assert all((start[k] != w).any() for k, w in load_network(trained.final).weights.items())


def test_an_arenas_folder_is_not_trained_into(tmp_path):
    arena = shutil.copytree(DATA / "arena-2", tmp_path / "arena")
    with pytest.raises(SnakeleagueError, match="holds an arena's games"):
        train(arena, iterations=1, settings=TINY)
    assert files(arena) == files(DATA / "arena-2")


def test_a_users_own_report_is_kept(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    assert train(tmp_path, iterations=1, settings=TINY).report.name != "report.html"
    assert (tmp_path / "report.html").read_text() == "mine"


def test_a_run_that_wrecks_its_start_says_so_and_keeps_it(tmp_path):
    wreck = {"learn.learning_rate": 0.3, "learn.warmup": 0, "learn.entropy": 9.0}
    settings = {key: x for key, x in TINY.items() if key != "network.hidden"} | wreck
    trained = train(tmp_path, iterations=3, settings=settings | {"init": "champion"})
    assert trained.best_name == "snapshot-000000"
    assert "got worse than its start: snapshot-000003 scored" in trained.verdict
    assert trained.verdict in trained.report.read_text()


@pytest.mark.parametrize("stored", ["run-1", "run-2", "run-3", "run-4"])
def test_a_stored_run_resumes(tmp_path, stored):
    run = shutil.copytree(DATA / stored, tmp_path / "run")
    before = RunFolder(run).results()
    assert "snapshot-000008" in train(run, iterations=8).ratings
    assert RunFolder(run).results()[: len(before)] == before
