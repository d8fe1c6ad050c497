"""Reading `[NAME=]SOURCE[,OPTION]...`, the one way in which a user names a player."""

import dataclasses
import os
import re
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import msgspec

from snakeleague.errors import SnakeleagueError, located
from snakeleague.players.parameters import PARAMETER, parameters_in
from snakeleague.players.privacy import COMMAND, public
from snakeleague.search.effort import Effort
from snakeleague.system.text import tidy

MAX_LABEL = 200
OPTION_NAMES = ",sample ,greedy ,think-ms=N ,simulations=N ,threads=N ,objective=NAME and ,draw=X"
_OPTION = r",(?:sample|greedy)(?![^,])|,(?:think-ms|simulations|threads|objective|draw)=[^,/=]*"
_OPTIONS, _WITH_PARAMETERS = (
    re.compile(rf"(?:{_OPTION}{more})*\Z") for more in ("", f"|{PARAMETER}")
)


class _Moving(Protocol):
    def move(self, body: dict[str, Any], /) -> Any: ...


Source = str | os.PathLike[str] | Callable[..., Any] | _Moving


class PlayerDescription(NamedTuple):
    """What the user gave, in its parts."""

    label: str | None
    source: Any
    """A text, which may hold a secret, or a Python object."""
    options: str = ""
    """All that follows the source, from the first comma on."""

    @property
    def search_options(self) -> str:
        """The stated options that only a network takes."""
        return "".join(re.findall(_OPTION, self.options))

    @property
    def parameters(self) -> dict[str, float]:
        """The other options, which set a snake's constants or environment variables."""
        return parameters_in(re.sub(_OPTION, "", self.options))

    def search(self, sample: bool, effort: Effort) -> tuple[bool, Effort]:
        """Return whether a network samples, and how it searches, given the command's own flags."""
        options = self.search_options
        parts = options.replace("think-ms", "think_ms").split(",")
        own = dict(part.partition("=")[::2] for part in parts)
        if own.keys() >= {"sample", "greedy"}:
            raise SnakeleagueError(f"{options}: a network samples or is greedy, but not both")
        if sets_limits(options):
            sample, effort = "sample" in own, dataclasses.replace(effort, think_ms=0, simulations=0)
        with located(f"bad options {options!r}", msgspec.ValidationError):
            effort = msgspec.convert(dataclasses.asdict(effort) | own, Effort, strict=False)
        if not effort and own.keys() & {"objective", "draw"}:
            raise SnakeleagueError(
                f"{options}: an objective needs think-ms or simulations to act on"
            )
        return sample, effort


def sets_limits(options: str) -> bool:
    """Tell whether options say how long to search. They then replace all flags that say so."""
    return bool(re.search(r",((sample|greedy)(?![^,])|think-ms=|simulations=)", options))


def parse_player(given: Source) -> PlayerDescription:
    """Split what names a player. A `=` in a URL, a path or a command starts no label."""
    if not isinstance(given, str | os.PathLike):
        return PlayerDescription(None, given)
    text = os.fspath(given)
    if text.encode(errors="replace").decode() != text:
        raise SnakeleagueError(f"the player {public(text)!r} is not UTF-8 text")
    whole = _OPTIONS.sub("", text)
    if not (re.search(r"://\S*\?\S*\Z", whole) or os.path.exists(whole)):  # noqa: PTH110
        whole = _WITH_PARAMETERS.sub("", text)
    label, equals, source = whole.partition("=")
    is_path = os.path.exists(re.sub(r":\w+\Z", "", whole))  # noqa: PTH110  # a long one is none
    if not equals or "://" in label or label.startswith(COMMAND) or is_path:
        return PlayerDescription(None, whole, text[len(whole) :])
    if not 1 <= len(tidy(label)) <= MAX_LABEL:
        raise SnakeleagueError(f"the NAME in NAME=PLAYER must have 1 to {MAX_LABEL} characters")
    return PlayerDescription(tidy(label), source, text[len(whole) :])
