"""The user's own code, named as `module:name` or passed as an object.

Only `load` imports, and it is given only what the user wrote. A name that comes from a checkpoint
goes to `find`, which knows nothing but what was loaded.
"""

import contextlib
import pkgutil
import re
import sys
import traceback
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from snakeleague.errors import SnakeleagueError
from snakeleague.system.text import pasteable

_loaded: dict[str, "Plugin"] = {}
_remembered: dict[str, Any] = {}
_PACKAGE = Path(__file__).parents[1]


@contextlib.contextmanager
def blaming(name: str) -> Iterator[None]:
    """Report what goes wrong in the user's code, with its last line outside any library."""
    try:
        yield
    except SnakeleagueError:
        raise
    except Exception as error:
        lines = [
            f" at {Path(frame.filename).name}:{frame.lineno}"
            for frame in traceback.extract_tb(error.__traceback__)
            if not frame.filename.startswith(("<", str(_PACKAGE), sys.prefix, sys.base_prefix))
        ]
        what = f"{type(error).__name__}: {error}"
        raise SnakeleagueError(f"{name} failed{''.join(lines[-1:])}: {what}") from error


def import_object(source: str) -> Any:
    """Import `module:name`, whose module may lie in the current folder."""
    if source in _remembered:
        return _remembered[source]
    if not re.fullmatch(r"[\w.]+:[\w.]+", source):
        raise SnakeleagueError(f"your code is named as package.module:name, not {source!r}")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    with blaming(f"importing {source}"):
        return pkgutil.resolve_name(source)


@dataclass(frozen=True, eq=False)
class Plugin:
    """A reward, an encoder, a trunk, a loss or a matchmaker of the user's."""

    name: str
    part: Any
    passed: bool
    """It came as an object, so importing its name may give something else."""

    def __post_init__(self) -> None:
        _loaded[self.name] = self

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker that is sent it has it loaded."""
        return Plugin, (self.name, self.part, self.passed)

    def call(self, method: str, *arguments: object) -> Any:
        with blaming(self.name):
            return getattr(self.part, method)(*arguments)

    def require(self, holds: object, what: str) -> None:
        if not holds:
            raise SnakeleagueError(f"{self.name} must {what}")

    def require_shape(self, array: object, shape: tuple[int, ...], what: str) -> None:
        found = getattr(array, "shape", f"a {type(array).__name__}")
        self.require(found == shape, f"give {what} as an array of shape {shape}, not {found}")


def name_of(part: Any) -> str:
    named = part if hasattr(part, "__qualname__") else type(part)
    return f"{named.__module__}:{named.__qualname__}"


def remember(part: Any, suffix: str = "") -> str:
    """Return a name under which `import_object` finds this object, even one made in a function."""
    _remembered[name := name_of(part) + suffix] = part
    return name


def recalled(source: Any) -> Any:
    """Return the object that was remembered under this name, or else the source as it is."""
    return _remembered.get(source, source) if isinstance(source, str) else source


def load(part: Any) -> Any:
    """Load an object or a `module:name`, and return its name. Any other setting is returned as is.

    A class stands for an instance that is made with no arguments.
    """
    passed = not isinstance(part, str | int | float | list | tuple | dict | None)
    if not (passed or (isinstance(part, str) and ":" in part)):
        return part
    name = name_of(part) if passed else part
    if passed or not (name in _loaded and _loaded[name].passed):
        found = part if passed else import_object(name)
        with blaming(name):
            Plugin(name, found() if isinstance(found, type) else found, passed)
    return name


def use(*parts: object) -> None:
    """Let checkpoints use this code of yours: objects, or their names as `module:name`."""
    for part in parts:
        if load(part) not in _loaded:
            raise SnakeleagueError(f"your code is named as package.module:name, not {part!r}")


def is_loaded(name: str) -> bool:
    """Say whether the user has named this plugin."""
    return name in _loaded


def find(name: str, role: str, *members: str) -> Plugin:
    """Return a plugin that the user has named, and check that it has these members."""
    if name not in _loaded:
        raise SnakeleagueError(
            f"this needs the {role} {name}, and code is loaded only if you name it. If you trust "
            f"it, add --plugin {pasteable(name)}, or in Python call snakeleague.use({name!r})"
        )
    plugin = _loaded[name]
    if missing := [member for member in members if not hasattr(plugin.part, member)]:
        lack = "cannot be called" if missing == ["__call__"] else f"lacks {', '.join(missing)}"
        raise SnakeleagueError(f"{name} is no {role}: it {lack}")
    return plugin


def having(*members: str) -> list[Any]:
    """Return the loaded parts that have all these members."""
    parts = (plugin.part for plugin in [*_loaded.values()])
    return [part for part in parts if all(hasattr(part, member) for member in members)]


def named_in(text: str) -> list[Plugin]:
    return [plugin for name, plugin in [*_loaded.items()] if repr(name) in text]


def check_name(key: str, name: str, built_in: Collection[str]) -> None:
    if name not in built_in and ":" not in name:
        known = "".join(f"{each}, " for each in built_in)
        raise SnakeleagueError(f"{key} is one of {known}or your own module:name, not {name!r}")
