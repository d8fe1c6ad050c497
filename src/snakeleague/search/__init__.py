"""Tree search for simultaneous moves: a `node`'s mathematics, and a `generic` tree for any game."""
