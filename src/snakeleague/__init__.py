"""Battlesnake by self-play: train against a league, rate every player, serve the result."""
