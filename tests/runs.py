"""Training runs small enough for tests."""

import sqlite3
from contextlib import closing

TINY = {
    "game.mode": "duel",
    "game.size": 7,
    "network.hidden": [16],
    "learn.games": 16,
    "learn.horizon": 8,
    "learn.shards": 2,
    "league.snapshot_every": 5,
    "league.pool_size": 3,
    "league.rating_games": 16,
    "league.gate_games": 16,
}
TINY_FLAGS = [part for key, value in TINY.items() for part in ("--set", f"{key}={value}")]


def query(folder, sql):
    with closing(sqlite3.connect(folder / "run.sqlite")) as database:
        return database.execute(sql).fetchall()


def files(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("[!.]*") if p.is_file()}


def outcome(folder):
    """All that a run produced, but for its timings."""
    tables = [query(folder, f"SELECT * FROM {t}") for t in ("results", "players", "opponents")]
    metrics = query(folder, "SELECT iteration, samples, entropy, value_loss FROM metrics")
    untimed = {
        p: data for p, data in files(folder).items() if p.stem not in ("run", "state", "report")
    }
    return tables, metrics, untimed
