"""The processor time that HTTP clients take for a move request, two at a time as in a duel.

pip install aiohttp pyreqwest
python benchmarks/clients.py
"""

import asyncio
import statistics
import time

import aiohttp
import msgspec
from arena import instant_snake
from pyreqwest.client import ClientBuilder

from snakeleague import Board
from snakeleague.arena.outsiders.servers import Server

TURNS, ROUNDS = 500, 5
HEADERS = {"Content-Type": "application/json"}


async def measure(url):
    body = msgspec.json.encode(Board.new("duel", snakes=["a", "b"]).to_request("a"))
    server, move = Server(url, "instant"), f"{url}/move"
    async with (
        server.seated(0) as call,
        aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar()) as session,
        ClientBuilder().no_proxy().build() as client,
    ):

        async def with_aiohttp():
            async with session.post(move, data=body, headers=HEADERS) as response:
                return await response.read()

        async def with_pyreqwest():
            response = await client.post(move).headers(HEADERS).body_bytes(body).build().send()
            return await response.bytes()

        clients = {
            "the arena's": lambda: call("move", body),
            "aiohttp": with_aiohttp,
            "pyreqwest": with_pyreqwest,
        }
        seconds = {name: [] for name in clients}
        for _ in range(ROUNDS):
            for name, ask in clients.items():
                began = time.process_time()
                for _ in range(TURNS):
                    await asyncio.gather(ask(), ask())
                seconds[name].append((time.process_time() - began) / TURNS / 2)
    await server.close()
    for name, each in seconds.items():
        print(f"{name}: {statistics.median(each) * 1e6:.0f} µs a request")


if __name__ == "__main__":
    with instant_snake() as address:
        asyncio.run(measure(address))
