"""How soon does `serve` answer once the end of the game is proven?

    python benchmarks/proven.py [--games 20]

A small search plays against `heuristic`, and notes the positions that 500 simulations prove. The
server is asked about those on loopback, for winner and losers in turn. It first gets the turn
before, on which it may think for its whole time, so that it has a large tree to take over.
"""

import argparse
import time

import numpy as np
import requests

from commands import serving
from snakeleague import Board, Player
from snakeleague.battlesnake.champions import champion_for
from snakeleague.battlesnake.search import new_tree

SIMULATIONS = 500


def is_proven(board):
    network = champion_for(board.rules, sum(not snake.cause for snake in board.snakes)).network
    tree = new_tree(network, board.rules, board.simulator().states, SIMULATIONS, 0.5)
    tree.grow(SIMULATIONS)
    return tree.proven


def ending(mode, seed):
    """A game's last position that is not proven, and all after it."""
    board, boards = Board.new(mode, seed=seed), []
    players = [Player(simulations=50), *[Player("heuristic")] * 3]
    while not board.over:
        boards.append(board)
        seated = zip(board.snakes, players, strict=False)
        board = board.step({s.id: p.move(board.to_request(s.id)) for s, p in seated if not s.cause})
    first = len(boards) - 1
    while is_proven(boards[first]):
        first -= 1
    return boards[first:]


def milliseconds(session, url, body):
    began = time.perf_counter()
    session.post(f"{url}/move", json=body).raise_for_status()
    return 1000 * (time.perf_counter() - began)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    games = parser.parse_args().games
    print("| Mode | Proven moves | Median ms | Most ms |\n|---|--:|--:|--:|")
    with serving() as (url, _), requests.Session() as session:
        for mode in "duel", "standard":
            times = []
            for seed in range(games):
                boards = ending(mode, seed)
                living = [snake.id for snake in boards[-1].snakes if not snake.cause]
                bodies = [board.to_request(living[seed % len(living)]) for board in boards]
                times += [milliseconds(session, url, body) for body in bodies][1:]
            print(f"| {mode} | {len(times)} | {np.median(times):.1f} | {max(times):.1f} |")


if __name__ == "__main__":
    main()
