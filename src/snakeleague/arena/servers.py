"""A Battlesnake server as a player."""

import asyncio
from contextlib import AbstractAsyncContextManager, nullcontext

import aiohttp
from yarl import URL

from snakeleague.arena.outsiders import MAX_ANSWER, BadAnswerError, Call

_GREETING_SECONDS = 10


class Server:
    """An `Outsider` at a URL. Each has its own connections, so one that hangs holds up no other."""

    def __init__(self, address: str) -> None:
        base = URL(address)
        self._urls = {
            route: (base / route).with_query(base.query) for route in ("start", "move", "end")
        }
        self._urls[""] = base
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            timeout=aiohttp.ClientTimeout(),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"Content-Type": "application/json"},
            skip_auto_headers=["Accept-Encoding"],
        )

    async def _call(self, route: str, body: bytes | None) -> bytes:
        method = "GET" if body is None else "POST"
        try:
            async with self._session.request(method, self._urls[route], data=body) as response:
                answer = b""
                while part := await response.content.readany():
                    answer += part
                    if len(answer) > MAX_ANSWER:
                        raise BadAnswerError(f"the answer is longer than {MAX_ANSWER:,} bytes")
        except aiohttp.ClientConnectorError as error:
            raise BadAnswerError(f"cannot connect ({error.os_error})") from None
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError) as error:
            raise BadAnswerError(f"the exchange broke down ({type(error).__name__})") from None
        if response.status != 200 and route not in ("start", "end"):
            raise BadAnswerError(f"status {response.status}")
        return answer

    async def greet(self) -> bytes:
        try:
            return await asyncio.wait_for(self._call("", None), _GREETING_SECONDS)
        except TimeoutError:
            raise BadAnswerError(f"no answer within {_GREETING_SECONDS} s") from None

    def seated(self, seed: int) -> AbstractAsyncContextManager[Call]:
        return nullcontext(self._call)

    async def close(self) -> None:
        await self._session.close()
