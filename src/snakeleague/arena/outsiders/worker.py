"""The script that runs a user's `file.py:function`. It imports nothing of snakeleague.

It greets with one line, then answers each line `ROUTE JSON` with a line of JSON, or with `!`
and what went wrong.
"""

import hashlib
import importlib.util
import json
import os
import random
import sys
import threading
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any


def _end_with_parent(parent: int) -> None:
    """A function that hangs must not outlive an arena that was killed."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def _seed(seed: int) -> None:
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed % 2**32)


def _code(folder: Path) -> dict[str, str]:
    """A checksum for each module that was imported from the snake's folder."""
    names = (getattr(module, "__dict__", {}).get("__file__") for module in [*sys.modules.values()])
    files = (Path(name) for name in names if isinstance(name, str))
    return {
        str(file): hashlib.sha256(file.read_bytes()).hexdigest()
        for file in files
        if file.is_relative_to(folder) and not file.is_relative_to(sys.prefix) and file.is_file()
    }


def _load(file: Path, function: str, routes: dict[str, Callable[..., Any]]) -> object:
    """Import the file as the official starter lays it out, and return what its `info` says."""
    sys.path.insert(0, str(file.parent))
    spec = importlib.util.spec_from_file_location(file.stem, file)
    assert spec
    assert spec.loader
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(file.stem, module)
    spec.loader.exec_module(module)
    found = {name: value for name, value in vars(module).items() if callable(value)}
    if function not in found:
        raise LookupError(f"{file.name} has no function {function!r}")
    routes.update({name: found[name] for name in ("start", "end") if name in found})
    routes.update(move=found[function], seed=_seed, code=lambda _: _code(file.parent))
    return found.get("info", dict)() or {}


def _answer(routes: dict[str, Callable[..., Any]], line: bytes) -> object:
    route, body = line.decode().split(" ", 1)
    answer = routes[route](json.loads(body)) if route in routes else None
    if route in ("start", "end"):
        return None
    return {"move": answer} if isinstance(answer, str) else answer


def _reply(work: Callable[..., object], *arguments: object) -> bytes:
    try:
        return json.dumps(work(*arguments)).encode() + b"\n"
    except (Exception, SystemExit) as error:
        message = f"{type(error).__name__}: {error!s:.200}"
        frame = traceback.extract_tb(error.__traceback__)[-1]
        if frame.filename != __file__ and not frame.filename.startswith("<"):
            message += f" ({Path(frame.filename).name}, line {frame.lineno})"
        return b"!" + " ".join(message.split()).encode(errors="replace") + b"\n"


def main(file: str, function: str) -> None:
    threading.Thread(target=_end_with_parent, args=[os.getppid()], daemon=True).start()
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):  # what the snake prints must not mix with its answers
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    sys.argv = [file]
    routes: dict[str, Callable[..., Any]] = {}
    replies.write(_reply(_load, Path(file).resolve(), function, routes))
    replies.flush()
    for line in requests:
        replies.write(_reply(_answer, routes, line))
        replies.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
