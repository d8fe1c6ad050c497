"""JSON files that state their format and version."""

import codecs
from pathlib import Path
from typing import TypeVar

import msgspec

from snakeleague.errors import SnakeleagueError, check_version, located

Content = TypeVar("Content")


class Stated(msgspec.Struct):
    format: object = None
    version: int = 0


def read_versioned(path: Path, content: type[Content], format: str, version: int) -> Content:
    text = path.read_bytes().removeprefix(codecs.BOM_UTF8)
    with located(path, msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        stated = msgspec.json.decode(text, type=Stated)
        if stated.format != format:
            raise SnakeleagueError(f"it does not describe a {format.replace('-', ' ')}")
        check_version("it", stated.version, version)
        return msgspec.json.decode(text, type=content)
