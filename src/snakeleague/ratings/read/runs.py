"""The results that a training run keeps in its `run.sqlite`. The run may still be going."""

import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec

from snakeleague.errors import SnakeleagueError
from snakeleague.ratings.read.reading import Reading

_VERSION = 1
_ANCHOR = "heuristic"


def read_run(path: Path, reading: Reading) -> None:
    """Add a run's games, and suggest its fixed opponent as the anchor."""
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > _VERSION:
                raise SnakeleagueError(
                    f"this run has format {version}, and this snakeleague reads format {_VERSION}; "
                    "upgrade snakeleague"
                )
            if version != _VERSION:
                raise SnakeleagueError("this is not the database of a training run")
            rows = database.execute("SELECT a, b, wins, draws, losses FROM results").fetchall()
    except sqlite3.Error as error:
        raise SnakeleagueError(f"cannot read the run's database: {error}") from None
    for number, row in enumerate(rows, 1):
        try:
            a, b, wins, draws, losses = msgspec.convert(row, tuple[str, str, int, int, int])
            reading.results.add_pair(a, b, wins, draws, losses)
        except (SnakeleagueError, msgspec.ValidationError) as error:
            raise SnakeleagueError(f"row {number} of the results: {error}") from None
        if _ANCHOR in (a, b) and a != b and wins + draws + losses:
            reading.anchor = _ANCHOR
