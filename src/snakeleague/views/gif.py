"""A game as an animated picture."""

import io
import math
from collections import Counter
from itertools import pairwise

from PIL import Image, ImageDraw

from snakeleague.battlesnake.api.board import Board
from snakeleague.battlesnake.api.coordinates import XY
from snakeleague.coach.story import Role, Story
from snakeleague.errors import SnakeleagueError
from snakeleague.views.colors import legible
from snakeleague.views.pages import mark
from snakeleague.views.shown import Shown

MAX_FRAMES = 2_000
_SIDE, _BAR, _FINE = 330, 8, 2
"""In pixels: the board's longer side and a health bar. It is drawn finer, and then reduced."""
_PAPER, _FOOD, _EYE = "#15191e", "#ff5c75", "#ffffff"
_CELLS = "#232a32", "#4a3a52", "#5d4070", "#71468e", "#854cac"
"""By the number of hazards on a cell. The last is for any higher stack too."""


def picture(board: Board, cast: dict[str, Role], viewer: str | None = None) -> Image.Image:
    unit, bar = _FINE * (_SIDE // max(board.width, board.height)), _FINE * _BAR
    width, height = unit * board.width, unit * board.height
    image = Image.new("RGB", (width, height + 2 * bar), _PAPER)
    pen = ImageDraw.Draw(image)

    def box(one: XY, other: XY, size: float) -> tuple[float, float, float, float]:
        left, right = sorted((x + 0.5) * unit for x, _ in (one, other))
        top, bottom = sorted(height - (y + 0.5) * unit for _, y in (one, other))
        reach = size * unit / 2
        return left - reach, top - reach, right + reach, bottom + reach

    shown = Shown.of(board, viewer)
    hazards, fog = Counter(shown.hazards), set(shown.fog)
    for cell in ((x, y) for x in range(board.width) for y in range(board.height)):
        if hazards[cell] or cell not in fog:
            pen.rectangle(box(cell, cell, 0.9), _CELLS[min(hazards[cell], len(_CELLS) - 1)])
    for cell in shown.food:
        pen.ellipse(box(cell, cell, 0.42), _FOOD)
    for id_, snake in shown.snakes.items():
        color = legible(cast[id_].color)
        for one, other in pairwise([*snake.body, None]):
            if one:
                end = other if other and math.dist(one, other) == 1 else one
                pen.rounded_rectangle(box(one, end, 0.66), unit * 0.3, color)
        if head := snake.body[0]:
            pen.ellipse(box(head, head, 0.88), color)
            pen.ellipse(box(head, head, 0.3), _EYE)
        if snake.health is None:
            continue
        room = width / len(cast)
        left = room * list(cast).index(id_) + bar / 2
        right = left + (room - bar) * snake.health / 100
        pen.rounded_rectangle((left, height + bar / 2, right, height + bar * 1.5), bar / 2, color)
    return image.reduce(_FINE)


def gif(story: Story, turns_per_second: float, subject: str = "") -> bytes:
    if len(story.positions) > MAX_FRAMES:
        raise SnakeleagueError(f"a GIF holds up to {MAX_FRAMES:,} turns; choose some with --turns")
    first = picture(story.positions[0].board, story.cast, story.viewer)
    # One palette for all frames, or colours would flicker. Hazards may not show in the first.
    swatch = first.copy()
    colors = *_CELLS, _FOOD, *(legible(role.color) for role in story.cast.values())
    for index, color in enumerate(colors):
        swatch.paste(color, (10 * index, 0, 10 * index + 10, 40))
    palette = swatch.quantize(64, Image.Quantize.MAXCOVERAGE)
    pictures = (picture(each.board, story.cast, story.viewer) for each in story.positions)
    frames = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    durations = [max(1000 / turns_per_second, 20)] * (len(story.positions) - 1) + [1500]
    file = io.BytesIO()
    next(frames).save(
        file,
        "GIF",
        save_all=True,
        append_images=frames,
        duration=durations,
        loop=0,
        comment=mark(subject),
    )
    return file.getvalue()
