"""Compiling Python functions to machine code with Numba, and keeping the result on disk."""

import functools
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from snakeleague.caches import cache_root

Function = TypeVar("Function", bound=Callable[..., Any])

# Without its runtime Numba counts no references, which costs more than the rules themselves.
# The price is that compiled code cannot allocate: callers hand in every array.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


@functools.cache
def cache_folder() -> Path:
    """Where compiled code is kept: a folder named after the sources of all kernels.

    Numba itself only notices a change in a kernel's own file, not in those of its callees.
    """
    digest = hashlib.sha256(numba.__version__.encode())
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        source = path.read_bytes()
        if path.parent.name == "jit" or b"from snakeleague.jit" in source:
            digest.update(source)
    return cache_root() / digest.hexdigest()[:16]


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(cache_folder())
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = users_folder


def inline(function: Function) -> Function:
    """Compile a function that only other compiled functions call, and that melts into them."""
    compiler = numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)
    return cast(Function, compiler(function))


def paste(function: Function) -> Function:
    """As `inline`, for a thin wrapper of large functions, which would be optimised once more."""
    return cast(Function, numba.njit(inline="always", **_OPTIONS)(function))
