"""Reading one HTTP/1.1 response from a stream.

The arena needs only this much of a client, and with a general one (aiohttp was measured) it is
slower than the official engine.
"""

import re
from asyncio import IncompleteReadError, LimitOverrunError, StreamReader
from typing import NamedTuple

from snakeleague.arena.outsiders import MAX_ANSWER, TOO_LONG, BadAnswerError

_STATUS_LINE = re.compile(rb"HTTP/1\.([01]) +(\d{3})")
_MAX_HEADERS = 200


class Response(NamedTuple):
    status: int
    headers: dict[bytes, bytes]
    """With their names in lower case."""
    body: bytes
    reusable: bool
    """Whether the connection may carry another request."""


async def _headers(stream: StreamReader) -> dict[bytes, bytes]:
    headers: dict[bytes, bytes] = {}
    for _ in range(_MAX_HEADERS):
        name, colon, value = (await stream.readline()).partition(b":")
        if not colon:
            return headers
        headers[name.lower()] = value.strip()
    raise BadAnswerError(f"the answer has more than {_MAX_HEADERS} headers")


def _allow(size: int) -> None:
    if size > MAX_ANSWER:
        raise BadAnswerError(TOO_LONG)


async def _chunks(stream: StreamReader) -> bytes:
    body = bytearray()
    while size := int((await stream.readline()).partition(b";")[0], 16):
        _allow(len(body) + size)
        body += await stream.readexactly(size)
        await stream.readline()
    await _headers(stream)  # the trailers
    return bytes(body)


async def _until_closed(stream: StreamReader) -> bytes:
    body = bytearray()
    while part := await stream.read(MAX_ANSWER):
        body += part
        _allow(len(body))
    return bytes(body)


async def _response(stream: StreamReader) -> Response:
    first = _STATUS_LINE.match(await stream.readuntil(b"\n"))
    if not first:
        raise ValueError
    status, headers = int(first[2]), await _headers(stream)
    reusable = first[1] == b"1" and b"close" not in headers.get(b"connection", b"").lower()
    if status < 200 or status in (204, 304):
        body = b""
    elif b"chunked" in headers.get(b"transfer-encoding", b"").lower():
        body = await _chunks(stream)
    elif b"content-length" in headers:
        _allow(size := int(headers[b"content-length"]))
        body = await stream.readexactly(size)
    else:
        body, reusable = await _until_closed(stream), False
    return Response(status, headers, body, reusable)


async def read_response(stream: StreamReader) -> Response:
    """The next response, past any interim ones."""
    try:
        while (response := await _response(stream)).status < 200:
            pass
    except IncompleteReadError:
        raise BadAnswerError("the connection closed before the answer was whole") from None
    except (ValueError, LimitOverrunError):
        raise BadAnswerError("the answer is not valid HTTP") from None
    return response
