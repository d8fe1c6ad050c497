import json
import socket
import subprocess
import sys
import time
from contextlib import suppress

import pytest

import snakeleague
from nodes import ray_nodes
from runs import TINY, outcome, query
from snakeleague import SnakeleagueError
from snakeleague.workers.cluster import workers_at

SEARCHING = TINY | {
    "search.share": 0.2,
    "search.games": 4,
    "search.simulations": 4,
    "search.horizon": 4,
}
FLAGS = [f"--set={key}={value}" for key, value in SEARCHING.items()]


def wait_for(folder, iteration, driver):
    while True:
        assert driver.poll() is None, driver.stderr.read()
        if (folder / "state.safetensors").exists():
            with suppress(TypeError):
                if query(folder, "SELECT max(iteration) FROM metrics")[0][0] >= iteration:
                    return
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("127.0.0.1:{port}", "no Ray cluster answers"),
        ("127.0.0.1", "HOST:PORT"),
        ("127.0.0.1:many", "HOST:PORT"),
        ("ray://127.0.0.1:{port}", r"needs grpc.*\[ray\]"),
    ],
)
def test_an_address_that_cannot_work_is_refused_at_once(address, cause, monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", {"ray": True}.get)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = address.format(port=deaf.getsockname()[1])
        with pytest.raises(SnakeleagueError, match=cause), workers_at(address):
            pass


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_a_run_survives_a_killed_node_and_a_killed_driver_and_loses_no_game(
    cli, tmp_path, monkeypatch
):
    """It must end exactly as a run without Ray does, so no game is missing or counted twice."""
    monkeypatch.setenv("RES_OPTIONS", "attempts:0")  # Ray would ask a name server for our name.
    snakeleague.train(tmp_path / "here", iterations=40, settings=SEARCHING)
    match = "arena", tmp_path / "here", "heuristic", "--games=200", "--json"
    with ray_nodes(1, head_cores=1) as (cluster, (node,)):
        there, ray = tmp_path / "there", f"--ray={cluster.address}"
        train = "train", "--out", there, "--iterations=40", *FLAGS, ray
        command = [sys.executable, "-m", "snakeleague", *train]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as driver:
            try:
                wait_for(there, 5, driver)
                cluster.remove_node(node, allow_graceful=False)
                wait_for(there, 20, driver)
            finally:
                driver.kill()
        assert not (there / "model-final.safetensors").exists()
        cli(*train)
    assert outcome(there) == outcome(tmp_path / "here")
    assert json.loads(cli(*match, "--ray=local").stdout) == json.loads(cli(*match).stdout)
