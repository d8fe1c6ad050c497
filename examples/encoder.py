"""Your own encoder: the cells round the head, with the four absolute moves as actions.

snakeleague train --encoder examples.encoder:Window --out runs/window
snakeleague arena runs/window heuristic --plugin examples.encoder:Window
"""

import numpy as np

from snakeleague.games import View

REACH = 3
SPAN = np.arange(2 * REACH + 1)


class Window:
    actions = 4

    def shape(self, width, height):
        return 4, len(SPAN), len(SPAN)

    def encode(self, positions, games, seats):
        bodies = positions.bodies
        own, taken = bodies[games, seats], bodies.any(1)[games]
        planes = np.stack([np.ones_like(own), own, taken & ~own, positions.food[games]], 1)
        padded = np.pad(planes, [(0, 0), (0, 0), (REACH, REACH), (REACH, REACH)])
        x, y = positions.head[games, seats].T[:, :, None, None]
        rows = np.arange(len(games))[:, None, None]
        window = padded[rows, :, y + SPAN[:, None], x + SPAN].transpose(0, 3, 1, 2)
        return View(window, positions.moves(games, seats))
