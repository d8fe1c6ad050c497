"""What happened in a game, which moves decided it, and how to make a snake better."""
