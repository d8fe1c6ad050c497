"""What is drawn of a position: all of it, or what one snake sees through fog."""

from typing import NamedTuple, Self

from snakeleague.battlesnake.api import wire
from snakeleague.battlesnake.api.board import Board
from snakeleague.battlesnake.api.coordinates import XY
from snakeleague.battlesnake.api.wire import HIDDEN, head_of, points_of
from snakeleague.coach.position import alive


class ShownSnake(NamedTuple):
    body: list[XY | None]
    """Head first, with None for each hidden run."""
    health: int | None
    """None if fog hides it."""
    shout: str

    @property
    def news(self) -> str:
        if self.health is not None:
            return f"health {self.health}, length {len(self.body)}"
        return "in view" if any(self.body) else "hidden"


class Shown(NamedTuple):
    snakes: dict[str, ShownSnake]
    """The living, by id."""
    food: list[XY]
    hazards: list[XY]
    fog: list[XY]

    @classmethod
    def of(cls, board: Board, viewer: str | None = None) -> Self:
        """Show the whole board, unless there is fog and the `viewer` lives."""
        if board.sent:
            return cls._of_request(board.sent)
        living = alive(board)
        if board.rules.view_radius and viewer and viewer in living:
            return cls._of_request(wire.parse_request(board.to_request(viewer)))
        snakes = {
            each.id: ShownSnake([*living[each.id].body], living[each.id].health, each.shout or "")
            for each in board.entrants
            if each.id in living
        }
        return cls(snakes, board.food, board.hazards, [])

    @classmethod
    def _of_request(cls, request: wire.Request) -> Self:
        board, you, snakes = request.board, request.asked(), {}
        for snake in board.snakes:
            body = [None if cell == HIDDEN else cell for cell in points_of(snake.body)]
            if own := snake.id == you.id:
                body += body[-1:] * ((snake.length or 0) - len(body))
            snakes[snake.id] = ShownSnake(body, snake.health if own else None, snake.shout or "")
        (x, y), radius = head_of(you), request.rules.view_radius
        cells = [(a, b) for b in range(board.height) for a in range(board.width)]
        fog = [(a, b) for a, b in cells if abs(a - x) + abs(b - y) > radius]
        return cls(snakes, points_of(board.food), points_of(board.hazards), fog)
