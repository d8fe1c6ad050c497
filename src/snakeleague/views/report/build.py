"""A report as a file, and as a page that follows its folders."""

import math
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from snakeleague.errors import SnakeleagueError
from snakeleague.league.settings import Budget
from snakeleague.records import GAMES_FILE, PLAN_FILE
from snakeleague.records.run import STATE, RunFolder
from snakeleague.views import pages
from snakeleague.views.report.run import describe_run
from snakeleague.views.report.tournament import describe_tournament

MAX_RUNS = 8
_PATIENCE = 6
"""Seconds. An open page asks every two."""


def _describe(folders: Sequence[Path]) -> list[dict[str, Any]]:
    if len(folders) > MAX_RUNS:
        raise SnakeleagueError(f"a report takes up to {MAX_RUNS} runs, not {len(folders)}")
    labels, described = [pages.label(folder) for folder in folders], []
    for number, (folder, label) in enumerate(zip(folders, labels, strict=True), 1):
        if (folder / STATE).exists():
            found = describe_run(folder)
        elif not (folder / PLAN_FILE).exists():
            raise SnakeleagueError(
                f"{folder} is neither a run, with a {STATE}, nor a tournament, with an {PLAN_FILE}"
            )
        elif len(folders) > 1:
            raise SnakeleagueError(
                f"{folder} is a tournament; only runs can be laid over each other"
            )
        else:
            found = describe_tournament(folder)
        found["name"] = f"{label} ({number})" if labels.count(label) > 1 else label
        described.append(found)
    return described


def _title(folders: Sequence[Path]) -> str:
    return ", ".join(map(pages.label, folders))


def _usual_place(folders: Sequence[Path]) -> Path:
    """In the first folder, under a name that neither its own report nor a user's file has."""
    others = "-".join(map(pages.label, folders[1:])).encode()[:150].decode(errors="ignore")
    stem = f"report-with-{others}" if folders[1:] else "report"
    for copy in count(1):
        path = folders[0] / f"{stem}{f'-{copy}' if copy > 1 else ''}.html"
        with suppress(SnakeleagueError):
            pages.check_replaceable(path)
            break
    return path


def write_report(folders: Sequence[Path], out: Path | None = None, force: bool = False) -> Path:
    """Return where it is. Only an `out` that is given can be forced."""
    out = out or _usual_place(folders)
    pages.check_replaceable(out, force)
    pages.save(out, pages.page("report", _title(folders), {"subjects": _describe(folders)}), force)
    return out


def _share_done(folder: Path) -> float | None:
    """Of a run's budget, at its last snapshot."""
    if not (folder / STATE).exists() or (saved := RunFolder(folder).load()) is None:
        return None
    state = saved[0]
    budget = Budget(minutes=state.config.get("minutes"), iterations=state.config.get("iterations"))
    return budget.elapsed(state.iteration, state.seconds).fraction


class LiveReport:
    """The page asks for `news` with the stamp of what it shows."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders
        self._latest: dict[str, Any] = {"stamp": None}
        self._expected = 0.0
        """Until when an open page is sure to ask again."""
        self.page = pages.page("report", _title(folders), {"live": True})

    def _stamp(self) -> str:
        """Empty until every folder has results."""
        times = []
        for folder in self._folders:
            found = [
                file.stat() for name in (STATE, GAMES_FILE) if (file := folder / name).exists()
            ]
            if not any(each.st_size for each in found):
                return ""
            times += [each.st_mtime_ns for each in found]
        return str(hash(tuple(times)))

    def _done(self) -> float | None:
        return min((x for x in map(_share_done, self._folders) if x is not None), default=None)

    def news(self, shown: str) -> dict[str, Any] | None:
        self._expected, patience = math.inf, _PATIENCE
        try:
            if not (stamp := self._stamp()):
                return {"stamp": "", "waiting": True}
            if stamp != self._latest["stamp"]:
                done, subjects = self._done(), _describe(self._folders)
                self._latest = {"stamp": stamp, "done": done, "subjects": subjects}
            return None if stamp == shown else self._latest
        except SnakeleagueError as error:
            patience = 0  # Nothing is gained by waiting for a report that cannot be drawn.
            return {"stamp": "", "trouble": str(error)}
        finally:
            self._expected = time.monotonic() + patience

    def see_out(self) -> None:
        """Wait until a page that is open has fetched the final report."""
        while self._latest["stamp"] != self._stamp() and time.monotonic() < self._expected:
            time.sleep(0.1)
