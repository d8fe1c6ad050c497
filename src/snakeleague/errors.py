"""The one exception that stands for bad input."""

import contextlib
from collections.abc import Iterator


class SnakeleagueError(ValueError):
    """Input that cannot be used. The message names the cause and is fit to show a user."""


@contextlib.contextmanager
def located(place: object) -> Iterator[None]:
    """Have errors name this place."""
    try:
        yield
    except SnakeleagueError as error:
        error.args = (f"{place}: {error}",)
        raise


def check_range(name: str, value: int, low: int, high: int) -> None:
    if not isinstance(value, int) or not low <= value <= high:
        raise SnakeleagueError(f"{name} must be a whole number from {low} to {high}, not {value!r}")
