"""The arena's speed beside a loop over the official CLI, and its manners toward other servers.

python benchmarks/arena.py --cli PATH/TO/battlesnake [--snake URL]

Every figure is for whole commands, their start included. All duels are between snakes that take
any move that is not certain death, so the games are equally long.
"""

import argparse
import asyncio
import json
import random
import re
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import msgspec

STEPS = {"up": (0, 1), "right": (1, 0), "down": (0, -1), "left": (-1, 0)}
ROUNDS = 2  # the contenders take turns, so that a change in the machine's load hits them all


class Point(msgspec.Struct, frozen=True):
    x: int
    y: int


class Snake(msgspec.Struct):
    body: list[Point]


class Board(msgspec.Struct):
    width: int
    height: int
    snakes: list[Snake]


class Request(msgspec.Struct):
    board: Board
    you: Snake


def safe_move(body):
    request = msgspec.json.decode(body, type=Request)
    board, head = request.board, request.you.body[0]
    taken = {point for snake in board.snakes for point in snake.body[:-1]}
    cells = {move: Point(head.x + dx, head.y + dy) for move, (dx, dy) in STEPS.items()}
    safe = [
        move
        for move, cell in cells.items()
        if 0 <= cell.x < board.width and 0 <= cell.y < board.height and cell not in taken
    ]
    return random.choice(safe or ["up"])


class InstantSnake(asyncio.Protocol):
    """The barest HTTP server, so that the time measured is the referee's."""

    def connection_made(self, transport):
        self.transport, self.received = transport, b""

    def data_received(self, data):
        self.received += data
        head, blank, body = self.received.partition(b"\r\n\r\n")
        length = re.search(rb"(?i)content-length: (\d+)", head)
        if not blank or (length and len(body) < int(length[1])):
            return
        self.received, answer = b"", b'{"apiversion":"1"}'
        if head.startswith(b"POST /move"):
            answer = b'{"move":"%s"}' % safe_move(body).encode()
        self.transport.write(
            b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(answer), answer)
        )


async def serve():
    server = await asyncio.get_running_loop().create_server(InstantSnake, "127.0.0.1", 0)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
    await server.serve_forever()


@contextmanager
def instant_snake():
    command = [sys.executable, __file__, "--serve"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def arena(*arguments):
    command = [sys.executable, "-m", "snakeleague", "arena", "--mode", "duel", "--json"]
    done = subprocess.run([*command, *map(str, arguments)], stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def arena_turns(players, games, *options):
    result = arena(*players, "--games", games, "--seed", random.randrange(2**31), *options)
    assert not any(player["faults"] for player in result["players"]), result
    return result["mean_turns"] * games


def official_turns(cli, urls, games):
    turns = 0
    for _ in range(games):
        command = [cli, "play", "-n", "a", "-u", urls[0], "-n", "b", "-u", urls[1]]
        log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        # The CLI notices the end one turn late, and counts that turn.
        turns += int(re.search(r"Game completed after (\d+) turns", log)[1]) - 1
    return turns


def speed(cli):
    with ExitStack() as stack:
        urls = [stack.enter_context(instant_snake()) for _ in range(2)]
        arena(*urls, "random", "--games", 1)  # compile, if this is the first run
        contenders = {
            "official CLI in a loop": (150, lambda n: official_turns(cli, urls, n)),
            "arena, HTTP": (300, lambda n: arena_turns(urls, n)),
            "arena, HTTP, --jobs 4": (300, lambda n: arena_turns(urls, n, "--jobs", 4)),
            "arena, built-in `random`": (60_000, lambda n: arena_turns(["random"] * 2, n)),
        }
        seconds, turns = dict.fromkeys(contenders, 0), dict.fromkeys(contenders, 0)
        for _ in range(ROUNDS):
            for name, (games, play) in contenders.items():
                began = time.perf_counter()
                turns[name] += play(games)
                seconds[name] += time.perf_counter() - began
    print("| Referee | Games | Mean turns | Games/s | Against the CLI |\n|---|--:|--:|--:|--:|")
    official = None
    for name, (games, _) in contenders.items():
        games *= ROUNDS
        rate = games / seconds[name]
        official = official or rate
        print(
            f"| {name} | {games:,} | {turns[name] / games:.0f} | {rate:,.1f} "
            f"| {rate / official:.2f}x |"
        )


def manners(url):
    snake = arena(url, "heuristic", "--games", 100)["players"][0]
    print(
        "{games} duels against heuristic: {wins} won, {draws} drawn, {losses} lost; score "
        "{score:.1%} ({score_low:.1%} to {score_high:.1%}); {moves:,} moves, mean "
        "{latency_ms[mean]:.1f} ms; {timeouts} timeouts, {errors} errors, faults {faults}".format(
            **snake
        )
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cli", help="the official `battlesnake` program: compare speeds")
    parser.add_argument("--snake", metavar="URL", help="a running snake: play 100 games with it")
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        asyncio.run(serve())
    elif not (options.cli or options.snake):
        parser.error("give --cli, --snake or both")
    if options.cli:
        speed(options.cli)
    if options.snake:
        manners(options.snake)
