"""Your own reward: a little for each gain on the longest rival.

snakeleague train --set game.rewards.extra=examples.reward:length_lead --out runs/lead
snakeleague serve runs/lead --plugin examples.reward:length_lead
"""

import numpy as np


def lead(positions):
    """[games, snakes] over the longest living rival, within three segments either way."""
    length = positions.length * positions.alive
    others = 1 - np.eye(positions.snakes)
    return np.clip(length - (length[:, None] * others).max(2), -3, 3)


def length_lead(before, after):
    """The change in a potential, so that going back and forth earns nothing."""
    return 0.05 * (lead(after) * after.alive - lead(before))
