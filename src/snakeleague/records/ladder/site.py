"""Downloading games from the live site's public routes."""

import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urlsplit

import msgspec
import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from snakeleague.errors import SnakeleagueError, located
from snakeleague.players.privacy import public
from snakeleague.records.ladder import files
from snakeleague.records.ladder.frames import Description
from snakeleague.records.ladder.history import ID, EntryPage
from snakeleague.system.files import write_whole

PAGE = 100
"""The site's limit on the frames in an answer."""
PATIENCE = Retry(
    total=5,
    backoff_factor=0.5,
    status_forcelist=(429, 500, 502, 503, 504),
    retry_after_max=120,
    raise_on_status=False,
)
_SECONDS = 30
_NO_RESULT = {
    "stopped": "the game has not begun",
    "pending": "the game has not begun",
    "running": "the game is still running",
    "error": "the game failed on the site, and has no result",
}
"""By the game's status."""
_ENTRY = re.compile(rf"(?P<root>https?://[^?#]+)/leaderboards/{ID}/entries/{ID}")
"""How the link to a snake's page on a leaderboard begins."""


class _NotFoundError(SnakeleagueError):
    pass


class _UnavailableError(SnakeleagueError):
    """Asking for further games would only burden the site."""


class Address(NamedTuple):
    id: str
    roots: tuple[str, ...]
    """Where `/games/ID` may lie: the site has it under `/api`, and the older engine at the top."""


class Entry(NamedTuple):
    """A snake's page on a leaderboard."""

    url: str
    site: str


class Pulled(NamedTuple):
    path: Path
    new: bool


def address_of(game: str, site: str) -> Address:
    """Find a game by its id, or by the link to its page, its route or the board viewer."""
    with located(repr(game), ValueError):
        link = urlsplit(game.strip())
        query = {key: values[0] for key, values in parse_qs(link.query).items()}
        found = re.search(ID, query.get("game", link.path))
        if re.search("/(leaderboards|battlesnakes|users)(/|$)", link.path):
            raise SnakeleagueError(
                "click on a snake in a leaderboard, and give the link to that page, which is like "
                "https://HOST/leaderboards/ID/entries/ID"
            )
        if not found or not (link.netloc or found[0] == link.path):
            raise SnakeleagueError("neither a game's id nor an http(s):// link with one in it")
        if "game" in query or not link.netloc:
            link = urlsplit(query.get("engine", site))
        if link.scheme not in ("http", "https") or not link.hostname:
            raise SnakeleagueError(f"{link.geturl()} is no http(s):// address")
    top = re.sub(r"(/api)?(/(games?|g)/.*|/)?$", "", link.path, count=1)
    root = f"{link.scheme}://{link.netloc}{top}"
    return Address(found[0].lower(), (f"{root}/api", root))


def _source_of(link: str, site: str) -> Entry | Address:
    found = _ENTRY.match(link.strip())
    return Entry(found[0], found["root"]) if found else address_of(link, site)


class _Download:
    """The download of one game or one list of games, within the size that a file may have."""

    def __init__(self, session: requests.Session) -> None:
        self._session, self._room = session, files.MAX_BYTES

    def _read(self, url: str, what: str, **query: int) -> bytearray:
        content, host = bytearray(), urlsplit(url).hostname
        try:
            with self._session.get(url, params=query, timeout=_SECONDS, stream=True) as answer:
                if answer.status_code == 404:
                    raise _NotFoundError(f"{host} has no such {what}")
                if answer.status_code == 429:
                    raise _UnavailableError(f"{host} keeps limiting the rate of requests")
                if answer.status_code != 200:
                    raise SnakeleagueError(f"{host} answers with status {answer.status_code}")
                for chunk in answer.iter_content(2**16):
                    content += chunk
                    self._room -= len(chunk)
                    if self._room < 0:
                        raise SnakeleagueError(f"past the limit of {files.MAX_BYTES:,} bytes")
        except requests.RequestException as error:
            cause = getattr(error.args[0], "reason", error) if error.args else error
            raise _UnavailableError(f"the connection to {host} failed: {cause}") from None
        return content

    def latest(self, entry: Entry, count: int) -> list[Address]:
        """List a snake's latest games. One that ends meanwhile pushes others onto a second page."""
        games: dict[str, None] = {}
        for page in itertools.count():
            history = EntryPage(self._read(entry.url, "page", page=page).decode(errors="replace"))
            known = len(games)
            games |= dict.fromkeys(history.games)
            if not known < len(games) < count or str(page + 1) not in history.pages:
                break
        if not games:
            raise SnakeleagueError("the page lists no games")
        return [address_of(game, entry.site) for game in games][:count]

    def _get(self, url: str, **query: int) -> dict[str, Any]:
        """The engine's releases differ in the case of the outer keys, so they are made lower."""
        fields = msgspec.json.decode(self._read(url, "game", **query), type=dict[str, Any])
        return {key.lower(): value for key, value in fields.items()}

    def _frames(self, url: str) -> list[Any]:
        """Up to an empty page, since a short one need not be the last."""
        frames: list[Any] = []
        while page := self._get(url, offset=len(frames), limit=PAGE).get("frames"):
            if msgspec.convert(page, list[dict[str, Any]])[0].get("Turn", 0) != len(frames):
                raise SnakeleagueError(f"the site's frames do not go on with turn {len(frames)}")
            frames += page
        return frames

    def game(self, address: Address) -> bytes:
        """Return the content of a game's file, if the game is whole."""
        url, older = (f"{root}/games/{address.id}" for root in address.roots)
        try:
            described = self._get(url).get("game")
        except _NotFoundError:
            described = self._get(url := older).get("game")
        game = msgspec.convert(described, Description, strict=False)
        if game.status in _NO_RESULT:
            raise SnakeleagueError(_NO_RESULT[game.status])
        frames = self._frames(f"{url}/frames")
        if not frames:
            raise SnakeleagueError("the site has no frames of it")
        if not files.logs_in([described, frames])[0].ended:
            last = len(frames) - 1
            raise SnakeleagueError(f"the site's frames stop on turn {last}, before the game's end")
        return files.saved(described, frames)


def _pull(session: requests.Session, address: Address, folder: Path) -> Pulled:
    path = folder / f"game-{address.id}.json"
    if path.exists():
        with located("a file is in the way"):
            files.read_logs(path)
        return Pulled(path, new=False)
    try:
        content = _Download(session).game(address)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise SnakeleagueError(f"the answer is not the engine's: {error}") from None
    write_whole(path, content)
    return Pulled(path, new=True)


def _games_of(session: requests.Session, source: Entry | Address, latest: int) -> list[Address]:
    if isinstance(source, Address):
        return [source]
    with located(public(source.url), ValueError):
        return _Download(session).latest(source, latest)


def pull(
    links: Iterable[str], folder: Path, site: str, latest: int
) -> Iterator[Pulled | SnakeleagueError]:
    """Yield each game's file, or why it has none. A file that exists is never replaced.

    A link names one game, or a snake's page on a leaderboard and so its `latest` games.
    """
    sources = [_source_of(link, site) for link in links]
    with requests.Session() as session:
        session.headers["User-Agent"] = "snakeleague"
        for scheme in "http://", "https://":
            session.mount(scheme, HTTPAdapter(max_retries=PATIENCE))
        addresses = {
            game.id: game for source in sources for game in _games_of(session, source, latest)
        }
        folder.mkdir(parents=True, exist_ok=True)
        for address in addresses.values():
            try:
                yield _pull(session, address, folder)
            except _UnavailableError as error:
                raise SnakeleagueError(f"{error}; run this again later for the rest") from None
            except SnakeleagueError as error:
                yield SnakeleagueError(f"{address.id}: {error}")
