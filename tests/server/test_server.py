import http.client
import json
import os
import random
import signal
import subprocess
import sys
from contextlib import closing
from itertools import islice

import pytest

from boards import frame_request, request, traces
from snakeleague import Board
from strange import broken, positions, survivable


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    """A real server, on which JAX cannot be imported."""
    folder = tmp_path_factory.mktemp("nojax")
    (folder / "jax.py").write_text("raise ImportError('serving must not need JAX')")
    command = [
        sys.executable,
        "-m",
        "snakeleague",
        "serve",
        "--color",
        "#123456",
        "--simulations",
        "8",
    ]
    paths = filter(None, [str(folder), os.environ.get("PYTHONPATH")])
    env = os.environ | {"PORT": "0", "PYTHONPATH": os.pathsep.join(paths)}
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


@pytest.mark.parametrize("mode", ["standard", "blackout"])
def test_a_whole_game(port, mode):
    assert ask(port, "/")[1].items() >= {"apiversion": "1", "color": "#123456"}.items()
    board = Board.new(mode, size=11, seed=1)
    assert ask(port, "/start", board.to_request("snake-0"))[0] == 200
    while not board.over:
        living = [snake.id for snake in board.snakes if not snake.cause]
        board = board.step({i: ask(port, "/move", board.to_request(i))[1]["move"] for i in living})
    assert board.turn > 3
    assert ask(port, "/end", end := board.to_request("snake-0"))[0] == 200
    assert ask(port, "/end", end | {"board": end["board"] | {"snakes": None}})[0] == 200


def test_any_mode_and_size_gets_a_move(port):
    for game in traces():
        status, answer = ask(port, "/move", frame_request(game, game["frames"][-2]))
        assert (status, answer["move"] in ("up", "down", "left", "right")) == (200, True)


@pytest.mark.parametrize("side", [3, 11, 25])
def test_it_takes_the_only_way_out(port, side):
    body = request([[(0, 0), (0, 1), (0, 2)]], size=(side, side), ruleset="unheard-of")
    assert ask(port, "/move", body) == (200, {"move": "right"})


@pytest.mark.parametrize("order", [1, -1])
def test_a_last_head_on_is_a_draw_whoever_is_listed_later(port, order):
    """The rival must go right, and is about to starve."""
    bodies = [[(2, 0), (3, 0), (4, 0), (5, 0)], [(0, 0), (0, 1), (0, 2), (0, 3)]]
    body = request(bodies, health=[90, 10], food=[(10, 10)], turn=90)
    body["board"]["snakes"] = body["board"]["snakes"][::order]
    assert ask(port, "/move", body) == (200, {"move": "up"})


def test_a_colour_may_be_a_list(port):
    body = request([[(0, 0), (0, 1), (0, 2)]])
    body["you"]["customizations"] = {"color": [255, 0, 0]}
    assert [ask(port, route, body)[0] for route in ("/start", "/move", "/end")] == [200] * 3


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


def test_generated_requests_get_a_safe_move_or_a_refusal(port, stride):
    rng, connection = random.Random(0), http.client.HTTPConnection("127.0.0.1", port, timeout=60)

    def post(text):
        connection.request("POST", "/move", text.encode())
        response = connection.getresponse()
        return response.status, json.loads(response.read())

    with closing(connection):
        for body in islice(positions(rng), 5000 // stride):
            status, answer = post(json.dumps(body))
            assert status == 200, (answer, body)
            assert answer["move"] in (survivable(body) or [answer["move"]]), body
            text = broken(body, rng)
            assert post(text)[0] in (200, 400), text


def test_sigterm_lets_a_move_in_flight_finish():
    command = [sys.executable, "-m", "snakeleague", "serve", "--port", "0", "--threads", "1"]
    body = Board.new("standard", seed=0).to_request("snake-0")
    body["game"]["timeout"] = 2000
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = int(server.stdout.readline().rpartition(":")[2])
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
            connection.request("POST", "/move", json.dumps(body).encode())
            assert ask(port, "/")[0] == 200  # So the server has taken up the move.
        finally:
            server.terminate()
        with closing(connection):
            assert "move" in json.loads(connection.getresponse().read())


def test_a_huge_body_is_refused_unread(port):
    assert ask(port, "/move", b"", {"Content-Length": str(10**9)})[0] == 413


def test_a_port_in_use_and_a_missing_model_are_clear_errors(port, cli):
    assert "cannot listen" in cli("serve", "random", "--port", port, ok=False).stderr
    assert "cannot search" in cli("serve", "random", "--think-ms", 5, ok=False).stderr
    assert "--watch needs" in cli("serve", "--watch", ok=False).stderr
    assert "nowhere" in cli("serve", "nowhere", ok=False).stderr
