"""The live site's public routes on the loopback, as `server/src/routes/game/api.rs` of
BattlesnakeOfficial/arena had them in November 2026, and a snake's page after
`server/src/routes/leaderboard.rs`. Rate limits and faults are a proxy's."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

BOARD, SNAKE, RIVAL = (f"{c * 8}-0000-4000-8000-{c * 12}" for c in "cde")
ENTRY = f"/leaderboards/{BOARD}/entries/{SNAKE}"


class Site(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.games, self.asked = {}, []
        """By id, a description and frames; and every request's path."""
        self.faults = {}
        """By the number of a request: a status, headers and body instead, or None to hang up."""
        self.prefix, self.keys, self.most = "/api", ("Count", "Frames"), 100
        self.history, self.rows = [], 20
        """The snake's games from the newest, and how many fit a page."""

    def entry_page(self, wanted):
        """Pages count from 0, and a number past the end gives the last."""
        last = max(len(self.history) - 1, 0) // self.rows
        page = min(wanted, last)
        rival = f'<a href="/leaderboards/{BOARD}/entries/{RIVAL}">href="/games/{RIVAL}"</a>'
        rows = "".join(
            f'<tr><td>{rival}<td>🥈<td><a href="/games/{game}" class="btn sm">Watch</a>'
            for game in self.history[page * self.rows :][: self.rows]
        )
        back = f'<a href="{ENTRY}?page={page - 1}">Previous</a>' * (page > 0)
        on = f'<a href="{ENTRY}?page={page + 1}">Next</a>' * (page < last)
        top = f'<a href="/games/new">New</a><a href="/battlesnakes/{SNAKE}/profile">Alder</a><a>'
        return f'<!doctype html>{top}<table>{rows}</table><div class="pagination">{back}{on}</div>'

    def answer(self, path):
        self.asked.append(path)
        if len(self.asked) in self.faults:
            return self.faults[len(self.asked)]
        url = urlsplit(path)
        if url.path == ENTRY:
            return 200, {}, self.entry_page(int(dict(parse_qsl(url.query)).get("page", 0))).encode()
        route = re.fullmatch(f"{self.prefix}/games/([^/]+)(/frames)?", url.path)
        if not route or route[1] not in self.games:
            return 404, {}, b"<html>Not found</html>"
        description, frames = self.games[route[1]]
        if not route[2]:
            return 200, {}, json.dumps({"Game": description, "LastFrame": frames[-1]}).encode()
        query = {key: max(int(value), 0) for key, value in parse_qsl(url.query)}
        page = frames[query.get("offset", 0) :][: min(query.get("limit", 100), self.most)]
        return 200, {}, json.dumps(dict(zip(self.keys, (len(page), page), strict=True))).encode()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if answer := self.server.answer(self.path):
            status, headers, body = answer
            self.send_response(status)
            for header in ({"Content-Length": len(body)} | headers).items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def live_site():
    with Site() as site:
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()
