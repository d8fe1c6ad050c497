"""Keeping compiled kernels on disk. The cache only saves time, so no fault of it is an error."""

import contextlib
import functools
import hashlib
import zlib
from pathlib import Path
from typing import Any, Self

import numba
from numba.core import caching, serialize, sigutils

from snakeleague.system.caches import cache_root

_PACKAGE = Path(__file__).parents[1]


@functools.cache
def cache_folder() -> Path:
    """Where compiled code is kept: a folder named after the sources of all kernels.

    Numba itself only notices a change in a kernel's own file, not in those of its callees.
    """
    digest = hashlib.sha256(numba.__version__.encode())
    for path in sorted(_PACKAGE.rglob("*.py")):
        source = path.read_bytes()
        if path.parent.name == "jit" or b"from snakeleague.jit" in source:
            digest.update(source)
    return cache_root() / digest.hexdigest()[:16]


class _Locator(caching.UserProvidedCacheLocator):  # type: ignore[misc]
    """That folder, even if it cannot be written: any other could hold an old callee.

    Neither a source's place nor its date counts, so every copy of the package shares the cache.
    """

    @classmethod
    def from_function(cls, py_func: Any, py_file: str) -> Self:
        return cls(py_func, py_file)

    def get_cache_path(self) -> str:
        return str(cache_folder() / Path(self._py_file).parent.name)

    def get_source_stamp(self) -> int:
        return zlib.crc32(Path(self._py_file).read_bytes())


class _Checksummed(caching.CompileResultCacheImpl):  # type: ignore[misc]
    """Damaged machine code would crash the process, or worse, run."""

    _locator_classes = (_Locator,)

    def reduce(self, compiled: Any) -> tuple[int, bytes]:
        data = serialize.dumps(super().reduce(compiled))
        return zlib.crc32(data), data

    def rebuild(self, target_context: Any, entry: tuple[int, bytes]) -> Any:
        checksum, data = entry
        if zlib.crc32(data) != checksum:
            raise ValueError("the entry is damaged")
        return super().rebuild(target_context, serialize.loads(data))


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """What cannot be read is compiled again, and what cannot be written is not kept."""

    _impl_class = _Checksummed

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            compiled = super().load_overload(sig, target_context)
        except Exception:  # a damaged file can raise anything
            with contextlib.suppress(OSError):
                self.flush()
            return None
        # Two processes that save at once can give one file to two signatures.
        fits = compiled and compiled.signature.args == sigutils.normalize_signature(sig)[0]
        return compiled if fits else None

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(Exception):  # saving reads the index too
            super().save_overload(sig, data)
