"""The live site's games: their frames, the files that hold them, and downloading them."""
