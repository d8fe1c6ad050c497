"""A Battlesnake server as a player."""

import asyncio
import ssl
from base64 import b64encode
from contextlib import AbstractAsyncContextManager, nullcontext
from urllib.parse import quote, unquote_to_bytes, urlsplit

from snakeleague.arena.outsiders import BadAnswerError, Call
from snakeleague.arena.responses import Response, read_response

_GREETING_SECONDS = 10
_AS_TYPED = "%/:@!$&'()*+,;=?[]"


def _request_heads(address: str) -> dict[str, bytes]:
    """Each route's request up to its length. Routes are appended to the URL's path."""
    url = urlsplit(address)
    login, _, host = url.netloc.rpartition("@")
    headers = b"Host: %s\r\nUser-Agent: snakeleague\r\n" % host.encode("idna")
    if login:
        headers += b"Authorization: Basic %s\r\n" % b64encode(unquote_to_bytes(login))
    query = f"?{url.query}" if url.query else ""

    def head(method: str, path: str) -> bytes:
        return f"{method} {quote(path + query, _AS_TYPED)} HTTP/1.1\r\n".encode() + headers

    heads = {"": head("GET", url.path or "/")}
    for route in ("start", "move", "end"):
        heads[route] = head("POST", f"{url.path.rstrip('/')}/{route}")
        heads[route] += b"Content-Type: application/json\r\n"
    return heads


class Server:
    """An `Outsider` at a URL. It has as many connections as it has requests to answer at once."""

    def __init__(self, address: str) -> None:
        url = urlsplit(address)
        self._tls = ssl.create_default_context() if url.scheme == "https" else None
        self._host, self._port = url.hostname, url.port or (443 if self._tls else 80)
        self._heads = _request_heads(address)
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []

    async def _connection(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        while self._idle:
            reader, writer = self._idle.pop()
            if not (reader.at_eof() or writer.is_closing()):
                return reader, writer
            writer.transport.abort()
        return await asyncio.open_connection(self._host, self._port, ssl=self._tls)

    async def _exchange(self, request: bytes) -> Response:
        reader, writer = await self._connection()
        response = None
        try:
            writer.write(request)
            response = await read_response(reader)
            return response
        finally:  # after a timeout, the late answer must not be taken for the next one
            if response and response.reusable:
                self._idle.append((reader, writer))
            else:
                writer.transport.abort()

    async def _call(self, route: str, body: bytes) -> bytes:
        request = b"%sContent-Length: %d\r\n\r\n%s" % (self._heads[route], len(body), body)
        try:
            response = await self._exchange(request)
        except ConnectionRefusedError:
            raise BadAnswerError("the connection was refused") from None
        except OSError as error:
            raise BadAnswerError(f"the connection failed: {error}") from None
        if response.status != 200 and route not in ("start", "end"):
            target = response.header(b"location")[:200].decode(errors="replace")
            raise BadAnswerError(f"status {response.status}" + (target and f", see {target}"))
        return response.body

    async def greet(self) -> bytes:
        try:
            return await asyncio.wait_for(self._call("", b""), _GREETING_SECONDS)
        except TimeoutError:
            raise BadAnswerError(f"no answer within {_GREETING_SECONDS} s") from None

    def seated(self, seed: int) -> AbstractAsyncContextManager[Call]:
        return nullcontext(self._call)

    async def close(self) -> None:
        for _, writer in self._idle:
            writer.transport.abort()
