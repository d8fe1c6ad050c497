"""A game as the pages' scripts take it."""

from collections.abc import Sequence
from typing import Any

from snakeleague.battlesnake.api.board import Board
from snakeleague.battlesnake.api.coordinates import XY
from snakeleague.coach.story import MAX_TEXT, Death, Role, Story
from snakeleague.views.shown import Shown


def frame_of(board: Board, cast: dict[str, Role], viewer: str | None = None) -> dict[str, Any]:
    """A position as the pages draw it. A cell is y * width + x, or null for a hidden run."""

    def cells(points: Sequence[XY | None]) -> list[int | None]:
        on_board = [point for point in points if not point or point[1] < board.height]
        return [point[1] * board.width + point[0] if point else None for point in on_board]

    shown = Shown.of(board, viewer)
    snakes = {
        id_: {"health": snake.health, "body": cells(snake.body)}
        | ({"shout": snake.shout[:MAX_TEXT]} if snake.shout else {})
        for id_, snake in shown.snakes.items()
    }
    return {
        "turn": board.turn,
        "snakes": [snakes.get(snake) for snake in cast],
        "food": cells(shown.food),
        "hazards": cells(shown.hazards),
    } | ({"fog": cells(shown.fog)} if shown.fog else {})


def _fatal_move(story: Story, death: Death) -> str | None:
    """If the record tells it for certain."""
    for position in story.positions:
        if position.board.turn == death.turn - 1 and death.snake not in position.guessed:
            return position.moves.get(death.snake)
    return None


def story_data(story: Story) -> dict[str, Any]:
    """Turn a story into the data that `assets/viewer.js` takes."""
    rules, seats = story.positions[0].board.rules, list(story.cast)
    return {
        "width": rules.width,
        "height": rules.height,
        "wrapped": rules.wrapped,
        "growing": rules.constrictor,
        "cast": [role._asdict() for role in story.cast.values()],
        "frames": [frame_of(each.board, story.cast, story.viewer) for each in story.positions],
        "deaths": [
            death._asdict() | {"snake": seats.index(death.snake), "move": _fatal_move(story, death)}
            for death in story.deaths
        ],
        "outcome": story.outcome,
        "summary": story.summary,
    }
