"""Square tables: the players along the top and down the side, and a number for each pairing."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from snakeleague.errors import SnakeleagueError, located
from snakeleague.ratings.elo import Floats
from snakeleague.ratings.results import MAX_COUNT
from snakeleague.records.results.cells import decimal_mark, number, player_name, quoted
from snakeleague.records.results.delimited import find_table
from snakeleague.records.results.reading import Reading
from snakeleague.system.text import tidy

MAX_SIDE = 1_000
_MARGINS = {"total", "totals", "grand total", "sum"}
_SHAPE = "a square table has the same players along its top and down its first column"
_UNKNOWN = {"na", "n/a", "nan"}
_BLANKS = {"", "-", "--", "\u2013", "\u2014", "x", "*", *_UNKNOWN}
_PAYOFF = r"([-+\u2212]?(?:0|[1-9]\d*)(?:\.\d+)?)"
_PAIR = re.compile(rf"[(\[]? ?{_PAYOFF} ?[,;] ?{_PAYOFF} ?[)\]]?")
_ONE_NUMBER = re.compile(r"[-+\u2212]?\d+,\d+|[-+\u2212]?\d+,\d{3}\.\d+")


@dataclass(frozen=True)
class Square:
    """A table of numbers about pairs of players."""

    names: list[str]
    values: Floats  # (players, players) the row against the column; NaN on a blank diagonal
    lines: list[int]  # where each row stands in the file


def _label_column(cells: list[str]) -> int:
    """Where a row's name stands: a spreadsheet may leave empty columns to its left."""
    return next((i for i, cell in enumerate(cells) if cell.strip()), 0)


def _is_header(cells: list[str], below: list[str]) -> bool:
    """The first row's player must be among those along the top."""
    names = [tidy(cell).casefold() for cell in cells if cell.strip()]
    first = tidy(below[_label_column(below)]).casefold() if len(below) > 1 else None
    return len(names) > 1 and first in names


def _explain(cells: list[str]) -> SnakeleagueError:
    return SnakeleagueError(f"{_SHAPE}; found " + ", ".join(map(quoted, cells[:12])))


def cell_reader(
    cells: Iterable[str], reading: Reading, decimal: str | None, *, wins: bool = False
) -> Callable[[str], float]:
    """What reads a cell of this table. Only all cells together tell what a comma in one means."""
    texts = [text for text in dict.fromkeys(map(tidy, cells)) if text.lower() not in _BLANKS]
    if wins and (rates := [text for text in texts if "%" in text]):
        raise SnakeleagueError(f"{quoted(rates[0])} is not a number of wins; use --matrix payoffs")
    pairs = [pair for text in texts if (pair := _PAIR.fullmatch(text))]
    if not wins and texts and len(pairs) == len(texts):
        if not all(_ONE_NUMBER.fullmatch(text) for text in texts):
            return _first_of(pairs)
        if reading.decimal == "." and not all(re.search(r",\d{3}$", text) for text in texts):
            return _first_of(pairs)
        # No game of two payoffs gives one side 0 throughout: these are rates.
        if not reading.decimal and any(pair[1] != "0" for pair in pairs):
            raise SnakeleagueError(
                f"{quoted(texts[0])} may be two payoffs or one number with a decimal comma; say "
                "which with --decimal point or --decimal comma"
            )
    proofs = {decimal_mark(text.removesuffix("%")): text for text in texts}
    marks = proofs.keys() - {None}
    if len(marks) > 1:
        raise SnakeleagueError(
            f"{quoted(proofs['.'])} has a decimal point and {quoted(proofs[','])} a comma; write "
            "one number in each cell, with one kind of mark"
        )
    mark = reading.decimal or (marks.pop() if marks else decimal)
    return lambda text: number(text, mark)


def _first_of(pairs: list[re.Match[str]]) -> Callable[[str], float]:
    """The row's payoff tells all of a game in which each cell's two have the same sum."""
    both = {pair[0]: (number(pair[1], "."), number(pair[2], ".")) for pair in pairs}
    for text, payoffs in both.items():
        if abs(sum(payoffs) - sum(both[pairs[0][0]])) > 1e-9:
            raise SnakeleagueError(
                f"the cells hold two payoffs each, and {quoted(pairs[0][0])} and {quoted(text)} "
                "have different sums; only a zero-sum or constant-sum game can be used"
            )
    return lambda text: both[tidy(text)][0] if tidy(text) in both else number(text, ".")


def read_square(lines: Iterator[str], reading: Reading, *, blank_is_zero: bool) -> Square:
    """Read the table. Rows and columns are matched by name, so their order may differ."""
    table = find_table(lines, reading, _is_header, _explain)
    top = [tidy(text) for text in table.headings]
    if sum(map(bool, top)) > MAX_SIDE + 1:
        raise SnakeleagueError(f"a square table is limited to {MAX_SIDE:,} players")
    rows: dict[str, tuple[int, list[str]]] = {}
    left = None
    for line, cells in table.rows():
        if left is None:
            left = _label_column(cells)
            if len(cells) == len(top) + 1 and cells[-1].strip():  # R leaves out the corner
                top.insert(0, "")
            top[: left + 1] = [""] * (left + 1)
        cells += [""] * (len(top) - len(cells))
        with located(f"line {line}"):
            name = _match_name(player_name(cells[left]), top)
            if name.casefold() in _MARGINS:
                raise SnakeleagueError(f"{quoted(name)} is not a player; remove its row and column")
            if name in rows:
                raise SnakeleagueError(f"{quoted(name)} has a second row")
            if any(c.strip() for i, c in enumerate(cells) if i > left and not any(top[i : i + 1])):
                raise SnakeleagueError("a cell has no player above it")
        rows[name] = line, cells
        if name != tidy(cells[left]):  # only the case differs, and the rows' spelling is kept
            rows[tidy(cells[left])] = rows.pop(name)
            top[top.index(name)] = tidy(cells[left])

    position = {name: i for i, name in enumerate(top) if name}
    for i, name in enumerate(top):
        if name and (name not in rows or position[name] != i):
            problem = "has no row" if name not in rows else "appears twice"
            raise SnakeleagueError(f"the column {quoted(name)} {problem}; {_SHAPE}")
    texts = [cells[i] for _, cells in rows.values() for i in position.values()]
    read = cell_reader(texts, reading, table.decimal, wins=blank_is_zero)
    values = np.full((len(rows), len(rows)), np.nan)
    for i, (line, cells) in enumerate(rows.values()):
        for j, name in enumerate(rows):
            text = cells[position[name]]
            try:
                if not ((blank_is_zero or i == j) and text.strip().lower() in _BLANKS):
                    values[i, j] = read(text)
                if abs(values[i, j]) > MAX_COUNT:
                    raise SnakeleagueError(f"{quoted(text)} is past the limit of {MAX_COUNT:,.0f}")
            except SnakeleagueError as error:
                raise SnakeleagueError(f"line {line}, under {quoted(name)}: {error}") from None
    names, row_lines = list(rows), [line for line, _ in rows.values()]
    if not blank_is_zero:
        return Square(names, values, row_lines)
    # A pivot table leaves no wins blank, but so does someone who filled in only one triangle.
    upper = np.triu(np.ones_like(values, bool), 1)
    for half in upper, upper.T:
        if np.isnan(values[half]).all() and len(lone := np.argwhere(half & (values.T > 0))):
            i, j = lone[0]
            raise SnakeleagueError(
                f"line {row_lines[i]}, under {quoted(names[j])}: half of the table is blank, which "
                "may mean no wins or not filled in; write 0 for no wins"
            )
    for i, j in np.argwhere(np.isnan(values) & (values.T > 0)):
        if (text := rows[names[i]][1][position[names[j]]].strip()).lower() in _UNKNOWN:
            raise SnakeleagueError(
                f"line {row_lines[i]}, under {quoted(names[j])}: {quoted(text)} may mean no wins "
                "or an unknown number; write 0 for no wins"
            )
    return Square(names, np.nan_to_num(values), row_lines)


def _match_name(name: str, top: list[str]) -> str:
    """The heading that stands for this row's player."""
    if name in top:
        return name
    alike = [text for text in top if text.casefold() == name.casefold()]
    if len(alike) != 1:
        raise SnakeleagueError(f"{quoted(name)} has a row but no column; {_SHAPE}")
    return alike[0]


def add_wins(table: Square, reading: Reading) -> None:
    """Add a table of wins. A half on both sides is a draw."""
    wins = table.values
    halves = wins % 1 == 0.5
    odd = (wins < 0) | ((wins % 1 != 0) & ~(halves & halves.T))
    np.fill_diagonal(odd, False)
    if odd.any():
        i, j = np.argwhere(odd)[0]
        raise SnakeleagueError(
            f"line {table.lines[i]}, under {quoted(table.names[j])}: {wins[i, j]:g} is not a "
            "number of wins; for rates or returns use --matrix payoffs"
        )
    whole, drawn = np.floor(wins).tolist(), halves.tolist()
    for i, a in enumerate(table.names):
        for j, b in enumerate(table.names[:i]):
            reading.results.add_pair(a, b, whole[i][j], drawn[i][j], whole[j][i])
