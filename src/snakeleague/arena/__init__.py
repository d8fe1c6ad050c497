"""Tournaments between any players. The manual is docs/arena.md.

players -> plan -> engine (batched or live) -> records -> standings
"""
