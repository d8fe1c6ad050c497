"""Telling apart the games that one class of environment makes from different arguments."""

import inspect
import itertools
import re
from typing import Any

_LOOKS = re.compile(r"render_\w+|screen_\w+")
"""Such arguments change only how a game is drawn."""
_UNKNOWN = object()


def _arguments(env: Any, factory: Any) -> dict[str, Any]:
    """Those that differ from their defaults, read from `EzPickle` or from attributes."""
    parameters = inspect.signature(type(env)).parameters
    if hasattr(env, "_ezpickle_args"):
        names = itertools.chain(parameters, map(str, itertools.count()))
        found = dict(zip(names, env._ezpickle_args, strict=False)) | env._ezpickle_kwargs
    elif factory is type(env):
        found = {}
    else:
        found = {name: getattr(env, name, _UNKNOWN) for name in parameters}
    defaults = {name: repr(parameter.default) for name, parameter in parameters.items()}
    return {
        name: value
        for name, value in sorted(found.items())
        if repr(value) != defaults.get(name) and not _LOOKS.fullmatch(name)
    }


def _is_plain(value: Any) -> bool:
    """Say whether it prints in full, and the same in every process."""
    if isinstance(value, list | tuple | dict):
        return all(map(_is_plain, value.items() if isinstance(value, dict) else value))
    return isinstance(value, str | int | float | None) or type(value).__module__.startswith(
        "pyspiel"
    )


def variant_of(env: Any, factory: Any, source: str) -> str:
    """Return what follows the name of an environment's class, such as `(size=5)`.

    Where an argument cannot be found or printed, the factory's name `source` stands for it.
    """
    arguments = _arguments(env, factory)
    parts = [f"{name}={value}" for name, value in arguments.items() if _is_plain(value)]
    parts += [source] * (len(parts) < len(arguments))
    return f"({','.join(parts)})" if parts else ""
