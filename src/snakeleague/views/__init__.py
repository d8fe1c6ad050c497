"""Pages, pictures and terminal text for a game, a run or a tournament."""
