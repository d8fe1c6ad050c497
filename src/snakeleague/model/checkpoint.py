"""The checkpoint file: safetensors with one JSON header that describes the network."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from snakeleague.errors import SnakeleagueError, check_version, located
from snakeleague.games import Encoding
from snakeleague.model.network import Network, Shape
from snakeleague.system.files import write_whole

FORMAT_VERSION = 3
"""Version 1 had no `shape.outcomes` and no `gamma`. Version 2 had fewer settings of the game."""
MAX_BYTES = 2**30

Arrays = Mapping[str, NDArray[Any]]
Header = TypeVar("Header")


class _Envelope(msgspec.Struct):
    format: str
    version: int
    sha256: str = ""


class _Description(msgspec.Struct):
    encoder: Encoding
    shape: Shape
    game: dict[str, Any]
    gamma: Annotated[float, msgspec.Meta(ge=0, le=1)] = 1.0


def checksum(*several: Arrays) -> str:
    digest = hashlib.sha256()
    for arrays in several:
        for name in sorted(arrays):
            digest.update(arrays[name].tobytes())
    return digest.hexdigest()


def stored_checksum(path: Path) -> str | None:
    """Read the checksum of a file's arrays from its header, or give None if that fails."""
    try:
        with safetensors.safe_open(path, "numpy") as file:
            header = (file.metadata() or {})["snakeleague"]
        return msgspec.json.decode(header, type=_Envelope).sha256
    except (OSError, KeyError, safetensors.SafetensorError, msgspec.DecodeError):
        return None


def write_arrays(path: Path, kind: str, version: int, header: object, arrays: Arrays) -> None:
    """Store arrays with a header, the name and version of their format, and a checksum."""
    envelope = _Envelope(kind, version, checksum(arrays))
    text = msgspec.json.encode(msgspec.to_builtins(envelope) | msgspec.to_builtins(header)).decode()
    plain = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    write_whole(path, safetensors.numpy.save(plain, {"snakeleague": text}))


def read_arrays(
    path: Path, kind: str, version: int, header: type[Header]
) -> tuple[Header, dict[str, NDArray[Any]]]:
    """What `write_arrays` stored, or an error that says what is wrong with the file."""
    if not path.is_file():
        raise SnakeleagueError(f"{path}: there is no such {kind} file")
    if path.stat().st_size > MAX_BYTES:
        raise SnakeleagueError(f"{path}: a {kind} file may have at most {MAX_BYTES:,} bytes")
    with path.open("rb") as start:
        if start.read(9)[8:] != b"{" and path.suffix != ".safetensors":
            raise SnakeleagueError(f"{path} is not a {kind}: those are .safetensors files")
    try:
        with safetensors.safe_open(path, "numpy") as file:
            text = (file.metadata() or {}).get("snakeleague", "")
            envelope = msgspec.json.decode(text, type=_Envelope) if text else None
            if envelope is None or envelope.format != kind:
                raise SnakeleagueError(f"{path} is not a snakeleague {kind}")
            check_version(path, envelope.version, version)
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        described = msgspec.json.decode(text, type=header)
    except (safetensors.SafetensorError, msgspec.DecodeError, TypeError) as error:
        raise SnakeleagueError(f"{path} is damaged or not a {kind}: {error}") from error
    if checksum(arrays) != envelope.sha256:
        raise SnakeleagueError(f"{path} is damaged: its contents do not match its checksum")
    return described, arrays


def save_network(network: Network, path: Path | str) -> None:
    """Write a checkpoint."""
    description = _Description(network.encoding, network.shape, network.game, network.gamma)
    write_arrays(Path(path), "checkpoint", FORMAT_VERSION, description, network.weights)


def checkpoint_file(path: Path | str) -> Path:
    """A run folder stands for its best checkpoint."""
    return Path(path, "best.safetensors") if Path(path).is_dir() else Path(path)


def load_network(path: Path | str) -> Network:
    """Read a checkpoint, or the best one of a run folder."""
    path = checkpoint_file(path)
    about, weights = read_arrays(path, "checkpoint", FORMAT_VERSION, _Description)
    expected = {}
    with located(path):
        layers = about.shape.layers(about.encoder)
    for name, size in layers.items():
        expected[f"{name}.weight"], expected[f"{name}.bias"] = size, size[-1:]
    if {name: array.shape for name, array in weights.items()} != expected:
        raise SnakeleagueError(f"{path} is damaged: its weights do not fit the shape it states")
    if not all(a.dtype == np.float32 and np.isfinite(a).all() for a in weights.values()):
        raise SnakeleagueError(f"{path} is damaged: not all weights are finite float32")
    return Network(about.shape, about.encoder, about.game, weights, about.gamma)
