"""Self-contained HTML pages: a script from `assets`, its data as JSON, and nothing from outside.

Users' text reaches a page only inside that JSON, and the scripts only ever show it as text.
"""

import base64
import hashlib
import html
import re
from pathlib import Path

import msgspec

from snakeleague.errors import SnakeleagueError
from snakeleague.system.files import write_whole

MARK = "made by snakeleague"
_MARKS = re.compile(MARK.encode() + b"( for [0-9a-f]{16})?")
_ASSETS = Path(__file__).with_name("assets")
_STYLES = "uplot/uPlot.min.css", "style.css"
_SCRIPTS = "uplot/uPlot.iife.min.js", "elements.js", "keys.js", "charts.js", "board.js", "viewer.js"
_PARTS = {"report": ("circling.js",), "replay": ("card.js",), "coach": ("card.js",)}


def _joined(*names: str) -> str:
    return "\n".join((_ASSETS / name).read_text("utf-8") for name in names)


def mark(subject: str) -> str:
    """Near the start of every page and picture of ours, so that only its like replaces it.

    `subject` is any text that tells what the file shows from what others show.
    """
    digest = hashlib.sha256(subject.encode(errors="replace")).hexdigest()[:16]
    return f"{MARK} for {digest}" if subject else MARK


def page(name: str, title: str, data: object, subject: str = "") -> bytes:
    """The page that `assets/NAME.js` builds from this data."""
    script = _joined(*_SCRIPTS, *_PARTS.get(name, ()), f"{name}.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        "img-src data:; connect-src 'self'"
    )
    text = msgspec.json.encode(data).decode().replace("<", "\\u003c")
    return f"""<!doctype html>
<!-- {mark(subject)} -->
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{html.escape(title)}</title>
<link rel="icon" href="data:,">
<style>{_joined(*_STYLES)}</style>
<main><h1>{html.escape(title)}</h1><noscript>This page needs JavaScript.</noscript></main>
<script type="application/json" id="data">{text}</script>
<script>{script}</script>
</html>
""".encode()


def label(path: Path) -> str:
    """A file's or a folder's name as a title."""
    return path.resolve().name.encode(errors="replace").decode()


def check_replaceable(path: Path, force: bool = False, subject: str = "") -> None:
    """Refuse to write over anything but an earlier page or picture of the same subject."""
    if path.is_dir():
        raise SnakeleagueError(f"{path} is a folder, and a file is to be written there")
    if path.exists() and not force:
        with path.open("rb") as file:
            found = _MARKS.search(file.read(2048))
        if not found or found[0].decode() != mark(subject):
            what = "shows something else" if found else "is not ours"
            raise SnakeleagueError(f"{path} exists and {what}; --force replaces it")


def save(path: Path, content: bytes, force: bool = False, subject: str = "") -> None:
    check_replaceable(path, force, subject)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content)
