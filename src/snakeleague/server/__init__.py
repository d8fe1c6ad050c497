"""A player that answers /move bodies, and the Battlesnake API over HTTP."""
