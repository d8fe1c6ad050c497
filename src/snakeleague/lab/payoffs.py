"""A game from a CSV file: the columns' moves along the top, the rows' moves down the side."""

import io
import re
from itertools import zip_longest
from pathlib import Path

import numpy as np

from snakeleague.errors import SnakeleagueError, located
from snakeleague.lab.matrix import MatrixGame
from snakeleague.ratings.elo import Floats
from snakeleague.records.results import Reading
from snakeleague.records.results.cells import player_name, quoted
from snakeleague.records.results.delimited import Table, find_table
from snakeleague.records.results.matrix import Square, cell_reader, read_square
from snakeleague.system.text import tidy

MAX_CHARACTERS = 1_000_000
_NUMBER = re.compile(r"[-+\u2212]?[\d.,]+")
_TOTAL = re.compile(r"(grand )?totals?|sum", re.IGNORECASE)
_SHAPE = "a payoff table has the names of two or more moves along its top and down its first column"


def read_game(path: Path, reading: Reading) -> MatrixGame:
    """Read what each row gains against each column. Both sides have the same moves, or none."""
    with reading.of_file(path):
        with path.open(encoding="utf-8-sig", newline="") as file:
            text = file.read(MAX_CHARACTERS + 1)
        if len(text) > MAX_CHARACTERS:
            raise SnakeleagueError(f"the file is past the limit of {MAX_CHARACTERS:,} characters")
        return _parse(text, reading, path.stem)


def _parse(text: str, reading: Reading, name: str) -> MatrixGame:
    table = find_table(
        io.StringIO(text, newline=""), reading, _is_header, lambda _: SnakeleagueError(_SHAPE)
    )
    if _NUMBER.fullmatch(tidy(table.headings[0])):
        raise SnakeleagueError(f"{_SHAPE}; this one starts with {quoted(table.headings[0])}")
    rows = list(table.rows())
    top = {text.casefold() for text in _filled(table.headings)}
    if not any(_filled(cells)[0].casefold() in top for _, cells in rows if _filled(cells)):
        return _two_sided(table, rows, reading, name)
    square = read_square(io.StringIO(text, newline=""), reading, blank_is_zero=False)
    return MatrixGame(_with_diagonal(square), square.names, name=name)


def _with_diagonal(square: Square) -> Floats:
    """Where the two sides share a fixed sum, a move gains half of it against itself."""
    values = square.values
    if len(values) < 2 or not (blank := np.isnan(values)).any():
        return values
    sums = (values + values.T)[~np.eye(len(values), dtype=bool)]
    if np.ptp(sums) > 1e-9:
        i = int(blank.diagonal().argmax())
        raise SnakeleagueError(
            f"line {square.lines[i]}: what {quoted(square.names[i])} gains against itself is "
            "missing, and the other cells do not tell"
        )
    return np.where(blank, sums[0] / 2, values)


def _filled(cells: list[str]) -> list[str]:
    return [text for text in map(tidy, cells) if text]


def _is_header(cells: list[str], below: list[str]) -> bool:
    """It has two names or more, and the row below has a name and a number."""
    row = _filled(below)
    return len(_filled(cells)) > 1 and bool(re.search(r"\d", "".join(row[1:])))


def _two_sided(
    table: Table, rows: list[tuple[int, list[str]]], reading: Reading, name: str
) -> MatrixGame:
    """A table whose sides have different moves, so that cells go by position alone."""
    left = next(i for i, cell in enumerate(rows[0][1]) if cell.strip())  # the column of names
    top = [tidy(text) for text in table.headings[left + 1 :]]
    columns = _filled(top)
    texts = [cell for _, cells in rows for cell in cells[left + 1 :]]
    read = cell_reader(texts, reading, table.decimal)
    moves, payoffs = [], []
    for line, cells in rows:
        with located(f"line {line}"):
            pairs = list(zip_longest(top, cells[left + 1 :], fillvalue=""))
            if any(tidy(cell) and not move for move, cell in pairs):
                raise SnakeleagueError(f"a cell has no move above it; {_SHAPE}")
            payoffs.append([read(cell) for move, cell in pairs if move])
            moves.append(player_name("".join(cells[: left + 1])))
    for names in moves, columns:
        if names and all(map(_NUMBER.fullmatch, names)):
            raise SnakeleagueError(f"{_SHAPE}; {quoted(names[0])} is a number, not a name")
    for total in filter(_TOTAL.fullmatch, moves + columns):
        raise SnakeleagueError(f"{quoted(total)} is not a move; remove the totals")
    return MatrixGame(payoffs, moves, columns, name)
