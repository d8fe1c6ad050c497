"""The request bodies of one game, field for field as the official engine writes them."""

import uuid
from collections.abc import Mapping, Sequence
from itertools import starmap

import msgspec
import numpy as np

from snakeleague.arena.plan import Plan
from snakeleague.battlesnake import wire
from snakeleague.battlesnake.positions import body_of, food_of, hazards_of
from snakeleague.battlesnake.state import ALIVE
from snakeleague.ratings.read.arenas import id_of_game


class Scene:
    """A game's ids and snakes. `show` sets the position, and `body` writes it for one of them."""

    def __init__(
        self,
        plan: Plan,
        number: int,
        players: Sequence[int],
        looks: Mapping[int, wire.Customizations],
    ) -> None:
        names = [plan.players[player].name for player in players]
        # Ids repeat when the same game is played again, so a snake that hashes them does too.
        game_id = id_of_game(plan.seed, number, plan.game.mode, names)
        rules = plan.game.rules
        self.game = wire.game_info(rules, str(game_id), plan.timeout)
        self.snakes = [
            wire.SnakeBody(
                id=str(uuid.uuid5(game_id, str(seat))),
                name=name,
                health=0,
                body=[],
                customizations=looks.get(player, wire.Customizations()),
            )
            for seat, (player, name) in enumerate(zip(players, names, strict=True))
        ]
        self._board = wire.BoardBody(rules.height, rules.width, [], [], [])
        self._has_hazards = rules.royale or rules.snail
        self._turn, self._food = 0, b""

    def show(self, g: np.void) -> None:
        """Take the position from a simulator's record."""
        self._turn, self._board.snakes = int(g["turn"]), []
        healths, causes = g["health"].tolist(), g["cause"].tolist()
        for seat, snake in enumerate(self.snakes):
            snake.body = list(starmap(wire.Point, body_of(g, seat)))
            snake.head, snake.length, snake.health = snake.body[0], len(snake.body), healths[seat]
            if causes[seat] == ALIVE:
                self._board.snakes.append(snake)
        if (food := g["food"].tobytes()) != self._food:
            self._food, self._board.food = food, list(starmap(wire.Point, food_of(g)))
        if self._has_hazards:
            self._board.hazards = list(starmap(wire.Point, hazards_of(g)))

    def set_latency(self, seat: int, milliseconds: float) -> None:
        self.snakes[seat].latency = str(int(milliseconds))

    def body(self, seat: int, *, asking: bool = False) -> bytes:
        """When `asking` for a move, the official engine gives `you` a latency of 0."""
        you = self.snakes[seat]
        you = msgspec.structs.replace(you, latency="0") if asking else you
        request = wire.Request(game=self.game, turn=self._turn, board=self._board, you=you)
        return msgspec.json.encode(request)
