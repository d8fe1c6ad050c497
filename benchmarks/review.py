"""Does `analyse` find a planted losing move, and how long do it and `report` take?

    python benchmarks/review.py planted --games 50
    python benchmarks/review.py speed --out runs/thousand

The champions play with a small search, until one snake is given a move into a dead end where it had
a way out. The game goes on, and is written as the official CLI would write it.
"""

import argparse
import json
import random
import tempfile
import time
from pathlib import Path

from commands import snakeleague
from snakeleague import Board, Player
from snakeleague.coach.analysis import Analysis
from snakeleague.coach.position import alive, safe_moves
from snakeleague.coach.story import Story
from snakeleague.records.archive import read_games

DEPTH, EARLIEST = 8, (20, 150)
PLAYER = Player(simulations=100)


def lasts(board, snake, move, depth):
    """Whether it can live for so many turns, with only its own body and the walls in the way."""
    after = board.step({snake: move}, spawn=False)
    if snake not in alive(after):
        return False
    return depth == 1 or any(lasts(after, snake, m, depth - 1) for m in safe_moves(after, snake))


def dead_end(board, snake, chosen):
    """A move that does not kill at once, but must within DEPTH turns, unlike the chosen one."""
    body = board.to_request(snake)
    alone = Board.from_request(body | {"board": body["board"] | {"snakes": [body["you"]]}})
    doomed = [move for move in safe_moves(board, snake) if not lasts(alone, snake, move, DEPTH)]
    return doomed[0] if doomed and chosen not in doomed else None


def write_game(path, mode, seed, earliest, turn_limit=2000):
    """The turn and the snake of the planted move, if there was a chance for one."""
    board, planted = Board.new(mode, seed=seed), None
    first = board.snakes[0].id
    lines = [board.to_request(first)["game"], board.to_request(first)]
    while not board.over and board.turn < turn_limit:
        moves = {snake: PLAYER.move(board.to_request(snake)) for snake in alive(board)}
        for snake in moves if board.turn >= earliest else ():
            if not planted and (move := dead_end(board, snake, moves[snake])):
                moves[snake], planted = move, (board.turn, snake)
        board = board.step(moves)
        lines.append(board.to_request(first))
    path.write_text("\n".join(map(json.dumps, [*lines, {"isDraw": False}])))
    return planted


def planted(args, path):
    rng, firsts, games = random.Random(args.seed), 0, 0
    while games < args.games:
        if plant := write_game(path, args.mode, rng.getrandbits(60), rng.randint(*EARLIEST)):
            moments = Analysis.of(Story.of(next(read_games(path))), 1000).moments
            firsts, games = firsts + (plant in [moment[:2] for moment in moments[:1]]), games + 1
    print(f"{args.mode}: the planted move came first in {firsts} of {games} games")


def timed(*args):
    """The second time, when all is compiled."""
    snakeleague(*args)
    began = time.perf_counter()
    snakeleague(*args)
    return time.perf_counter() - began


def speed(args, path):
    for mode in "duel", "standard":
        for seed in range(1000):
            write_game(path, mode, seed, earliest=301, turn_limit=300)
            if len(path.read_text().splitlines()) == 303:
                break
        seconds = timed("analyse", path, "--out", path.with_suffix(".html"))
        print(f"{mode}, 300 turns: analysed in {seconds:.1f} s")
    small = (
        "learn.games=64",
        "league.snapshot_every=1",
        "league.rating_games=32",
        "league.gate_games=8",
    )
    snakeleague("train", "--out", args.out, "--iterations=999", *(f"--set={x}" for x in small))
    seconds, size = timed("report", args.out), (args.out / "report.html").stat().st_size
    print(f"1,000 snapshots: a report of {size / 1e6:.2f} MB in {seconds:.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["planted", "speed"])
    parser.add_argument("--mode", default="duel")
    parser.add_argument("--games", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("runs/thousand"))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        {"planted": planted, "speed": speed}[args.what](args, Path(folder, "game.jsonl"))


if __name__ == "__main__":
    main()
