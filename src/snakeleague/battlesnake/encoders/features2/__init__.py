"""The encoder `features-2`: what follows from each pair of moves by a snake and its nearest rival.

`features-3` is the same with more inputs, for boards with hazards.
Checkpoints depend on every value here, so this package's results must never change.
"""
