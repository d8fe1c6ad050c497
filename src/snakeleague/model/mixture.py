"""The mixture file: JSON that gives some checkpoints a weight each."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from snakeleague.errors import SnakeleagueError, check_version
from snakeleague.system.files import write_whole

FORMAT_VERSION = 1
SUFFIX = ".mixture"
BEST_MIXTURE = "best.mixture"
"""In a run folder that has it, the folder stands for this."""
MAX_BYTES, MAX_MEMBERS = 2**18, 1024


class _MixtureFormat(msgspec.Struct):
    format: Literal["mixture"]
    version: int


class MixtureFile(_MixtureFormat, forbid_unknown_fields=True):
    sample: bool
    """Whether the members sample their moves."""
    weights: Annotated[
        dict[str, Annotated[float, msgspec.Meta(gt=0, le=1e9)]],
        msgspec.Meta(min_length=1, max_length=MAX_MEMBERS),
    ]
    """By each checkpoint's path, from the file's folder."""


def save_mixture(path: Path, weights: Mapping[str, float], sample: bool) -> None:
    mixture = MixtureFile("mixture", FORMAT_VERSION, sample, dict(weights))
    write_whole(path, msgspec.json.format(msgspec.json.encode(mixture)) + b"\n")


def read_mixture(path: Path) -> MixtureFile:
    if path.stat().st_size > MAX_BYTES:
        raise SnakeleagueError(f"{path}: a mixture may have at most {MAX_BYTES:,} bytes")
    try:
        text = path.read_text("utf-8-sig")
        check_version(path, msgspec.json.decode(text, type=_MixtureFormat).version, FORMAT_VERSION)
        return msgspec.json.decode(text, type=MixtureFile)
    except UnicodeDecodeError as error:
        raise SnakeleagueError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except (msgspec.DecodeError, RecursionError) as error:
        raise SnakeleagueError(f"{path} is damaged or not a mixture: {error}") from error
