"""A game in a terminal."""

import time
from typing import TYPE_CHECKING

from rich.live import Live
from rich.text import Text

from snakeleague.cli.output import console, printable

if TYPE_CHECKING:
    from snakeleague.battlesnake.board import Board
    from snakeleague.review.story import Story


def _picture(story: "Story", board: "Board") -> Text:
    """Each snake has a letter, so that it reads without colour too. A capital is its head."""
    cells = dict.fromkeys(board.hazards, ("~", "magenta")) | dict.fromkeys(board.food, ("*", "red"))
    text, legend = Text(f"Turn {board.turn}\n"), Text()
    snakes = {s.id: (s, e.shout) for s, e in zip(board.snakes, board.entrants, strict=True)}
    deaths = {death.snake: death for death in story.deaths if death.turn <= board.turn}
    for index, (id_, (name, color)) in enumerate(story.cast.items()):
        letter, news = chr(ord("a") + index % 26), ""
        if id_ in deaths:
            news = f"{deaths[id_].text} on turn {deaths[id_].turn}"
        elif id_ in snakes:
            snake, shout = snakes[id_]
            cells |= dict.fromkeys(snake.body, (letter, color))
            cells[snake.body[0]] = letter.upper(), f"bold reverse {color}"
            news = f"health {snake.health}, length {len(snake.body)}"
            news += f', shouts "{shout[:80]}"' if shout else ""
        legend.append(letter.upper(), color).append(printable(f" {name}: {news}") + "\n")
    for y in reversed(range(board.height)):
        for x in range(board.width):
            text.append(*cells.get((x, y), (".", "dim"))).append(" ")
        text.append("\n")
    return text.append(legend)


def show_game(story: "Story", turns_per_second: float) -> None:
    """Animated on a terminal; anywhere else, one turn below the other."""
    screen = console()
    pictures = (_picture(story, position.board) for position in story.positions)
    if screen.is_terminal:
        with Live(console=screen, auto_refresh=False) as live:
            for picture in pictures:
                live.update(picture, refresh=True)
                time.sleep(1 / turns_per_second)
    else:
        for picture in pictures:
            screen.print(picture)
    print(printable(story.outcome))
