"""One line of progress: redrawn on a terminal, and anywhere else printed now and then."""

import contextlib
import time
from collections.abc import Callable, Iterator

from rich.text import Text

from snakeleague.views.console import console, printable

_SECONDS_PER_LINE = 10


@contextlib.contextmanager
def showing_status() -> Iterator[Callable[[str], None]]:
    screen, due = console(stderr=True), time.monotonic() + _SECONDS_PER_LINE

    def print_line(text: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_PER_LINE
            screen.print(printable(text))

    if screen.is_terminal:
        with screen.status("Starting; the first time, compiling takes up to a minute.") as status:
            yield lambda text: status.update(Text(printable(text)))
    else:
        yield print_line
