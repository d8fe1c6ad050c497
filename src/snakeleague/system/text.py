"""Users' names in one spelling."""

import unicodedata
from functools import lru_cache


@lru_cache(maxsize=1 << 14)
def tidy(text: str) -> str:
    """Remove the differences that cannot be seen: spacing, and how an accent is composed."""
    visible = text.replace("\u200b", "").replace("\ufeff", "")
    return " ".join(unicodedata.normalize("NFC", visible).split())
