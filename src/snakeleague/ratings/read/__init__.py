"""Reading results from files and folders. A file's kind is told from its content, not its name."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from snakeleague.errors import SnakeleagueError
from snakeleague.ratings.read.arenas import read_arena
from snakeleague.ratings.read.cells import tidy
from snakeleague.ratings.read.delimited import read_delimited
from snakeleague.ratings.read.json_lines import read_json, starts_json
from snakeleague.ratings.read.matrix import Square, add_wins, read_square
from snakeleague.ratings.read.reading import Reading
from snakeleague.ratings.read.runs import read_run

__all__ = ["Reading", "Square", "read_matches", "read_payoffs", "read_wins", "tidy"]

MAX_LINE = 4_000_000  # characters

# A folder is known by a file that it holds. Its reader is given the path of that file.
FOLDER_READERS: dict[str, Callable[[Path, Reading], None]] = {
    "run.sqlite": read_run,
    "arena.json": read_arena,
}


def read_matches(path: Path, reading: Reading) -> None:
    """Add the games in a match file, an official game file or one of our folders."""
    with _naming(path):
        if path.is_dir():
            held = [name for name in FOLDER_READERS if (path / name).is_file()]
            if not held:
                raise SnakeleagueError(
                    f"this folder holds no {' or '.join(FOLDER_READERS)}; to rate the files in "
                    f"it, name them, as in {path / '*.jsonl'}"
                )
            path = path / held[0]
        reading.source = str(path)
        if path.name in FOLDER_READERS and path.is_file():
            FOLDER_READERS[path.name](path, reading)
            return
        lines, head = _lines(path), []
        for line in lines:
            head.append(line)
            if line.strip():
                read = read_json if starts_json(line) else read_delimited
                read(chain(head, lines), reading)
                return
        raise SnakeleagueError("the file is empty")


def read_wins(path: Path, reading: Reading) -> None:
    """Add a square table of each row's wins over each column."""
    with _naming(path):
        reading.source = str(path)
        add_wins(read_square(_lines(path), reading, blank_is_zero=True), reading)


def read_payoffs(path: Path, reading: Reading) -> Square:
    """Read a square table of what each row gains against each column."""
    with _naming(path):
        reading.source = str(path)
        return read_square(_lines(path), reading, blank_is_zero=False)


def _lines(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        while line := file.readline(MAX_LINE):
            if len(line) == MAX_LINE:
                raise SnakeleagueError(f"a line is past the limit of {MAX_LINE:,} characters")
            yield line


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Put the path in front of whatever goes wrong."""
    try:
        yield
    except UnicodeDecodeError:
        raise SnakeleagueError(f"{path}: not UTF-8 text; save it as 'CSV UTF-8'") from None
    except OSError as error:
        raise SnakeleagueError(f"{path}: {error.strerror}") from None
    except SnakeleagueError as error:
        raise SnakeleagueError(f"{path}: {error}") from None
