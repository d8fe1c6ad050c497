"""A game in a terminal."""

import time

from rich.live import Live
from rich.text import Text

from snakeleague.battlesnake.api.board import Board
from snakeleague.coach.story import Story
from snakeleague.views.colors import legible
from snakeleague.views.console import console, printable
from snakeleague.views.diagram import diagram, letter


def _picture(story: Story, board: Board) -> Text:
    text = diagram(board, story.cast)
    news = {
        death.snake: f"{death.text} on turn {death.turn}"
        for death in story.deaths
        if death.turn <= board.turn
    }
    for snake, entrant in zip(board.snakes, board.entrants, strict=True):
        shout = f', shouts "{entrant.shout[:80]}"' if entrant.shout else ""
        news.setdefault(snake.id, f"health {snake.health}, length {len(snake.body)}{shout}")
    for index, (id_, (name, color)) in enumerate(story.cast.items()):
        text.append(letter(index).upper(), legible(color)).append(
            printable(f" {name}: {news.get(id_, '')}") + "\n"
        )
    return text


def print_summary(story: Story) -> None:
    print(*map(printable, story.summary), sep="\n")


def show_game(story: Story, turns_per_second: float) -> None:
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
    print_summary(story)
