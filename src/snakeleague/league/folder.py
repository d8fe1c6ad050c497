"""The run folder. `state.safetensors` is written last, and is what a resumed run trusts."""

import contextlib
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import filelock
import msgspec
from numpy.typing import NDArray

from snakeleague.errors import SnakeleagueError
from snakeleague.league.pool import Member
from snakeleague.league.standings import Result
from snakeleague.model import Network, load_network, save_network
from snakeleague.model.checkpoint import read_arrays, write_arrays

FORMAT_VERSION = 2
CONFIG, STATE, DATABASE = "config.toml", "state.safetensors", "run.sqlite"
BEST, FINAL = "best.safetensors", "model-final.safetensors"

_TABLES = {
    "results": "a TEXT, b TEXT, wins INT, draws INT, losses INT",
    "players": "name TEXT, kind TEXT, elo REAL, low REAL, high REAL, promoted INT",
    "opponents": "name TEXT, games INT, points REAL",
    "warnings": "kind TEXT, message TEXT",
    "metrics": """seconds REAL, duration REAL, decisions INT, samples INT, games INT, turns INT,
        wins INT, draws INT, losses INT, entropy REAL, policy_loss REAL, value_loss REAL, kl REAL,
        learning_rate REAL, entropy_weight REAL, epsilon REAL""",
    "verdicts": "a TEXT, b TEXT, wins INT, draws INT, losses INT",
}
_ADDED_METRICS = ("clip_fraction", "explained_variance")
"""In version 2, as is the table of verdicts."""


class State(msgspec.Struct):
    """What a run knows besides its arrays and its database."""

    config: dict[str, Any]
    iteration: int = 0
    seconds: float = 0.0
    snapshots: int = 0
    best: str = ""
    members: list[Member] = []
    recent: list[str] = []
    """The latest players to have joined."""
    warned: dict[str, int] = {}
    """For each kind of warning, the last snapshot at which it held."""
    searching: bool = False
    """Whether the phase of training on search has begun."""
    start: str = ""
    """The trained snapshot that the run, or its latest extension, set out to beat."""
    extended_at: tuple[int, float] | None = None
    """The iteration and the seconds at which a finished run was made longer."""


@contextlib.contextmanager
def locked(path: Path) -> Iterator["RunFolder"]:
    """The folder, made if need be, for this process alone."""
    path.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(path / ".lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise SnakeleagueError(f"{path} is in use: another trainer is running on it") from None
    try:
        yield RunFolder(path)
    finally:
        lock.release()


class RunFolder:
    """Rows and checkpoints are gathered in memory, and reach the disk with `commit`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._rows: dict[str, list[Mapping[str, Any]]] = defaultdict(list)
        self._networks: dict[str, Network] = {}

    @contextlib.contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        path = self.path / DATABASE
        try:
            with contextlib.closing(sqlite3.connect(path, timeout=60)) as database, database:
                yield database
        except sqlite3.Error as error:
            raise SnakeleagueError(f"{path}: {error}") from error

    def checkpoint(self, name: str) -> Path:
        return self.path / "checkpoints" / f"{name}.safetensors"

    def load(self) -> tuple[State, dict[str, NDArray[Any]]] | None:
        """The last commit, or None if training may start afresh here without destroying any."""
        if (self.path / STATE).exists():
            return read_arrays(self.path / STATE, "training state", FORMAT_VERSION, State)
        later = sorted(self.path.glob("checkpoints/snapshot-*"))[1:]
        for found in (self.path / CONFIG, self.path / BEST, self.path / FINAL, *later):
            if found.exists():
                raise SnakeleagueError(
                    f"{found} exists but {STATE} does not, so there is no run to resume; "
                    "train into another folder; --config and --init can take files from this one"
                )
        return None

    def network(self, name: str) -> Network:
        return load_network(self.checkpoint(name))

    def results(self, iteration: int, table: str = "results") -> list[Result]:
        """The rated games, or those of the `verdicts`, up to an iteration."""
        if not (self.path / DATABASE).exists():
            raise SnakeleagueError(f"{self.path / DATABASE} is missing, and with it the ratings")
        with self._database() as database:
            query = f"SELECT * FROM {table} WHERE iteration <= ? ORDER BY rowid"
            return [Result(*row) for row in database.execute(query, (iteration,))]

    def table(self, name: str, iteration: int) -> dict[str, list[Any]]:
        """Each column of a table, up to an iteration."""
        with self._database() as database:
            query = f"SELECT * FROM {name} WHERE iteration <= ? ORDER BY rowid"
            rows = (cursor := database.execute(query, (iteration,))).fetchall()
        return {about[0]: [row[i] for row in rows] for i, about in enumerate(cursor.description)}

    def rewind(self, iteration: int) -> None:
        """Drop the rows of a commit that was cut short, and make the tables if there are none."""
        with self._database() as database:
            for table, columns in _TABLES.items():
                database.execute(f"CREATE TABLE IF NOT EXISTS {table} (iteration INT, {columns})")
                database.execute(f"DELETE FROM {table} WHERE iteration > ?", (iteration,))
            present = {row[1] for row in database.execute("PRAGMA table_info(metrics)")}
            for column in _ADDED_METRICS:
                if column not in present:
                    database.execute(f"ALTER TABLE metrics ADD COLUMN {column} REAL")
            database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    def add_row(self, table: str, **row: Any) -> None:
        self._rows[table].append(row)

    def add_network(self, name: str, network: Network) -> None:
        self._networks[name] = network

    def commit(self, state: State, arrays: Mapping[str, NDArray[Any]]) -> None:
        (self.path / "checkpoints").mkdir(exist_ok=True)
        for name, network in self._networks.items():
            save_network(network, self.checkpoint(name))
        with self._database() as database:
            for table, rows in self._rows.items():
                for row in rows:
                    columns, values = ", ".join(row), ", ".join(f":{name}" for name in row)
                    database.execute(f"INSERT INTO {table} ({columns}) VALUES ({values})", row)
        write_arrays(self.path / STATE, "training state", FORMAT_VERSION, state, arrays)
        self._rows.clear()
        self._networks.clear()
