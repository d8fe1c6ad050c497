"""A game as the pages' scripts take it."""

from typing import Any

from snakeleague.battlesnake.api.board import Board
from snakeleague.battlesnake.api.coordinates import XY
from snakeleague.coach.story import MAX_TEXT, Death, Role, Story


def frame_of(board: Board, cast: dict[str, Role]) -> dict[str, Any]:
    """A position as the pages draw it. A cell is y * width + x."""

    def cells(points: list[XY]) -> list[int]:
        return [y * board.width + x for x, y in points if y < board.height]

    snakes = {
        snake.id: {"health": snake.health, "body": cells(snake.body)}
        | ({"shout": entrant.shout[:MAX_TEXT]} if entrant.shout else {})
        for snake, entrant in zip(board.snakes, board.entrants, strict=True)
        if not snake.cause
    }
    return {
        "turn": board.turn,
        "snakes": [snakes.get(snake) for snake in cast],
        "food": cells(board.food),
        "hazards": cells(board.hazards),
    }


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
        "frames": [frame_of(position.board, story.cast) for position in story.positions],
        "deaths": [
            death._asdict() | {"snake": seats.index(death.snake), "move": _fatal_move(story, death)}
            for death in story.deaths
        ],
        "outcome": story.outcome,
        "summary": story.summary,
    }
