"""The one exception that stands for bad input."""

import contextlib
from collections.abc import Iterator


class SnakeleagueError(ValueError):
    """Input that cannot be used. The message names the cause and is fit to show a user."""


@contextlib.contextmanager
def located(place: object, *foreign: type[Exception]) -> Iterator[None]:
    """Have errors name this place. Those of the `foreign` kinds stand for bad input too."""
    try:
        yield
    except SnakeleagueError as error:
        error.args = (f"{place}: {error}",)
        raise
    except foreign as error:
        raise SnakeleagueError(f"{place}: {error}") from None


def check_between(name: str, value: float, low: float, high: float) -> None:
    """NaN is refused too."""
    if not low <= value <= high:
        raise SnakeleagueError(f"{name} must be from {low:,} to {high:,}, not {value:,}")


def check_version(what: object, found: int, known: int) -> None:
    if found > known:
        raise SnakeleagueError(
            f"{what} has format version {found}, and this snakeleague reads up to {known}: "
            "upgrade snakeleague"
        )


def check_range(name: str, value: int, low: int, high: int) -> None:
    if not isinstance(value, int) or not low <= value <= high:
        raise SnakeleagueError(f"{name} must be a whole number from {low} to {high}, not {value!r}")
