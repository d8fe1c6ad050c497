"""Reading a snake's page on a leaderboard, which lists its games from the newest, in pages."""

import re
from html.parser import HTMLParser
from urllib.parse import parse_qs

ID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"


class EntryPage(HTMLParser):
    """Only the links are read, so the page may change its looks."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.games: list[str] = []
        """The ids of the games, in the page's order."""
        self.pages: set[str] = set()
        """The numbers of the other pages that it links to. The first is 0."""
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        path, _, query = (dict(attrs).get("href") or "").partition("#")[0].partition("?")
        if game := re.search(rf"/games/({ID})/?$", path):
            self.games.append(game[1].lower())
        self.pages.update(parse_qs(query).get("page", ()))
