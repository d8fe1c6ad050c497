"""The routes, and the socket they are served on."""

import gc
import socket
import time
from dataclasses import asdict, dataclass
from importlib.metadata import version

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from snakeleague.battlesnake import wire
from snakeleague.errors import SnakeleagueError
from snakeleague.server.snake import Snake

MAX_BODY_BYTES = 2**20


@dataclass(frozen=True)
class Looks:
    """How the snake appears in the game."""

    author: str
    color: str
    head: str
    tail: str


async def _read(request: Request) -> wire.Request:
    too_large = HTTPException(413, f"a request may have at most {MAX_BODY_BYTES:,} bytes")
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise too_large
    return wire.parse_request(bytes(body))


async def _refuse(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    return JSONResponse({"error": str(error)}, 400)


def create_app(snake: Snake, looks: Looks) -> Starlette:
    about = {"apiversion": "1", **asdict(looks), "version": version("snakeleague")}

    async def index(_: Request) -> JSONResponse:
        return JSONResponse(about)

    async def forget(request: Request) -> JSONResponse:
        snake.memories.forget(await _read(request))
        return JSONResponse({})

    async def move(request: Request) -> JSONResponse:
        arrived = time.perf_counter()
        return JSONResponse({"move": await snake.move(await _read(request), arrived)})

    return Starlette(
        routes=[
            Route("/", index),
            Route("/start", forget, methods=["POST"]),
            Route("/move", move, methods=["POST"]),
            Route("/end", forget, methods=["POST"]),
        ],
        exception_handlers=dict.fromkeys(
            (HTTPException, SnakeleagueError, ClientDisconnect), _refuse
        ),
    )


def listen(host: str, port: int) -> socket.socket:
    """A listening socket. Port 0 takes any free one."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        server = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise SnakeleagueError(f"cannot listen on {host} port {port}: {error.strerror}") from error
    # Accepted sockets inherit this. Without it an answer can wait 40 ms for an acknowledgement.
    server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return server


def run(app: Starlette, server: socket.socket) -> None:
    """Serve until Ctrl-C or SIGTERM, which let answers in flight finish."""
    gc.freeze()  # A collection that walked through Numba's objects would make a move late.
    config = uvicorn.Config(app, log_level="warning", lifespan="off", timeout_keep_alive=75)
    uvicorn.Server(config).run([server])
