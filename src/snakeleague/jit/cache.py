"""Keeping compiled kernels on disk. The cache only saves time, so no fault of it is an error."""

import contextlib
import functools
import hashlib
import inspect
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import filelock
import numba
from numba.core import caching, compiler, registry, serialize
from numba.core.runtime import rtsys

from snakeleague.system.caches import cache_root
from snakeleague.system.files import write_whole

_PACKAGE = Path(__file__).parents[1]


@functools.cache
def cache_folder() -> Path:
    """Where compiled code is kept: a folder named after the sources of all kernels.

    Neither their place nor their date counts, so every copy of the package shares the folder.
    """
    digest = hashlib.sha256(numba.__version__.encode())
    for path in sorted(_PACKAGE.rglob("*.py")):
        source = path.read_bytes()
        if path.parent.name == "jit" or b"from snakeleague.jit" in source:
            digest.update(source)
    return cache_root() / digest.hexdigest()[:16]


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """One file for each signature of a kernel, so that processes can add to the cache at once.

    What cannot be read is compiled again, and what cannot be written is not kept.
    """

    def __init__(self, function: Any) -> None:
        self._function = function

    def path(self, signature: Any) -> Path:
        function, codegen = self._function, registry.cpu_target.target_context.codegen()
        key = function.__qualname__, signature, sys.implementation.cache_tag, codegen.magic_tuple()
        digest = hashlib.sha256(repr(key).encode() + Path(inspect.getfile(function)).read_bytes())
        digest.update(serialize.dumps([cell.cell_contents for cell in function.__closure__ or ()]))
        return cache_folder() / f"{function.__name__}-{digest.hexdigest()[:16]}.kernel"

    @contextlib.contextmanager
    def claim(self, signature: Any, patience: float) -> Iterator[bool]:
        """Keep other processes from compiling the same, and say whether that has worked.

        If one of them is at it already, wait for so many seconds.
        """
        with contextlib.ExitStack() as stack:
            try:
                path = self.path(signature).with_suffix(".lock")
                claimed = bool(stack.enter_context(filelock.FileLock(path, patience)))
            except (OSError, NotImplementedError):
                claimed = False
            yield claimed

    def holds(self, signature: Any) -> bool:
        with contextlib.suppress(OSError):
            return self.path(signature).exists()
        return False

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # The rest of Numba takes long to load, and only compiles.
        with contextlib.suppress(Exception):  # A damaged file can raise anything.
            stored = self.path(signature).read_bytes()
            if stored[:4] == _checksum(stored[4:]):  # Damaged code would crash, or worse, run.
                compiled = compiler.CompileResult._rebuild(context, *serialize.loads(stored[4:]))
                return compiled if compiled.signature.args == signature else None
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:  # Those are addresses in this process.
            data = serialize.dumps(compiled._reduce())
            with contextlib.suppress(OSError):
                cache_folder().mkdir(parents=True, exist_ok=True)
                write_whole(self.path(signature), _checksum(data) + data)
