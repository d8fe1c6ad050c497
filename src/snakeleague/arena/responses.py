"""Reading one HTTP response from a stream, with httptools as the parser.

With a general client (aiohttp was measured) the arena is slower than the official engine.
"""

from asyncio import StreamReader

from httptools import HttpParserError, HttpParserUpgrade, HttpResponseParser

from snakeleague.arena.outsiders import MAX_ANSWER, TOO_LONG, BadAnswerError

_MAX_HEADERS = 200


class Response:
    """The parser fills it in."""

    def __init__(self) -> None:
        self.status, self.body, self.whole, self.reusable = 0, b"", False, False
        self.headers: list[tuple[bytes, bytes]] = []
        self.parser = HttpResponseParser(self)
        self.parser.set_dangerous_leniencies(lenient_optional_cr_before_lf=True)

    def header(self, name: bytes) -> bytes:
        return dict(self.headers).get(name, b"")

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
    while not response.whole and (part := await stream.read(MAX_ANSWER)):
        try:
            response.parser.feed_data(part)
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
            raise BadAnswerError("the connection closed before the answer was whole")
    return response
