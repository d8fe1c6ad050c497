"""Compiling Python functions to machine code with Numba, and keeping the result on disk."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import types
from numba.core import registry
from numba.core.compiler_lock import global_compiler_lock

from snakeleague.jit.cache import KernelCache
from snakeleague.jit.compiler import HelperCompiler, KernelCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

# Without its runtime Numba counts no references, which costs more than the rules themselves.
# The price is that compiled code cannot allocate: callers hand in every array.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_PATIENCE = 60
"""The seconds to wait for another process that compiles the same kernel. It may be suspended."""

log = logging.getLogger(__name__)
backlog: list[tuple["Kernel", Any]] = []
"""Kernels and signatures to compile, from the last, rather than wait for another process."""


class Kernel(registry.CPUDispatcher):  # type: ignore[misc]
    """A compiled function that Python calls. Of all processes that need it, one compiles it."""

    def __init__(self, function: Any) -> None:
        super().__init__(
            function, {}, {"nopython": True, "nogil": True, **_OPTIONS}, KernelCompiler
        )
        self.cache = self._cache = KernelCache(function)

    def compile(self, signature: Any) -> Any:
        with global_compiler_lock:
            if signature in self.overloads or self.cache.holds(signature):
                return super().compile(signature)
            log.info("%s.%s", self.py_func.__module__, self.py_func.__name__)
            while backlog and self._is_claimed(signature):
                other, its_signature = backlog.pop()
                other.compile_if_unclaimed(its_signature)
            with self.cache.claim(signature, _PATIENCE):
                return super().compile(signature)

    def _is_claimed(self, signature: Any) -> bool:
        with self.cache.claim(signature, 0) as free:
            return not free

    def compile_if_unclaimed(self, signature: Any) -> None:
        """Add it to the cache, unless it is there or another process is at work on it."""
        with self.cache.claim(signature, 0) as claimed:
            if claimed and not self.cache.holds(signature):
                super().compile(signature)


class _Helper(registry.CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Any) -> None:
        options = {"nopython": True, "forceinline": True, "no_cpython_wrapper": True, **_OPTIONS}
        super().__init__(function, {}, options, HelperCompiler)

    def add_overload(self, compiled: Any) -> None:
        self.overloads[compiled.signature.args] = compiled  # It has no code for Python to call.

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        """Forget which arguments are constants, or each value would be compiled apart."""
        return super().get_call_template(tuple(map(types.unliteral, args)), keywords)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    return cast(Function, Kernel(function))


def inline(function: Function) -> Function:
    """Compile a function that only other compiled functions call, and that melts into them."""
    return cast(Function, _Helper(function))
