"""Tree search for simultaneous moves.

A `node` is a small matrix game, and `proofs` settle it for good. A `simulation` walks through
nodes, a `tree` is what players read, and the `generic` one plays any game.
"""
