"""Reading one HTTP response from a stream, with httptools as the parser.

A general client takes twice the processor time, which benchmarks/clients.py measures.
"""

import zlib
from asyncio import StreamReader

from httptools import HttpParserError, HttpParserUpgrade, HttpResponseParser

from snakeleague.arena.outsiders.protocol import MAX_ANSWER, TOO_LONG, BadAnswerError

_MAX_HEADERS = 200
_GZIP = 16 + zlib.MAX_WBITS


class UnansweredError(BadAnswerError):
    """The connection ended before the first byte of a response."""


class Response:
    """The parser fills it in."""

    def __init__(self) -> None:
        self.status, self.body, self.whole, self.reusable = 0, b"", False, False
        self.headers: list[tuple[bytes, bytes]] = []
        self.parser = HttpResponseParser(self)
        self.parser.set_dangerous_leniencies(lenient_optional_cr_before_lf=True)

    def header(self, name: bytes) -> bytes:
        return dict(self.headers).get(name, b"")

    def content(self) -> bytes:
        """The body, unpacked."""
        if self.header(b"content-encoding").strip().lower() != b"gzip":
            return self.body
        try:
            content = zlib.decompressobj(_GZIP).decompress(self.body, MAX_ANSWER + 1)
        except zlib.error:
            raise BadAnswerError("the answer is not valid gzip") from None
        if len(content) > MAX_ANSWER:
            raise BadAnswerError(TOO_LONG)
        return content

    def on_header(self, name: bytes, value: bytes) -> None:
        self.headers.append((name.lower(), value))

    def on_headers_complete(self) -> None:
        self.status, self.reusable = self.parser.get_status_code(), self.parser.should_keep_alive()

    def on_body(self, part: bytes) -> None:
        self.body += part

    def on_message_complete(self) -> None:
        self.whole = self.status >= 200  # Below that, the real response is still to come.


async def read_response(stream: StreamReader) -> Response:
    """The next response."""
    response, size = Response(), 0
    while not response.whole:
        try:
            if not (part := await stream.read(MAX_ANSWER)):
                break
            response.parser.feed_data(part)
        except OSError as error:
            kind = BadAnswerError if size else UnansweredError
            raise kind(f"the connection broke: {error}") from None
        except (HttpParserError, HttpParserUpgrade):
            raise BadAnswerError("the answer is not valid HTTP") from None
        if len(response.headers) > _MAX_HEADERS:
            raise BadAnswerError(f"the answer has more than {_MAX_HEADERS} headers")
        size += len(part)
        if max(size, int(response.header(b"content-length") or 0)) > MAX_ANSWER:
            raise BadAnswerError(TOO_LONG)
    if not response.whole:
        # Only a response that states no length may end with the connection.
        stated = response.header(b"content-length") or response.header(b"transfer-encoding")
        if stated or response.status < 200:
            kind = BadAnswerError if size else UnansweredError
            raise kind("the connection closed before the answer was whole")
    return response
