"""The encoder `chambers-1`, for constrictor: who will run out of room, and who will inherit theirs.

Checkpoints depend on every value here, so this package's results must never change.
"""
