"""Asking a snake about test positions."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from snakeleague.battlesnake.api import corpses, wire
from snakeleague.errors import SnakeleagueError
from snakeleague.players.remote.protocol import DownError
from snakeleague.records.positions import Problem, read_problems
from snakeleague.system.text import plural

SHIPPED = Path(__file__).with_name("positions")


class Pupil(Protocol):
    """A `Player`."""

    def move(self, body: wire.Request) -> str: ...

    def end(self, request: wire.Request) -> None: ...


class Attempt(NamedTuple):
    problem: Problem
    move: str | None
    fault: str = ""
    """Why there is no move."""

    @property
    def passed(self) -> bool:
        return self.move in self.problem.answer.acceptable

    def __str__(self) -> str:
        wanted = " or ".join(self.problem.answer.acceptable)
        return f"{self.problem.path}: {self.fault or f'played {self.move}, not {wanted}'}"


@dataclass(frozen=True)
class Drill:
    attempts: list[Attempt]

    @property
    def failures(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if not attempt.passed]

    def _by(self, field: str) -> dict[str, dict[str, int]]:
        groups: dict[str, list[bool]] = {}
        for attempt in self.attempts:
            if label := getattr(attempt.problem.answer, field):
                groups.setdefault(label, []).append(attempt.passed)
        return {k: {"positions": len(v), "passed": sum(v)} for k, v in sorted(groups.items())}

    def document(self) -> dict[str, Any]:
        return {
            "positions": len(self.attempts),
            "passed": len(self.attempts) - len(self.failures),
            "kinds": self._by("kind"),
            "grades": self._by("grade"),
            "failures": [
                {"file": str(path), "move": move, "acceptable": answer.acceptable, "fault": fault}
                for (path, _, answer), move, fault in self.failures
            ],
        }


def drill(pupil: Pupil, folder: Path | None, say: Callable[[str], None]) -> Drill:
    """Ask about each position in a folder, or the shipped ones, as a game of its own."""
    problems, attempts = read_problems(folder or SHIPPED), []
    for problem in problems:
        request = corpses.for_a_move(problem.request)
        try:
            attempts.append(Attempt(problem, pupil.move(request)))
        except DownError:
            raise
        except SnakeleagueError as error:
            attempts.append(Attempt(problem, None, str(error)))
        pupil.end(request)
        say(f"asked about {len(attempts):,} of {plural(len(problems), 'position')}")
    return Drill(attempts)
