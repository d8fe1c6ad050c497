"""Tree search for simultaneous moves.

A `node` is a small matrix game, and `proofs` settle it for good. A `simulation` walks through
nodes, and a `tree` is what players read. The `generic` one grows on any model of a game, which
the `planner` makes from its batch.
"""
