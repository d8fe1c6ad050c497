"""Printing for all commands. Users' text is never read as markup or as terminal codes."""

import csv
import functools
import io
import json
import logging
import sys
from collections.abc import Iterable, Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

_JOINERS = "\u200c\u200d"  # They belong to words in Persian, and to many emoji.


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would otherwise obey."""
    return "".join(c if c.isprintable() or c in _JOINERS else ascii(c)[1:-1] for c in text)


def console(*, stderr: bool = False) -> Console:
    """A console without markup, which folds lines only on a terminal."""
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else 10_000
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def print_table(
    headers: Sequence[str], rows: Iterable[Sequence[object]], *, text_columns: int = 1
) -> None:
    """Print a table whose first `text_columns` columns are aligned left and the rest right."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, header in enumerate(headers):
        side = index < text_columns
        table.add_column(printable(header), justify="left" if side else "right", overflow="fold")
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    console().print(table)


def print_json(document: object) -> None:
    """Print one strict JSON document."""
    print(json.dumps(document, indent=2, allow_nan=False))


def warn(message: str) -> None:
    """Tell the user on standard error of something that does not stop the command."""
    print(f"warning: {printable(message)}", file=sys.stderr, flush=True)


class CompileProgress(logging.Handler):
    """It lists the kernels that are compiled, under a line that says why."""

    begun = False

    def emit(self, record: logging.LogRecord) -> None:
        if not self.begun:
            self.begun = True
            print("Compiling for this machine, which is done only once:", file=sys.stderr)
        print(" ", record.getMessage().removeprefix("snakeleague."), file=sys.stderr, flush=True)


@functools.cache
def show_compiling() -> None:
    """From now on, name each kernel on standard error as the program begins to wait for it."""
    log = logging.getLogger("snakeleague.jit")
    log.addHandler(CompileProgress())
    log.setLevel(logging.INFO)
    log.propagate = False


def csv_text(rows: Sequence[Mapping[str, object]], floats: str) -> str:
    """A table for a spreadsheet, headed by the first row's keys. `floats` is their format."""

    def cell(value: object) -> object:
        if isinstance(value, str):  # A spreadsheet would run some texts as formulas.
            return "'" * value.startswith(("=", "+", "-", "@")) + printable(value)
        return format(value, floats) if isinstance(value, float) else value

    text = io.StringIO()
    lines: list[Sequence[object]] = [
        list(rows[0]),
        *([row.get(key) for key in rows[0]] for row in rows),
    ]
    csv.writer(text, lineterminator="\n").writerows(map(cell, line) for line in lines)
    return text.getvalue()
