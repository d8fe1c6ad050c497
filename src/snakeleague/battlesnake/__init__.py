"""Battlesnake: the rules, the wire format, what a network sees, and the built-in bots."""
