"""What all readers share while they work through a user's files."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from typing import Literal

from snakeleague.ratings.results import Results

Reason = Literal["unfinished", "server_down", "repeated"]
_REASONS: dict[Reason, str] = {
    "unfinished": "unfinished games",
    "server_down": "games in which a server was down",
    "repeated": "games that another input holds too",
}


@dataclass
class Reading:
    """The user's choices going in, and what was found coming out."""

    columns: dict[str, str] = field(default_factory=dict)  # role, such as "winner", to heading
    decimal: str | None = None  # "." or ",", where the user said which
    ignored: Collection[str] = ()  # headings that the user says have no bearing
    same: Collection[str] = ()  # names that the user says are one player in every folder
    results: Results = field(default_factory=Results)
    anchor: str | None = None  # what the input suggests, if the user names none
    source: str = ""  # the file being read
    _notes: dict[str, None] = field(default_factory=dict)
    _left_out: dict[Reason, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    _seen: dict[int, str] = field(default_factory=dict)

    def warn(self, message: str) -> None:
        """Note something about the present file that the user should hear of, once."""
        self._notes[f"{self.source}: {message}"] = None

    def leave_out(self, reason: Reason, games: float = 1) -> None:
        """Count games of the present file that are no evidence of strength."""
        self._left_out[reason][self.source] += round(games)

    def is_new(self, key: Hashable, games: float = 1) -> bool:
        """Whether no other file has held the games that `key` stands for. If one has, say so."""
        new = self._seen.setdefault(hash(key), self.source) == self.source
        if not new:
            self.leave_out("repeated", games)
        return new

    @property
    def left_out(self) -> dict[str, int]:
        return {reason: self._left_out[reason].total() for reason in _REASONS}

    @property
    def warnings(self) -> list[str]:
        warnings = list(self._notes)
        for reason, games in _REASONS.items():
            if counts := +self._left_out[reason]:
                first, *others = counts
                where = f"{first} and {len(others):,} more" if others else first
                warnings.append(f"{where}: {games}, left out: {counts.total():,}")
        return warnings
