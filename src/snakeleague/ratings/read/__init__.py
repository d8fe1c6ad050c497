"""Reading results from files and folders. A file's kind is told from its content, not its name."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from snakeleague.errors import SnakeleagueError
from snakeleague.ratings.read.arenas import GAMES_FILE, PLAN_FILE, note_endings, read_arena
from snakeleague.ratings.read.cells import tidy
from snakeleague.ratings.read.delimited import read_delimited
from snakeleague.ratings.read.folders import Folder, name_players
from snakeleague.ratings.read.json_lines import read_json, starts_json
from snakeleague.ratings.read.matrix import Square, add_wins, read_square
from snakeleague.ratings.read.reading import Reading
from snakeleague.ratings.read.runs import read_run
from snakeleague.ratings.read.spellings import settle_spellings
from snakeleague.ratings.results import add_results

__all__ = [
    "Reading",
    "Square",
    "read_matches",
    "read_payoffs",
    "read_wins",
    "settle_spellings",
    "tidy",
]

MAX_LINE = 4_000_000  # characters
_PGN_TAG = re.compile(r'\s*\[\s*\w+\s*"')

# A folder is known by a file that it holds. Its reader is given the path of that file.
FOLDER_READERS: dict[str, Callable[[Path, Reading], Folder]] = {
    "run.sqlite": read_run,
    PLAN_FILE: read_arena,
}


def read_matches(paths: Path | Sequence[Path], reading: Reading) -> None:
    """Add the games in match files, game files and our folders, in the order given.

    Records from `serve --record` are only listed, in `reading.served`.
    """
    paths = [_own_file(path) for path in ([paths] if isinstance(paths, Path) else paths)]
    if len({path.resolve() for path in paths}) < len(paths):
        raise SnakeleagueError("a file or folder is named twice")
    folders = {}
    for path in paths:
        if path.name in FOLDER_READERS and path.is_file():
            with _naming(path.parent, reading):
                folders[path] = FOLDER_READERS[path.name](path, reading)
    if len(folders) < len(paths):
        for folder in (path.parent for path in folders if path.name == PLAN_FILE):
            with _naming(folder, reading):
                note_endings(folder, reading)
    names = name_players(folders, reading)
    for path in paths:
        with _naming(path, reading):
            if path in folders:
                add_results(reading.results, folders[path].results, names[path])
            else:
                _read_file(path, reading)
    reading.count_watched()


def _own_file(path: Path) -> Path:
    """For one of our folders, or an arena's games, the file that the folder is known by."""
    if path.name == GAMES_FILE and path.with_name(PLAN_FILE).is_file():
        return path.with_name(PLAN_FILE)
    if not path.is_dir():
        return path
    held = [path / name for name in FOLDER_READERS if (path / name).is_file()]
    if len(held) > 1:
        raise SnakeleagueError(f"{path} holds a run and an arena; name {held[0]} or {held[1]}")
    if not held:
        raise SnakeleagueError(
            f"{path}: this folder holds no {' or '.join(FOLDER_READERS)}; to rate the files in "
            f"it, name them, as in {path / '*.jsonl'}"
        )
    return held[0]


def _read_file(path: Path, reading: Reading) -> None:
    lines, head = _lines(path), []
    for line in lines:
        head.append(line)
        if line.strip() and not line.startswith(("%", ";")):  # comments may open a PGN file
            break
    if not any(map(str.strip, head)):
        raise SnakeleagueError("the file is empty")
    if _PGN_TAG.match(line):
        from snakeleague.ratings.read.pgn import read_pgn  # its library is slow to load

        read_pgn(chain(head, lines), reading)
    else:
        (read_json if starts_json(line) else read_delimited)(chain(head, lines), reading)


def read_wins(path: Path, reading: Reading) -> None:
    """Add a square table of each row's wins over each column."""
    with _naming(path, reading):
        add_wins(read_square(_lines(path), reading, blank_is_zero=True), reading)


def read_payoffs(path: Path, reading: Reading) -> Square:
    """Read a square table of what each row gains against each column."""
    with _naming(path, reading):
        return read_square(_lines(path), reading, blank_is_zero=False)


def _lines(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        while line := file.readline(MAX_LINE):
            if len(line) == MAX_LINE:
                raise SnakeleagueError(f"a line is past the limit of {MAX_LINE:,} characters")
            yield line


@contextmanager
def _naming(path: Path, reading: Reading) -> Iterator[None]:
    """Put the path in front of whatever goes wrong, and of any warning."""
    reading.source = str(path)
    try:
        yield
    except UnicodeDecodeError:
        raise SnakeleagueError(f"{path}: not UTF-8 text; save it as 'CSV UTF-8'") from None
    except OSError as error:
        raise SnakeleagueError(f"{path}: {error.strerror}") from None
    except SnakeleagueError as error:
        raise SnakeleagueError(f"{path}: {error}") from None
