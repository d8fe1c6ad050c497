"""A position as text. Each snake has a letter, so that it reads without colour too."""

from collections import Counter

from rich.text import Text

from snakeleague.battlesnake.api.board import Board
from snakeleague.coach.story import Role
from snakeleague.views.colors import legible
from snakeleague.views.shown import Shown


def letter(index: int) -> str:
    return chr(ord("a") + index % 26)


def diagram(board: Board, cast: dict[str, Role], viewer: str | None = None) -> Text:
    """A capital is a head, * is food, ~ a hazard, a digit a stack of up to 9, and a space fog."""
    shown = Shown.of(board, viewer)
    cells = dict.fromkeys(shown.fog, (" ", ""))
    stacks = Counter(shown.hazards).items()
    cells |= {cell: (str(min(n, 9)) if n > 1 else "~", "magenta") for cell, n in stacks}
    cells |= dict.fromkeys(shown.food, ("*", "red"))
    for id_, snake in shown.snakes.items():
        own, color = letter(list(cast).index(id_)), legible(cast[id_].color)
        cells |= dict.fromkeys(filter(None, snake.body), (own, color))
        if head := snake.body[0]:
            cells[head] = own.upper(), f"bold reverse {color}"
    text = Text(f"Turn {board.turn}\n")
    for y in reversed(range(board.height)):
        for x in range(board.width):
            text.append(*cells.get((x, y), (".", "dim"))).append(" ")
        text.append("\n")
    return text
