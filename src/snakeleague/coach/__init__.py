"""What happened in a game, and which moves decided it."""
