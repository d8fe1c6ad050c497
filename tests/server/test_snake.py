import asyncio
import itertools
import random
import shutil
import socket
import time
from types import SimpleNamespace

import pytest

from boards import DATA, request
from snakeleague import Board, Player, SnakeleagueError
from snakeleague.battlesnake.api import wire
from snakeleague.battlesnake.search.tree import CompiledTree
from snakeleague.players import Effort
from snakeleague.search import jobs
from snakeleague.server.clock import Clock
from snakeleague.server.memory import Memories
from snakeleague.server.player import MAX_GAMES
from snakeleague.server.responder import Responder, most_effort
from snakeleague.server.watch import Watch
from snakeleague.system.listening import listen

MODEL = DATA / "checkpoints-1/mlp.safetensors"
CORNERED = [(0, 0), (0, 1), (0, 2)]
RIVAL = [(5, 5), (5, 4), (5, 3), (5, 2)]


def parsed(bodies=(CORNERED, RIVAL), *, latency=0, game="g", **rest):
    body = request(list(bodies), **rest)
    body["you"]["latency"], body["game"]["id"] = str(latency), game
    return wire.parse_request(body)


def allowances(lags):
    """The thinking times of a game at 500 ms, in which the engine is so far away in each turn."""
    clock, latency, times = Clock(500), 0, []
    for turn, lag in enumerate(lags):
        times.append(clock.allowance(parsed(latency=latency, turn=turn), 0))
        clock.note(turn, times[-1])
        latency = min(round(times[-1] + lag), 500)
    return times


def test_the_margin_follows_the_engines_distance():
    assert 350 <= min(near := allowances([2] * 100)) < near[-1] < 450
    assert max(allowances([200] * 100)[1:]) + 200 < 500
    after_a_spike = allowances([2] * 50 + [300] + [2] * 100)
    assert after_a_spike[51] < after_a_spike[50] - 50 < after_a_spike[-1]


@pytest.mark.parametrize("reported", [True, False])
def test_the_margin_covers_the_stalls_of_a_cpu_quota(reported):
    """With a tenth of a core, the process stands still for 90 ms of every 100."""
    clock, latency, rng = Clock(500), 0, random.Random(0)
    for turn in range(500):
        allowed = clock.allowance(parsed(latency=latency * reported, turn=turn), 0)
        clock.note(turn, spent := allowed + rng.uniform(0, 90))
        latency = round(spent + 2)
        assert 250 < latency < 500


def test_a_known_quota_is_allowed_for_however_calm_the_last_turns_were():
    clock, latency = Clock(500, stall=75), 0
    for turn in range(100):
        clock.note(turn, allowed := clock.allowance(parsed(latency=latency, turn=turn), 0))
        latency = round(allowed + 2)
    assert 250 < allowed < 500 - 2 * 75


def test_under_overload_no_time_is_left_to_think():
    assert Clock(500).allowance(parsed(), 1000) == 0


def test_a_model_for_another_board_is_refused_and_nobody_plays_for_it(caplog):
    player = Player(DATA / "checkpoints-1/cnn.safetensors")
    player.warm_up()
    snake = Responder(lambda: player, Effort())
    for turn in 5, 6:
        with pytest.raises(SnakeleagueError, match=r"cnn.safetensors plays only on .* is 19x19"):
            asyncio.run(snake.move(parsed(size=(19, 19), turn=turn), time.perf_counter()))
    assert caplog.text.count("refusing a game") == 1


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="no IPv6 here")
def test_the_ipv6_wildcard_takes_ipv4_too():
    with (
        listen("::", 0) as server,
        socket.create_connection(("127.0.0.1", server.getsockname()[1])),
    ):
        connection, (host, *_) = server.accept()
        connection.close()
    assert host == "::ffff:127.0.0.1"


def test_an_empty_host_does_not_open_to_every_network():
    with pytest.raises(SnakeleagueError, match="the host is empty"):
        listen("", 0)


def test_games_that_never_end_are_forgotten():
    player = Player("random")
    memories = Memories(lambda: player)
    busy = memories.recall(parsed())
    for game in range(MAX_GAMES + 50):
        memories.recall(parsed(game=str(game)))
        assert memories.recall(parsed()) is busy
    assert len(memories._games) == MAX_GAMES


def test_long_names_are_not_kept_with_the_rules():
    asked, player = parsed(), Player()
    move = player.move(asked)
    asked.game.ruleset.name = asked.game.map = "x" * 500_000
    assert player.move(asked) == move
    assert len(asked.rules.ruleset) == len(asked.rules.map) == 64


def test_a_failed_search_is_logged_and_the_models_own_policy_moves(monkeypatch, caplog):
    monkeypatch.setattr(CompiledTree, "grow", lambda *_: 1 / 0)
    snake = Responder(lambda: Player(MODEL), Effort(simulations=10))
    for head in (5, 8), (8, 5), (2, 2), (8, 8):
        asked = parsed([[head] * 3, RIVAL])
        assert asyncio.run(snake.move(asked, time.perf_counter())).move == Player(MODEL).move(asked)
    assert "ZeroDivisionError" in caplog.text


def test_a_brief_search_waits_for_no_thread(monkeypatch):
    ticks = itertools.count(0, 0.0004)
    monkeypatch.setattr(jobs, "time", SimpleNamespace(perf_counter=lambda: next(ticks)))
    monkeypatch.delattr(jobs.Job, "start")
    snake, asked = Responder(Player, Effort(think_ms=1)), parsed([[(2, 2)] * 3, RIVAL])
    asyncio.run(snake.move(asked, 0))
    assert snake.memories.recall(asked)._trees[asked.turn].nodes > 30


def test_trees_keep_to_their_size_as_they_are_reused():
    player, board = Player(), Board.new("duel", seed=0)
    snake, sizes = Responder(lambda: player, Effort(simulations=400), tree_size=250), []
    for _ in range(12):
        asked = wire.parse_request(board.to_request("snake-0"))
        asked.game.timeout = 600_000
        move, _ = asyncio.run(snake.move(asked, time.perf_counter()))
        sizes.append(snake.memories.recall(asked)._trees[board.turn].nodes)
        board = board.step({"snake-0": move, "snake-1": player.move(board.to_request("snake-1"))})
    assert 250 <= max(sizes) < 300
    assert snake.memories.forget(asked).take_tree(asked.turn) is None


@pytest.mark.parametrize(("simulations", "nodes"), [(0, 65), (200, 201)])
def test_a_search_under_fog_is_short_by_default(simulations, nodes):
    player = Player(simulations=simulations)
    snake = Responder(lambda: player, most_effort(player, 0 if simulations else None))
    asked = wire.parse_request(Board.new("blackout", seed=0).to_request("snake-0"))
    asked.game.timeout = 600_000
    asyncio.run(snake.move(asked, time.perf_counter()))
    assert snake.memories.recall(asked)._trees[0].nodes == pytest.approx(nodes, abs=1)


def test_a_watched_model_changes_between_games_and_survives_damage(tmp_path, caplog):
    best = shutil.copy(MODEL, tmp_path / "best.safetensors")
    memories = Memories(Watch(lambda: Player(tmp_path)).newest)
    first = memories.recall(parsed(game="1")).player
    shutil.copy(MODEL, tmp_path / "new").replace(best)
    second = memories.recall(parsed(game="2")).player
    assert memories.recall(parsed(game="1")).player is first is not second
    best.write_bytes(b"damaged")
    assert memories.recall(parsed(game="3")).player is second
    assert "keeping the earlier model" in caplog.text
    shutil.copy(DATA / "checkpoints-1/cnn.safetensors", tmp_path / "new").replace(best)
    assert memories.recall(parsed(game="4")).player is second
    assert "another kind of network" in caplog.text
