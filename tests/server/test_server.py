import http.client
import json
import os
import signal
import subprocess
import sys

import pytest

from boards import DATA, frame_request, request, traces
from snakeleague import Board

MODEL = DATA / "checkpoints-1/mlp.safetensors"


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    """A real server, on which JAX cannot be imported."""
    folder = tmp_path_factory.mktemp("nojax")
    (folder / "jax.py").write_text("raise ImportError('serving must not need JAX')")
    command = [sys.executable, "-m", "snakeleague", "serve", MODEL, "--color", "#123456"]
    env = os.environ | {"PORT": "0", "PYTHONPATH": str(folder)}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=env
    ) as server:
        try:
            host, _, number = server.stdout.readline().rpartition(":")
            assert host.endswith("http://127.0.0.1")
            yield int(number)
        finally:
            server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.communicate()[1]


def ask(port, route, body=None, headers=None):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    body = json.dumps(body) if isinstance(body, dict) else body
    connection.request("GET" if body is None else "POST", route, body, headers or {})
    with connection.getresponse() as response:
        answer = response.status, json.loads(response.read())
    connection.close()
    return answer


def test_a_whole_game(port):
    assert ask(port, "/")[1].items() >= {"apiversion": "1", "color": "#123456"}.items()
    board = Board.new("standard", seed=1)
    assert ask(port, "/start", board.to_request("snake-0"))[0] == 200
    while not board.over:
        living = [snake.id for snake in board.snakes if not snake.cause]
        board = board.step({i: ask(port, "/move", board.to_request(i))[1]["move"] for i in living})
    assert board.turn > 3
    assert ask(port, "/end", board.to_request("snake-0"))[0] == 200


def test_any_mode_and_size_gets_a_move(port):
    for game in traces():
        status, answer = ask(port, "/move", frame_request(game, game["frames"][-2]))
        assert (status, answer["move"] in ("up", "down", "left", "right")) == (200, True)


@pytest.mark.parametrize("side", [3, 11, 25])
def test_it_takes_the_only_way_out(port, side):
    body = request([[(0, 0), (0, 1), (0, 2)]], size=(side, side), ruleset="unheard-of")
    assert ask(port, "/move", body) == (200, {"move": "right"})


def test_the_official_engines_own_bodies_are_understood(port, shared):
    bodies = [json.loads(path.read_text()) for path in (shared / "wire").rglob("*move*.json")]
    assert bodies
    assert {ask(port, "/move", body)[0] for body in bodies} == {200}


@pytest.mark.parametrize(
    "body", [b"", b"{", b"[]", b"\xff", b'{"board": 1}', b"[" * 10**5], ids=range(6)
)
def test_a_bad_body_gets_400(port, body):
    status, answer = ask(port, "/move", body)
    assert (status, "not a Battlesnake request" in answer["error"]) == (400, True)


def test_a_huge_body_is_refused_unread(port):
    assert ask(port, "/move", b"", {"Content-Length": str(10**9)})[0] == 413


def test_a_port_in_use_and_a_missing_model_are_clear_errors(port, cli):
    assert "cannot listen" in cli("serve", "random", "--port", port, ok=False).stderr
    assert "nowhere" in cli("serve", "nowhere", ok=False).stderr
