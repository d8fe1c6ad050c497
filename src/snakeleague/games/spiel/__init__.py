"""OpenSpiel's games. A small one is written out as arrays, and any other stepped in states."""
