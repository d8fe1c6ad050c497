"""Fog: a snake sees only the cells near its head.

`memory.py` adds each turn's view to a seat's `Recollection`, and `guess.py` makes a whole position
of that. Encoders, bots and the search are shown only the guess, so none of them has to know of fog,
and none can peek.
"""
