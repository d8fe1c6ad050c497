"""The encoder `features-2`: what follows from each pair of moves by a snake and its nearest rival.

Everything is turned to the snake's heading, and mirrored if that puts the nearest rival on the
right. So a position and its mirror image are one observation, and each game teaches both.
Checkpoints depend on every value here, so this package's results must never change.
"""
