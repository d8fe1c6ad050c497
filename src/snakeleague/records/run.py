"""The run folder. `state.safetensors` is written last, and is what a resumed run trusts."""

import contextlib
import math
import shutil
import sqlite3
import tempfile
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec
from numpy.typing import NDArray

from snakeleague.errors import SnakeleagueError, check_version, located
from snakeleague.model import Network, load_network, save_network
from snakeleague.model.checkpoint import read_arrays, write_arrays
from snakeleague.model.mixture import BEST_MIXTURE
from snakeleague.players import Effort
from snakeleague.ratings.scores import Match
from snakeleague.records import DATABASE
from snakeleague.records.matches import StoredMatch

FORMAT_VERSION = 4
"""The state holds the simulator's records byte for byte, so their layout is part of it."""
MAX_CONFIG_BYTES = 2**16
CONFIG, STATE = "config.toml", "state.safetensors"
BEST, FINAL = "best.safetensors", "model-final.safetensors"
MIXTURE = "pool.mixture"

TABLES = {
    "results": "a TEXT, b TEXT, wins INT, draws INT, losses INT",
    "players": "name TEXT, kind TEXT, elo REAL, low REAL, high REAL, promoted INT",
    "opponents": "name TEXT, games INT, points REAL",
    "warnings": "kind TEXT, message TEXT",
    "metrics": """seconds REAL, duration REAL, decisions INT, samples INT, games INT, turns INT,
        wins INT, draws INT, losses INT, entropy REAL, policy_loss REAL, value_loss REAL, kl REAL,
        learning_rate REAL, entropy_weight REAL, epsilon REAL""",
    "verdicts": "a TEXT, b TEXT, wins INT, draws INT, losses INT",
    "exploitability": "newest REAL, mixture REAL",
    "gains": "a TEXT, b TEXT, gain REAL",
    "levels": "name TEXT, elo REAL",
}
_SINCE = {"verdicts": 2, "levels": 3}
"""The tables that came after version 1, with their first version."""
_ADDED = {
    "metrics": ("clip_fraction", "explained_variance"),
    "results": ("score", "error"),
    "verdicts": ("score", "error"),
}
"""The columns that came after version 1. Earlier rows have none, or NULL."""


Kind = Literal["snapshot", "exploiter", "outside", "bot"]


class Member(msgspec.Struct):
    """One player of the league."""

    number: int
    """Its key in a seating. No number is used twice in a run."""
    name: str
    kind: Kind
    snapshot: int
    """How many snapshots had been taken before it joined."""
    active: bool = True
    """Whether matchmaking may draw it. An evicted member only finishes its games."""
    games: float = 0.0
    points: float = 0.0
    """The learner's games and points against it. Both halve with each snapshot."""
    beaten: bool = False
    """Whether the learner has at some time been clearly ahead of it."""
    sample: bool = False
    effort: Effort | None = None
    """The options that an outside member was given."""
    clone_of: str = ""
    """The URL or function that it stands in for; or, of a bot, the user's function that it is."""

    @property
    def learner_score(self) -> float:
        return (self.points + 1) / (self.games + 2)


class MatchResult(NamedTuple):
    """Games of `a` against `b`, played when `a` joined the league."""

    iteration: int
    a: str
    b: str
    match: Match

    @property
    def row(self) -> dict[str, Any]:
        return {"iteration": self.iteration, "a": self.a, "b": self.b, **self.match._asdict()}


class RunState(msgspec.Struct):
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
    exploitability: tuple[float, float] | None = None
    """The last row of that table. Only a small game fills it, and the table of gains."""
    stake: float | None = None
    """The game's, if it is one of stakes."""
    rating_seconds: float = 0.0
    """The time that rated games, the gate and the verdict have taken."""


def snapshot_name(iteration: int) -> str:
    return f"snapshot-{iteration:06d}"


def read_toml(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_CONFIG_BYTES:
        raise SnakeleagueError(f"{path}: a config may have at most {MAX_CONFIG_BYTES:,} bytes")
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise SnakeleagueError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SnakeleagueError(f"{path} is not valid TOML: {error}") from error


def _select(path: Path, table: str, mode: str = "ro") -> tuple[list[str], list[Any]]:
    """A table's columns and rows. A commit that was cut short is rolled back in a copy."""
    address = f"{path.resolve().as_uri()}?mode={mode}"
    try:
        with contextlib.closing(sqlite3.connect(address, timeout=60, uri=True)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            check_version(path, version, FORMAT_VERSION)
            if version < 1:
                raise SnakeleagueError(f"{path} is not the database of a training run")
            if version < _SINCE.get(table, 1):
                return [], []
            cursor = database.execute(f"SELECT * FROM {table} ORDER BY rowid")
            return [about[0] for about in cursor.description], cursor.fetchall()
    except sqlite3.Error as error:
        if error.sqlite_errorname != "SQLITE_READONLY_ROLLBACK":
            raise SnakeleagueError(f"{path}: {error}") from error
    with tempfile.TemporaryDirectory() as scratch:
        for name in (f"{path.name}-journal", path.name):
            shutil.copyfile(path.resolve().with_name(name), Path(scratch, name))
        return _select(Path(scratch, path.name), table, "rw")


class RunFolder:
    """Rows and checkpoints are gathered in memory, and reach the disk with `commit`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._rows: dict[str, list[Mapping[str, Any]]] = defaultdict(list)
        self.new_networks: dict[str, Network] = {}

    @contextlib.contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        path = self.path / DATABASE
        with located(path, sqlite3.Error):
            database = sqlite3.connect(path, timeout=60)
            with contextlib.closing(database), database:
                yield database

    def checkpoint(self, name: str) -> Path:
        """Return a member's file. The name may come from a stranger's folder, so it is no path."""
        if Path(name).name != name:
            raise SnakeleagueError(f"{self.path} is damaged: a member is named {name!r}")
        return self.path / "checkpoints" / f"{name}.safetensors"

    def load(self) -> tuple[RunState, dict[str, NDArray[Any]]] | None:
        """Read the last commit, or give None if a new run would destroy nothing here."""
        if (self.path / STATE).exists():
            return read_arrays(self.path / STATE, "training state", FORMAT_VERSION, RunState)
        later = sorted(self.path.glob("checkpoints/snapshot-*"))[1:]
        ours = CONFIG, BEST, FINAL, MIXTURE, BEST_MIXTURE
        for found in (*(self.path / name for name in ours), *later):
            if found.exists():
                raise SnakeleagueError(
                    f"{found} exists but {STATE} does not, so there is no run to resume; "
                    "train into another folder; --config and --init can take files from this one"
                )
        return None

    def network(self, name: str) -> Network:
        return self.new_networks.get(name) or load_network(self.checkpoint(name))

    def config(self) -> dict[str, Any]:
        """Read the config file, which the user may have edited or removed."""
        return read_toml(self.path / CONFIG) if (self.path / CONFIG).exists() else {}

    def results(self, iteration: float = math.inf, table: str = "results") -> list[MatchResult]:
        """Read the rated games, or those of the `verdicts`, up to an iteration."""
        path, results = self.path / DATABASE, []
        if not path.exists():
            raise SnakeleagueError(f"{path} is missing, and with it the ratings")
        for number, row in enumerate(_select(path, table)[1], 1):
            with located(f"{path}: row {number} of the {table}", msgspec.ValidationError):
                when, a, b = msgspec.convert(row[:3], tuple[int, str, str])
                results.append(MatchResult(when, a, b, msgspec.convert(row[3:], StoredMatch).match))
        return [result for result in results if result.iteration <= iteration]

    def levels(self) -> dict[str, float]:
        """Read the Elo of the levels that the run is rated against, from the first up."""
        rows = _select(path := self.path / DATABASE, "levels")[1]
        with located(f"{path}: the levels", msgspec.ValidationError):
            return msgspec.convert({name: elo for _, name, elo in rows}, dict[str, float])

    def exploitabilities(self, iteration: int) -> dict[str, float]:
        """Read each snapshot's exploitability in a small game, up to an iteration."""
        rows = self.table("exploitability", iteration)
        return dict(zip(map(snapshot_name, rows["iteration"]), rows["newest"], strict=True))

    def table(self, name: str, iteration: int) -> dict[str, list[Any]]:
        """Read each column of a table, up to an iteration."""
        columns, rows = _select(self.path / DATABASE, name)
        rows = [row for row in rows if row[0] <= iteration]
        return {column: [row[index] for row in rows] for index, column in enumerate(columns)}

    def rewind(self, iteration: int) -> None:
        """Drop the rows of a commit that was cut short, and make the tables if there are none."""
        with self._database() as database:
            for table, columns in TABLES.items():
                database.execute(f"CREATE TABLE IF NOT EXISTS {table} (iteration INT, {columns})")
                database.execute(f"DELETE FROM {table} WHERE iteration > ?", (iteration,))
                present = {row[1] for row in database.execute(f"PRAGMA table_info({table})")}
                for column in _ADDED.get(table, ()):
                    if column not in present:
                        database.execute(f"ALTER TABLE {table} ADD COLUMN {column} REAL")
            database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    def add_row(self, table: str, **row: Any) -> None:
        self._rows[table].append(row)

    def commit(self, state: RunState, arrays: Mapping[str, NDArray[Any]]) -> None:
        (self.path / "checkpoints").mkdir(exist_ok=True)
        for name, network in self.new_networks.items():
            save_network(network, self.checkpoint(name))
        with self._database() as database:
            for table, rows in self._rows.items():
                for row in rows:
                    columns, values = ", ".join(row), ", ".join(f":{name}" for name in row)
                    database.execute(f"INSERT INTO {table} ({columns}) VALUES ({values})", row)
        write_arrays(self.path / STATE, "training state", FORMAT_VERSION, state, arrays)
        self._rows.clear()
        self.new_networks.clear()
