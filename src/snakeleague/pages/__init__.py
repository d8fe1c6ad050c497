"""Self-contained HTML pages: a script from `assets`, its data as JSON, and nothing from outside.

Users' text reaches a page only inside that JSON, and the scripts only ever show it as text.
"""

import base64
import hashlib
import html
from pathlib import Path

import msgspec

from snakeleague.errors import SnakeleagueError
from snakeleague.files import write_whole

MARK = "made by snakeleague"
"""Near the start of every page and picture of ours, so that it may be replaced."""

_ASSETS = Path(__file__).with_name("assets")
_STYLES = "uplot/uPlot.min.css", "style.css"
_SCRIPTS = "uplot/uPlot.iife.min.js", "elements.js", "charts.js", "board.js", "viewer.js"


def _joined(*names: str) -> str:
    return "\n".join((_ASSETS / name).read_text("utf-8") for name in names)


def page(name: str, title: str, data: object) -> bytes:
    """The page that `assets/NAME.js` builds from this data."""
    script = _joined(*_SCRIPTS, f"{name}.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        "img-src data:; connect-src 'self'"
    )
    text = msgspec.json.encode(data).decode().replace("<", "\\u003c")
    return f"""<!doctype html>
<!-- {MARK} -->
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


def check_replaceable(path: Path, force: bool = False) -> None:
    """Refuse to write over anything but an earlier page or picture of ours."""
    if path.is_dir():
        raise SnakeleagueError(f"{path} is a folder, and a file is to be written there")
    if path.exists() and not force:
        with path.open("rb") as file:
            if MARK.encode() not in file.read(2048):
                raise SnakeleagueError(f"{path} exists and is not ours; --force replaces it")


def save(path: Path, content: bytes, force: bool = False) -> None:
    check_replaceable(path, force)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content)
