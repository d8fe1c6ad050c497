"""Where compiled code is kept between starts."""

import contextlib
import os
import re
import warnings
from pathlib import Path
from typing import Any

import platformdirs

_JAX_TROUBLE = re.compile(
    r"Error (?:reading|writing) persistent compilation cache entry for '(.*?)'"
)


def cache_root() -> Path:
    return Path(os.environ.get("SNAKELEAGUE_CACHE") or platformdirs.user_cache_dir("snakeleague"))


def keep_gradient_steps() -> None:
    """Have JAX, if it is imported later, keep what it compiles. This affects the whole process."""
    folder, show = cache_root() / "jax", warnings.showwarning
    os.environ.setdefault("JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS", "0")
    if os.environ.setdefault("JAX_COMPILATION_CACHE_DIR", str(folder)) != str(folder):
        return

    def discard_or_show(message: Warning | str, *details: Any, **more: Any) -> None:
        """JAX warns of a damaged entry and compiles again, but writes only where there is none."""
        if not (trouble := _JAX_TROUBLE.match(str(message))):
            show(message, *details, **more)
            return
        with contextlib.suppress(OSError):
            for entry in folder.glob(f"{trouble[1]}-*"):
                entry.unlink()

    warnings.filterwarnings("always", _JAX_TROUBLE.pattern)
    warnings.showwarning = discard_or_show
