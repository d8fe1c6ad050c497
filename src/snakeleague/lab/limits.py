"""Refusing numbers that an experiment cannot use."""

from snakeleague.errors import SnakeleagueError


def require(name: str, value: float, low: float, high: float) -> None:
    """Refuse a value that is not from `low` to `high`. NaN is not."""
    if not low <= value <= high:
        raise SnakeleagueError(f"{name} must be from {low:,} to {high:,}, not {value:,}")


def require_seed(seed: int) -> None:
    require("--seed", seed, 0, 2**64 - 1)
