"""Does this processor search as others do, and how long is its 8-bit dot product?

    python benchmarks/processor.py

Run it on two machines, or under an emulator: the checksums must be the same.
"""

import hashlib
import re
from collections import Counter

import numpy as np

from snakeleague import Board
from snakeleague.battlesnake.champions import champion_for
from snakeleague.battlesnake.search import new_tree
from snakeleague.jit import Kernel
from snakeleague.model import quantised

TURNS, SIMULATIONS = 40, 500
DOT = re.compile(r"\b(sdot|smull|vpdpbusd|vpmaddubsw|pmullw)\b")


def checksum(mode):
    """Of each snake's visits and values, on every turn of a game that the search plays."""
    board, digest, tree = Board.new(mode, seed=1), hashlib.sha256(), None
    network = champion_for(board.rules, len(board.snakes)).network
    while board.turn < TURNS and not board.over:
        tree = new_tree(network, board.rules, board.simulator().states, SIMULATIONS, 0.5, tree)
        tree.grow(SIMULATIONS)
        moves = {}
        for seat, snake in enumerate(board.snakes):
            digest.update(tree.edges(seat).tobytes())
            moves[snake.id] = ("up", "right", "down", "left")[tree.best(seat)[0]]
        board = board.step(moves)
    return digest.hexdigest()[:16]


def dot_product():
    """The instructions of the loop that adds four inputs to 64 outputs, which may be unrolled.

    Each such step takes 16 `sdot` on Arm, and 8 `vpmaddubsw` with AVX2.
    """
    kernel = Kernel(quantised._evaluate.py_func)
    kernel.cache.load_overload = lambda *_: None  # Code from the cache cannot be inspected.
    stack = quantised.QuantisedStack.pack([(np.ones((4, 4)), np.ones(4))], 1)
    kernel(stack, np.ones(4, np.int8), quantised.Activations.new())
    (assembly,) = kernel.inspect_asm().values()
    blocks = re.split(r"^\.?LBB\w+:", assembly, flags=re.MULTILINE)
    loop = max(blocks, key=lambda block: len(DOT.findall(block)))
    lines = re.findall(r"^\t([a-z][\w.]*)", loop, re.MULTILINE)
    return lines[: next(n for n, line in enumerate(lines) if re.match(r"j|b\.|cbn?z", line)) + 1]


def main():
    loop = dot_product()
    print(f"the dot product's loop has {len(loop)} instructions: {dict(Counter(loop))}", flush=True)
    for mode in "duel", "standard", "royale":
        print(mode, checksum(mode), flush=True)


if __name__ == "__main__":
    main()
