"""Where compiled code is kept between starts."""

import os
from pathlib import Path

import platformdirs


def cache_root() -> Path:
    return Path(os.environ.get("SNAKELEAGUE_CACHE") or platformdirs.user_cache_dir("snakeleague"))


def keep_gradient_steps() -> None:
    """Have JAX, if it is imported later, keep what it compiles. This affects the whole process."""
    os.environ.setdefault("JAX_COMPILATION_CACHE_DIR", str(cache_root() / "jax"))
    os.environ.setdefault("JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS", "0")
