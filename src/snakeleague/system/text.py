"""Users' names in one spelling, and numbers and paths as a reader needs them."""

import os
import shlex
import unicodedata
from collections.abc import Iterable
from functools import lru_cache


@lru_cache(maxsize=1 << 14)
def tidy(text: str) -> str:
    """Remove the differences that cannot be seen: spacing, and how an accent is composed."""
    visible = text.replace("\u200b", "").replace("\ufeff", "")
    return " ".join(unicodedata.normalize("NFC", visible).split())


def plural(count: float, noun: str, nouns: str = "") -> str:
    """Write "1 game" or "1,200 games". Give `nouns` if adding an s does not make the plural."""
    number = f"{count:,.10g}" if isinstance(count, float) else f"{count:,}"
    return f"{number} {noun if number == '1' else nouns or noun + 's'}"


def percents(shares: Iterable[float]) -> list[int]:
    """Round the shares of one whole to percents that keep their sum, which is usually 100.

    Each is rounded down, and those that lost the most get the points that are left over.
    """
    exact = [100 * float(share) for share in shares]
    rounded = [int(each) for each in exact]
    by_loss = sorted(range(len(exact)), key=lambda index: rounded[index] - exact[index])
    for index in by_loss[: int(sum(exact) + 0.5) - sum(rounded)]:
        rounded[index] += 1
    return rounded


def pasteable(*words: str | os.PathLike[str]) -> str:
    """Write a path, or a command's words, so that a shell reads them back as they are.

    A page may be read from anywhere, so its paths should be absolute.
    """
    return " ".join(map(_shell_word, words))


def _shell_word(word: str | os.PathLike[str]) -> str:
    text = os.fspath(word)
    if not isinstance(word, str) and text.startswith("-"):
        text = f"./{text}"  # It would be taken for an option.
    if text.isprintable():
        return shlex.quote(text)
    escaped = (
        f"\\x{b:02x}" if b in b"'\\" or not 32 <= b < 127 else chr(b) for b in os.fsencode(text)
    )
    return f"$'{''.join(escaped)}'"
