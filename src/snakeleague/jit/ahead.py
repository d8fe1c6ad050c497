"""Compiling on several cores. Numba compiles on one thread, so other processes fill the cache."""

import contextlib
import importlib
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from typing import Any

import numba

from snakeleague.jit import Kernel, backlog

Call = tuple[Any, tuple[Any, ...]]
"""A kernel, and arguments of the types that it will be given."""
_MOST_PROCESSES = 4
"""Each takes about 300 MB, and more would find too little to do."""


@contextlib.contextmanager
def compiling_ahead(calls: Sequence[Call], spare_cores: int) -> Iterator[None]:
    """Have other processes compile these calls, in this order, while the block runs.

    The block compiles as usual whatever it needs before they get to it, so they may safely fail.
    """
    signed = {(kernel, tuple(map(numba.typeof, args))): None for kernel, args in calls}
    missing = [
        (kernel, signature)
        for kernel, signature in signed
        if signature not in kernel.overloads and not kernel.cache.holds(signature)
    ]
    with contextlib.ExitStack() as stack:
        backlog.extend(missing)
        stack.callback(backlog.clear)
        with contextlib.suppress(OSError):
            for _ in range(min(spare_cores, len(missing), _MOST_PROCESSES)):
                process = stack.enter_context(_start(missing))
                stack.callback(process.kill)
        yield


def _start(missing: list[tuple[Kernel, Any]]) -> subprocess.Popen[bytes]:
    with tempfile.TemporaryFile() as orders:
        pickle.dump([(each.__module__, each.__name__, types) for each, types in missing], orders)
        orders.seek(0)
        return subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            stdin=orders,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )


if __name__ == "__main__":
    for module, name, signature in pickle.load(sys.stdin.buffer):
        getattr(importlib.import_module(module), name).compile_if_unclaimed(signature)
