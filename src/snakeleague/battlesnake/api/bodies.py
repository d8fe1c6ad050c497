"""The request bodies of one game, field for field as the official engine writes them.

Under fog they are as hisss writes them, but with null for a hidden run, as Blackout's kit takes it.
"""

import copy
import re
from collections.abc import Iterable
from itertools import groupby, starmap

import msgspec
from msgspec.structs import replace

from snakeleague.battlesnake.api import wire
from snakeleague.battlesnake.api.coordinates import body_of, food_of, hazards_of
from snakeleague.battlesnake.api.wire import head_of
from snakeleague.battlesnake.engine.batch import Simulator
from snakeleague.battlesnake.engine.settings import Rules
from snakeleague.battlesnake.engine.state import ALIVE, ROW
from snakeleague.battlesnake.fog.batch import FoggedSimulator


def blank_snakes(ids: Iterable[str]) -> list[wire.SnakeBody]:
    """Snakes that are named as their ids, for a `Scene` or a `Board` to fill in."""
    return [wire.SnakeBody(id=name, name=name, health=0, body=[]) for name in ids]


def _in_numbers(looks: wire.Customizations | None) -> wire.Customizations:
    """Return the same looks with the colour as red, green and blue. An unknown one is grey."""
    looks = looks or wire.Customizations()
    digits = re.fullmatch("#([0-9a-fA-F]{6})", str(looks.color))
    red, green, blue = bytes.fromhex(digits[1] if digits else "888888")
    return replace(looks, color=(red, green, blue))


def _through_fog(request: wire.Request, radius: int) -> wire.Request:
    """Leave out all that `you` cannot see. Food is seen from anywhere as it appears."""
    you, board = request.asked(), request.board
    x, y = head_of(you)

    def in_view(cell: wire.Point | None) -> bool:
        return cell is not None and abs(cell.x - x) + abs(cell.y - y) <= radius

    def shown(snake: wire.SnakeBody) -> wire.SnakeBody:
        own, looks = snake.id == you.id, _in_numbers(snake.customizations)
        cells = (cell if own or in_view(cell) else None for cell in snake.body)
        body = [cell for cell, _ in groupby(cells)]  # Nor is a stacked tail listed twice.
        snake = replace(snake, body=body, head=body[0], customizations=looks)
        return snake if own else replace(snake, health=0, length=len(body))

    food = [each for each in board.food or () if in_view(each) or each.spawn_turn == request.turn]
    hazards = [each for each in board.hazards or () if each.y < board.height]
    board = replace(board, snakes=[*map(shown, board.snakes)], food=food, hazards=hazards)
    return replace(request, board=board, you=shown(you))


class Scene:
    """A game's ids and snakes. `show` sets the position, and `request` gives it to one of them."""

    def __init__(self, rules: Rules, game: wire.GameInfo, snakes: Iterable[wire.SnakeBody]) -> None:
        self.game, self.snakes = game, [copy.copy(snake) for snake in snakes]
        self._board = wire.BoardBody(rules.height, rules.width, [])
        self._hazards_change = rules.royale or rules.snail
        self._turn, self._food, self._radius = 0, b"", rules.view_radius

    def show(self, batch: Simulator, game: int = 0) -> None:
        """Take the position from one game of a batch."""
        g = batch.states[game]
        self._turn, self._board.snakes = int(g["turn"]), []
        healths, causes = g["health"].tolist(), g["cause"].tolist()
        for seat, snake in enumerate(self.snakes):
            snake.body = list(starmap(wire.Point, body_of(g, seat)))
            snake.head, snake.length, snake.health = snake.body[0], len(snake.body), healths[seat]
            if causes[seat] == ALIVE:
                self._board.snakes.append(snake)
        if (food := g["food"].tobytes()) != self._food:
            self._food, self._board.food = food, list(starmap(wire.Food, food_of(g)))
        if isinstance(batch, FoggedSimulator):
            spawned = batch.fog.logs["spawned"][game].reshape(-1, ROW)
            turns = [(x, y, int(spawned[y + 1, x + 1])) for x, y in food_of(g)]
            self._board.food = list(starmap(wire.Food, turns))
        if self._hazards_change or self._board.hazards is None:
            self._board.hazards = list(starmap(wire.Point, hazards_of(g)))

    def set_latency(self, seat: int, milliseconds: float) -> None:
        self.snakes[seat].latency = str(int(milliseconds))

    def request(self, seat: int, *, asking: bool = False) -> wire.Request:
        """When `asking` for a move, the official engine gives `you` a latency of 0."""
        you = self.snakes[seat]
        you = replace(you, latency="0") if asking else you
        request = wire.Request(game=self.game, turn=self._turn, board=self._board, you=you)
        return _through_fog(request, self._radius) if self._radius else request

    def body(self, seat: int, *, asking: bool = False) -> bytes:
        return msgspec.json.encode(self.request(seat, asking=asking))
