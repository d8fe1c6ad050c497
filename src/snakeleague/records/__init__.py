"""Each stored format, with its version, its writer and its reader."""

from pathlib import Path

DATABASE, PLAN_FILE, GAMES_FILE = "run.sqlite", "arena.json", "games.jsonl"
"""A run's folder is known by the first, and an arena's by the others."""


def game_files(folder: Path) -> list[Path]:
    """Those that `pull`, `export` or `serve --record` wrote, unless it is an arena's or a run's."""
    if (folder / PLAN_FILE).exists() or (folder / DATABASE).exists():
        return []
    return sorted([*folder.glob("game-*.json"), *folder.glob("game-*.jsonl")])
