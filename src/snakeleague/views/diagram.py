"""A position as text. Each snake has a letter, so that it reads without colour too."""

from collections import Counter

from rich.text import Text

from snakeleague.battlesnake.api.board import Board
from snakeleague.coach.position import alive
from snakeleague.coach.story import Role
from snakeleague.views.colors import legible


def letter(index: int) -> str:
    return chr(ord("a") + index % 26)


def diagram(board: Board, cast: dict[str, Role]) -> Text:
    """A capital is a head, * is food, ~ a hazard, and a digit a stack of hazards, up to 9."""
    stacks = Counter(board.hazards).items()
    cells = {cell: (str(min(n, 9)) if n > 1 else "~", "magenta") for cell, n in stacks}
    cells |= dict.fromkeys(board.food, ("*", "red"))
    for snake in alive(board).values():
        own, color = letter(list(cast).index(snake.id)), legible(cast[snake.id].color)
        cells |= dict.fromkeys(snake.body, (own, color))
        cells[snake.body[0]] = own.upper(), f"bold reverse {color}"
    text = Text(f"Turn {board.turn}\n")
    for y in reversed(range(board.height)):
        for x in range(board.width):
            text.append(*cells.get((x, y), (".", "dim"))).append(" ")
        text.append("\n")
    return text
