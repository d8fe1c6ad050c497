"""Compiling on several cores. Numba compiles on one thread, so other processes fill the cache."""

import contextlib
import importlib
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numba

from snakeleague.jit import Kernel, backlog

Call = tuple[Any, tuple[Any, ...]]
"""A kernel, and arguments of the types that it will be given."""
_MOST_PROCESSES = 4
"""Each takes about 300 MB, and more would find too little to do."""


def _missing(calls: Iterable[Call]) -> list[tuple[Kernel, Any]]:
    signed = {(kernel, tuple(map(numba.typeof, args))): None for kernel, args in calls}
    return [
        (kernel, signature)
        for kernel, signature in signed
        if signature not in kernel.overloads and not kernel.cache.holds(signature)
    ]


@contextlib.contextmanager
def compiling_ahead(
    listing: Callable[..., Iterable[Call]], *arguments: object, spare_cores: int
) -> Iterator[None]:
    """Have other processes compile the calls of `listing(*arguments)` while the block runs.

    They import that function, and get its arguments as JSON. The block compiles as usual whatever
    it needs before they get to it, so they may safely fail.
    """
    missing = _missing(listing(*arguments))
    orders = json.dumps([listing.__module__, listing.__name__, arguments])
    with contextlib.ExitStack() as stack:
        backlog.extend(missing)
        stack.callback(backlog.clear)
        with contextlib.suppress(OSError):
            for _ in range(min(spare_cores, len(missing), _MOST_PROCESSES)):
                process = stack.enter_context(_start(orders))
                stack.callback(process.kill)
        yield


def _start(orders: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, orders],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def _follow(orders: str) -> None:
    module, name, arguments = json.loads(orders)
    for kernel, signature in _missing(getattr(importlib.import_module(module), name)(*arguments)):
        kernel.compile_if_unclaimed(signature)


if __name__ == "__main__":
    _follow(sys.argv[1])
