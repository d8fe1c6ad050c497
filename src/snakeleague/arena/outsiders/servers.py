"""A Battlesnake server as a player. Requests go out as the official engine's client sends them."""

import asyncio
import functools
import ssl
from base64 import b64encode
from collections import defaultdict
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes, urljoin, urlsplit

from snakeleague.arena.outsiders.protocol import BadAnswerError, DownError, Outsider, looks_in
from snakeleague.arena.outsiders.responses import Response, UnansweredError, read_response

_GREETING_SECONDS = 10
_REVIVAL_SECONDS = 60
"""A server with one thread first has to work off the requests that it was late for."""
_HEAD_START = 0.02
"""Seconds after which a host's next address is tried beside the one before."""
_REQUESTS = 10
"""In one chain of redirects."""
_AS_TYPED = "%/:@!$&'()*+,;=?[]"

_Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]
_tls = functools.cache(ssl.create_default_context)


class _Origin(NamedTuple):
    host: str
    port: int
    secure: bool


@functools.lru_cache
def _prepare(method: str, address: str) -> tuple[_Origin, bytes]:
    """Where a request goes, and its text up to its length."""
    url = urlsplit(address)
    if url.scheme not in ("http", "https") or not url.hostname:
        raise ValueError("it is not an http(s):// URL")
    login, _, host = url.netloc.rpartition("@")
    target = quote((url.path or "/") + (f"?{url.query}" if url.query else ""), _AS_TYPED)
    head = f"{method} {target} HTTP/1.1\r\nHost: ".encode() + host.encode("idna")
    head += b"\r\nUser-Agent: snakeleague\r\nAccept-Encoding: gzip\r\n"
    if login:
        head += b"Authorization: Basic %s\r\n" % b64encode(unquote_to_bytes(login))
    if method == "POST":
        head += b"Content-Type: application/json\r\n"
    secure = url.scheme == "https"
    return _Origin(url.hostname, url.port or (443 if secure else 80), secure), head


class Server(Outsider):
    """A snake at a URL. It has as many connections as it has requests to answer at once."""

    def __init__(self, address: str, name: str) -> None:
        url, self._name = urlsplit(address), name
        self._routes = {"": address} | {
            route: url._replace(path=f"{url.path.rstrip('/')}/{route}").geturl()
            for route in ("start", "move", "end")
        }
        self._idle: dict[_Origin, list[_Connection]] = defaultdict(list)

    async def _connect(self, origin: _Origin) -> _Connection:
        tls = _tls() if origin.secure else None
        try:
            return await asyncio.open_connection(
                origin.host, origin.port, ssl=tls, happy_eyeballs_delay=_HEAD_START
            )
        except ConnectionRefusedError:
            raise DownError(self._name, "the connection was refused") from None
        except OSError as error:
            raise DownError(self._name, f"the connection failed: {error}") from None

    async def _exchange(self, origin: _Origin, connection: _Connection, request: bytes) -> Response:
        (reader, writer), response = connection, None
        try:
            writer.write(request)
            response = await read_response(reader)
            return response
        finally:  # after a timeout, the late answer must not be taken for the next one
            if response and response.reusable:
                self._idle[origin].append(connection)
            else:
                writer.transport.abort()

    async def _request(self, method: str, address: str, body: bytes) -> Response:
        try:
            origin, head = _prepare(method, address)
        except ValueError as error:
            raise BadAnswerError(f"the address cannot be used: {error}") from None
        request, idle = b"%sContent-Length: %d\r\n\r\n%s" % (head, len(body), body), self._idle
        while idle[origin]:
            reader, writer = connection = idle[origin].pop()
            if reader.at_eof() or writer.is_closing():
                writer.transport.abort()
                continue
            try:
                return await self._exchange(origin, connection, request)
            except UnansweredError:  # A server may close a kept-alive connection at any time.
                break
        return await self._exchange(origin, await self._connect(origin), request)

    async def _call(self, route: str, body: bytes) -> bytes:
        method, address = "POST" if route else "GET", self._routes[route]
        for _ in range(_REQUESTS):
            response = await self._request(method, address, body)
            if response.status not in (301, 302, 303, 307, 308) or not response.header(b"location"):
                break
            try:
                address = urljoin(address, response.header(b"location").decode())
            except ValueError:
                break
            if response.status < 307:
                method, body = "GET", b""
        if route in ("start", "end"):
            return b""
        if response.status != 200:
            reason = " ".join(response.content()[:200].decode(errors="replace").split())
            raise BadAnswerError(f"status {response.status}" + (reason and f", {reason!r}"))
        return response.content()

    async def _root(self, seconds: float) -> bytes:
        try:
            return await asyncio.wait_for(self._call("", b""), seconds)
        except TimeoutError:
            raise BadAnswerError(f"no answer within {seconds} s") from None

    async def greet(self) -> bytes:
        return await self._root(_GREETING_SECONDS)

    async def check(self) -> None:
        """It may have frozen, or a proxy may be answering in its place."""
        try:
            looks_in(await self._root(_REVIVAL_SECONDS))
        except BadAnswerError as error:
            raise DownError(self._name, f"GET /: {error}") from None

    async def close(self) -> None:
        for connections in self._idle.values():
            for _, writer in connections:
                writer.transport.abort()
