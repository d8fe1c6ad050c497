"""The results that a training run keeps in its `run.sqlite`. The run may still be going."""

import shutil
import sqlite3
import tomllib
from collections import Counter
from collections.abc import Hashable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import safetensors

from snakeleague.errors import SnakeleagueError
from snakeleague.ratings.read.folders import Folder
from snakeleague.ratings.read.reading import Reading
from snakeleague.ratings.results import Results

_VERSION = 2

_Row = tuple[int, str, str, int, int, int]  # iteration, a, b, wins, draws, losses


def _query(path: Path, mode: str) -> list[object]:
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode={mode}", uri=True)) as database:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > _VERSION:
            raise SnakeleagueError(
                f"this run has format {version}, and this snakeleague reads up to {_VERSION}; "
                "upgrade snakeleague"
            )
        if version < 1:
            raise SnakeleagueError("this is not the database of a training run")
        query = "SELECT iteration, a, b, wins, draws, losses FROM results ORDER BY rowid"
        return database.execute(query).fetchall()


def _committed_rows(path: Path) -> list[object]:
    """A writer that died mid-commit leaves a journal. It is rolled back in a copy."""
    try:
        return _query(path, "ro")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname != "SQLITE_READONLY_ROLLBACK":
            raise
    with TemporaryDirectory() as scratch:
        for name in (f"{path.name}-journal", path.name):
            shutil.copyfile(path.resolve().with_name(name), Path(scratch, name))
        return _query(Path(scratch, path.name), "rw")


def _network(checkpoint: Path) -> Hashable | None:
    """Its identity as an arena has it: the weights' checksum, and how it picks its moves."""
    try:
        with safetensors.safe_open(checkpoint, "numpy") as file:
            checksum = msgspec.json.decode((file.metadata() or {})["snakeleague"])["sha256"]
    except (OSError, KeyError, safetensors.SafetensorError, msgspec.DecodeError):
        return None
    return "network", checksum, "greedy", ""


def _game_and_seed(config: Path) -> tuple[str, str]:
    """The game is its factory, or empty for Battlesnake. Without a config, both are the default."""
    try:
        settings = tomllib.loads(config.read_text("utf-8-sig")) if config.exists() else {}
    except tomllib.TOMLDecodeError as error:
        raise SnakeleagueError(f"{config.name} is damaged: {error}") from None
    game = settings.get("game")
    return game if isinstance(game, str) else "", str(settings.get("seed", 0))


def read_run(path: Path, reading: Reading) -> Folder:
    """A run's rated games, less those of a copy of it that has been read already."""
    rows: list[_Row] = []
    try:
        for row in _committed_rows(path):
            rows.append(msgspec.convert(row, _Row))
    except sqlite3.Error as error:
        raise SnakeleagueError(f"cannot read the run's database: {error}") from None
    except msgspec.ValidationError as error:
        raise SnakeleagueError(f"row {len(rows) + 1} of the results: {error}") from None

    game, seed = _game_and_seed(path.with_name("config.toml"))
    # A network is `a` when it joins the league, so whoever is only ever `b` is a bot.
    identities: dict[str, Hashable | None] = {row[2]: ("bot", game, row[2]) for row in rows}
    for name in {row[1] for row in rows}:
        identities[name] = _network(path.parent / "checkpoints" / f"{name}.safetensors")
    results, earlier = Results(), Counter[_Row]()
    for row in rows:
        _, a, b, *counts = row
        earlier[row] += 1
        players = identities[a] or path, identities[b] or path
        if reading.is_new((seed, players, row, earlier[row]), sum(counts)):
            results.add_pair(a, b, *counts)
    return Folder(results, identities)
