"""What all readers share while they work through a user's files."""

from dataclasses import dataclass, field

from snakeleague.ratings.results import Results


@dataclass
class Reading:
    """The user's choices going in, and what was found coming out."""

    columns: dict[str, str] = field(default_factory=dict)  # role, such as "winner", to heading
    decimal: str | None = None  # "." or ",", where the user said which
    results: Results = field(default_factory=Results)
    anchor: str | None = None  # what the input suggests, if the user names none
    warnings: list[str] = field(default_factory=list)
    source: str = ""  # the file being read

    def warn(self, message: str) -> None:
        """Note something about the present file that the user should hear of, once."""
        warning = f"{self.source}: {message}"
        if warning not in self.warnings:
            self.warnings.append(warning)
