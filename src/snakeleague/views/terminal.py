"""A game in a terminal."""

import time

from rich.live import Live
from rich.text import Text

from snakeleague.battlesnake.api.board import Board
from snakeleague.coach.story import Story
from snakeleague.views.colors import legible
from snakeleague.views.console import console, printable
from snakeleague.views.diagram import diagram, letter
from snakeleague.views.shown import Shown


def _picture(story: Story, board: Board) -> Text:
    text = diagram(board, story.cast, story.viewer)
    news = {
        death.snake: f"{death.text} on turn {death.turn}"
        for death in story.deaths
        if death.turn <= board.turn
    }
    for id_, snake in Shown.of(board, story.viewer).snakes.items():
        news[id_] = snake.news + (f', shouts "{snake.shout[:80]}"' if snake.shout else "")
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
