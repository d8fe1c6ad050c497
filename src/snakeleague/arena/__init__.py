"""Tournaments between any players, and the games they leave. The manual is docs/arena.md.

players -> plan -> engine (batched or live) -> records -> standings, folder, replays
"""

from snakeleague.arena.archive import read_games
from snakeleague.arena.recorded import RecordedGame, Turn
from snakeleague.arena.tournament import play_games

__all__ = ["RecordedGame", "Turn", "play_games", "read_games"]
