"""OpenSpiel's games. A small one is written out as arrays, and any other is played in its states."""
