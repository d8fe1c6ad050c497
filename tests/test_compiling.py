"""Kernels are compiled once, by whichever process gets to them first, and never during a move."""

import json
import logging
import subprocess
import sys
import time

import numba
import numpy as np
import pytest

from snakeleague import Board, jit
from snakeleague.battlesnake.champions import champion_for
from snakeleague.battlesnake.search import new_tree
from snakeleague.battlesnake.search.tree import search_calls
from snakeleague.jit import Kernel, cache
from snakeleague.jit.ahead import compiling_ahead
from snakeleague.model import dense
from snakeleague.views.console import CompileProgress

TRIPLE = """
from snakeleague.jit import kernel

@kernel
def triple(x):
    return 3 * x
"""
INT = (numba.int64,)


@pytest.fixture
def triple(tmp_path, monkeypatch):
    """A kernel that other processes can import, and an empty cache."""
    (tmp_path / "tripling.py").write_text(TRIPLE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("SNAKELEAGUE_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "cache_folder", cache.cache_folder.__wrapped__)
    yield __import__("tripling").triple
    del sys.modules["tripling"]


def test_another_process_compiles_ahead(triple):
    with compiling_ahead([(triple, (1,))], spare_cores=1):
        deadline = time.monotonic() + 120
        while not triple.cache.holds(INT) and time.monotonic() < deadline:
            time.sleep(0.05)
    assert (triple(2), len(triple.stats.cache_hits)) == (6, 1)


def test_a_process_that_cannot_start_loses_nothing(triple, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/no/such/python")
    with compiling_ahead([(triple, (1,))], spare_cores=1):
        assert triple(2) == 6


def test_a_claimed_kernel_is_left_alone_but_not_awaited_for_ever(triple, monkeypatch):
    monkeypatch.setattr(jit, "_PATIENCE", 0.05)
    with Kernel(triple.py_func).cache.claim(INT, 0):
        triple.compile_if_unclaimed(INT)
        assert not triple.cache.holds(INT)
        assert triple(2) == 6


def test_a_process_works_off_the_backlog_rather_than_wait(triple, monkeypatch):
    monkeypatch.setattr(jit, "_PATIENCE", 0)
    with compiling_ahead([(triple, (0.5,))], spare_cores=0), triple.cache.claim(INT, 0):
        triple(2)
    assert triple.signatures == [(numba.float64,), INT]


def test_only_a_kernel_that_is_compiled_is_announced(triple, monkeypatch, caplog, capsys):
    monkeypatch.setattr(jit.log, "handlers", [CompileProgress()])
    with caplog.at_level(logging.INFO, jit.log.name):
        assert [triple(1), Kernel(triple.py_func)(1)] == [3, 3]
    assert capsys.readouterr().err.splitlines()[1:] == ["  tripling.triple"]


@pytest.mark.parametrize(("size", "snakes"), [(11, 2), (11, 8), (19, 2)])
def test_what_is_compiled_ahead_is_what_is_called(size, snakes):
    board, tree = Board.new("standard", size=size, snakes=snakes, seed=0), None
    network = champion_for(board.rules, snakes).network
    for _ in range(2):
        tree = new_tree(network, board.rules, board.simulator().states, 1, 0.5, tree)
    batch = board.simulator()
    for bot in "heuristic", "random":
        batch.bot_moves(bot, np.zeros(1, int), np.zeros(1, int), np.zeros(1))
    network.outputs(np.zeros((1, *network.encoding.shape), np.int8))
    batch.step(np.zeros((1, snakes), np.int8))
    calls = search_calls(network.encoding.name, size, size, snakes)
    for kernel, args in [*calls, *batch.sample_calls().values(), dense.sample_call()]:
        assert tuple(map(numba.typeof, args)) in kernel.signatures


SERVING = """
import gc, json, sys
from snakeleague import Player
from snakeleague.jit import Kernel

def loaded():
    kernels = [each for each in gc.get_objects() if type(each) is Kernel]
    return {(each.__name__, types) for each in kernels for types in each.overloads}

player = Player(simulations=20)
player.warm_up()
before = loaded()
for body in json.load(sys.stdin):
    player.move(body)
print(*(name for name, _ in loaded() - before))
"""


def test_a_warm_server_needs_no_further_kernel():
    bodies = []
    for mode, size, snakes in ("solo", 7, 1), ("royale", 14, 5), ("wrapped", 15, 2), ("duel", 7, 2):
        board = Board.new(mode, size=size, snakes=snakes, seed=0)
        bodies.append(board.to_request(board.snakes[0].id))
    dead = bodies[-1] | {"you": bodies[-1]["you"] | {"id": "gone", "health": 0}}
    command, given = [sys.executable, "-c", SERVING], json.dumps([*bodies, dead])
    assert subprocess.check_output(command, input=given, text=True) == "\n"
