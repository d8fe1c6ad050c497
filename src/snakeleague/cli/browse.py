"""Opening a page that Python serves."""

import contextlib
import sys
import threading
import time
import webbrowser
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from snakeleague.views.local import Actions

Port = Annotated[int, typer.Option(min=0, max=65535, help="Of the page; 0 takes any free one.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")]


@contextlib.contextmanager
def showing(page: bytes, actions: "Actions", port: int, no_browser: bool) -> Iterator[None]:
    from snakeleague.views.local import serving

    with serving(page, actions, port) as address:
        print(f"The page is at {address}", flush=True)
        if sys.stdout.isatty() and not no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        yield


def show_until_stopped(page: bytes, actions: "Actions", port: int, no_browser: bool) -> None:
    with contextlib.suppress(KeyboardInterrupt), showing(page, actions, port, no_browser):
        print("Ctrl-C stops it.", file=sys.stderr)
        while True:  # On Windows, Ctrl-C ends a sleep, but not a wait for a lock or an event.
            time.sleep(3600)
