"""CSV files: finding the header and the separator, and walking the rows below it."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, repeat

from snakeleague.errors import SnakeleagueError
from snakeleague.records.results.cells import heading, quoted
from snakeleague.records.results.columns import Columns, find_columns, no_columns
from snakeleague.records.results.reading import Reading
from snakeleague.records.results.rows import Rows

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50  # lines
_BLOCK = 2_000  # lines


@dataclass
class Table:
    """A file's header, and the lines below it that are yet to be read."""

    headings: list[str]
    separator: str
    lines: Iterator[str]
    lines_read: int

    @property
    def decimal(self) -> str | None:
        """Beside any separator but a comma, either decimal mark may be meant."""
        return "." if self.separator == "," else None

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """The line number and the cells of each row that is not blank."""
        return _rows(self.lines, self.separator, self.lines_read)


def find_table(
    lines: Iterator[str],
    reading: Reading,
    is_header: Callable[[list[str], list[str]], bool],
    explain: Callable[[list[str]], SnakeleagueError],
) -> Table:
    """Take the first line that `is_header`, judged with the row below it, under any separator."""
    head = list(islice(lines, _HEADER_WITHIN))
    widest: list[str] = []
    for index in range(len(head)):
        for separator in _SEPARATORS:
            rows = _rows(iter(head[index:]), separator, index)
            try:
                line, cells = next(rows, (0, []))
            except SnakeleagueError:
                continue
            if line != index + 1:
                continue
            try:
                below = next(rows, (0, []))[1]
            except SnakeleagueError:
                below = []
            if is_header(cells, below):
                _report_skipped(head[:index], reading)
                rest = chain(head[index:], lines)
                next(_rows(rest, separator, index))
                breaks = sum(cell.count("\n") for cell in cells)  # in a heading that wraps
                return Table(cells, separator, rest, line + breaks)
            widest = max(widest, [cell for cell in cells if cell.strip()], key=len)
    if len(head) > 1 and head[1].startswith('{"'):
        raise SnakeleagueError(f"line 1: {quoted(head[0].strip())} is not JSON; remove it")
    raise explain(widest) if widest else SnakeleagueError("the file holds no table")


def _report_skipped(titles: list[str], reading: Reading) -> None:
    for line, text in enumerate(titles, 1):
        if text.strip(_SEPARATORS + ' "\r\n') and not text.lower().startswith("sep="):
            reading.warn(f"line {line}: skipped {quoted(text.strip())}, above the header")


def _rows(lines: Iterator[str], separator: str, skipped: int) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield line, cells
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise SnakeleagueError(f"line {line}: broken CSV ({error}); check the quotes") from None


def read_delimited(lines: Iterator[str], reading: Reading) -> None:
    """Add the matches in a CSV file."""
    table = find_table(
        lines,
        reading,
        lambda cells, _: find_columns(cells, reading) is not None,
        lambda cells: no_columns(cells, reading),
    )
    columns = find_columns(table.headings, reading)
    assert columns is not None
    rows = Rows(reading, table.decimal)
    add = rows.adder(columns)
    width = max(i for i, text in enumerate(table.headings) if text.strip()) + 1
    last, keys = max(columns.at.values()), list(map(heading, table.headings))
    header_line = line = table.lines_read
    if "place" not in columns.at and not columns.ids:
        _add_plain_blocks(table, columns, rows)
    for line, cells in table.rows():
        try:
            if len(cells) != width:
                _check_width(cells, width, table.headings[last], last)
                cells += [""] * (width - len(cells))
            # Files that were joined end to end repeat their header.
            if cells[last] != table.headings[last] or list(map(heading, cells)) != keys:
                add(cells, line)
        except SnakeleagueError as error:
            raise SnakeleagueError(f"line {line}: {error}") from None
    if line == table.lines_read == header_line:
        reading.warn("there are no rows below the header")
    rows.finish()


def _add_plain_blocks(table: Table, columns: Columns, rows: Rows) -> None:
    """A short cut for big files: while all is regular, split a block of lines at once.

    Quotes, blank lines and bad rows are left in `table`, for the loop that goes row by row.
    """
    width, separator, last = len(table.headings), table.separator, max(columns.at.values())
    while block := list(islice(table.lines, _BLOCK)):
        text = separator.join(map(str.rstrip, block, repeat("\r\n")))
        cells = text.split(separator)
        by_column = [cells[i::width] for i in range(width)]
        if (
            '"' in text
            or set(map(str.count, block, repeat(separator))) != {width - 1}
            or table.headings[last] in map(str.lstrip, set(by_column[last]))
            or not table.headings[-1].strip()
        ):
            break
        try:
            rows.add_duels(columns, by_column)
        except SnakeleagueError:
            break
        table.lines_read += len(block)
    table.lines = chain(block, table.lines)


def _check_width(cells: list[str], width: int, last_heading: str, last: int) -> None:
    """Empty cells may be added to a row's end, and cells that we do not need left off it."""
    if len(cells) <= last:
        raise SnakeleagueError(f"the row starting {quoted(cells[0])} has no {quoted(last_heading)}")
    if "".join(cells[width:]).strip():
        raise SnakeleagueError(
            "the row has more cells than the header; put quotes round a name or a number that "
            "holds the separator"
        )
