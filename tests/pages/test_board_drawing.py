import pytest

from boards import request
from snakeleague import Board
from snakeleague.coach.story import Role
from snakeleague.views import pages
from snakeleague.views.diagram import diagram
from snakeleague.views.gif import picture

BOTH_SCHEMES = pytest.mark.parametrize("look", [("light", 1280), ("dark", 1280)], ids=str)
SIDE = 7
DRAW = """([changes, options]) => {
    const canvas = document.querySelector("canvas"), pen = canvas.getContext("2d"), texts = [];
    pen.fillText = (text, x, y) => texts.push([text, x, y, pen.measureText(text).width]);
    drawBoard(canvas, story, { ...story.frames[0], ...changes }, options);
    const unit = canvas.width / story.width, colors = [];
    for (let y = story.height - 0.5; y > 0; y--) for (let x = 0.5; x < story.width; x++) {
        colors.push([...pen.getImageData(x * unit, y * unit, 1, 1).data.slice(0, 3)]);
    }
    const scaled = ([text, x, y, width]) => [text, x / unit, story.height - y / unit, width / unit];
    return [texts.map(scaled), colors];
}"""


@pytest.fixture
def draw(visit, tmp_path):
    """Draw a wrapped board, and give its texts with their places, and the colour of each cell."""
    snakes = [{"health": 90, "body": [cell, cell + 1, cell + 2]} for cell in (15, 29)]
    story = {
        "width": SIDE,
        "height": SIDE,
        "wrapped": True,
        "cast": [{"name": "night", "color": "#2c1252"}, {"name": "snow", "color": "#ffffff"}],
        "frames": [{"turn": 0, "snakes": snakes, "food": [], "hazards": []}],
        "deaths": [],
        "summary": [],
    }
    (tmp_path / "board.html").write_bytes(pages.page("replay", "", {"story": story}))
    page = visit(tmp_path / "board.html")
    return lambda frame=None, **options: page.evaluate(DRAW, [frame, options])


def contrast(*colors):
    weights = 0.2126, 0.7152, 0.0722
    lights = [
        sum(w * (c / 255) ** 2.2 for w, c in zip(weights, rgb, strict=True)) for rgb in colors
    ]
    return (max(lights) + 0.05) / (min(lights) + 0.05)


@pytest.mark.parametrize("text", ["✗", 100, "✓ 104"])
def test_a_label_across_an_edge_lies_whole_on_the_cell_that_the_move_leads_to(draw, text):
    moves = {(0, "left"): (6, 0), (0, "down"): (0, 6), (48, "right"): (0, 6), (48, "up"): (6, 0)}
    labels = [{"cell": cell, "move": move, "text": text, "color": "red"} for cell, move in moves]
    for count in 2, 4:  # With all four, two share each cell.
        texts, _ = draw(labels=labels[:count])
        assert [(x // 1, y // 1) for _, x, y, _ in texts] == [*moves.values()][:count]
        for _, x, y, width in texts:
            assert width / 2 < x < SIDE - width / 2
            assert 0.26 < y < SIDE - 0.26


@BOTH_SCHEMES
def test_tints_and_stacks_of_hazards_can_be_told_apart(draw):
    tints = [{"cells": [4, 48], "color": "#c8402a"}]
    texts, colors = draw({"hazards": [1, 2, 2, 3, 3, 3]}, tints=tints)
    assert [(text, x // 1, y // 1) for text, x, y, _ in texts] == [(2, 2, 0), (3, 3, 0)]
    assert len({tuple(color) for color in colors[:5]}) == 5
    assert colors[48] == colors[4] != colors[5] == colors[0]


@BOTH_SCHEMES
def test_a_dark_and_a_white_snake_stand_out_from_the_board(draw):
    _, colors = draw()
    assert min(contrast(colors[cell], colors[0]) for cell in (16, 30)) > 1.75


def test_a_picture_and_a_diagram_show_stacks_and_a_dark_snake_too():
    hazards = [(1, 0), (2, 0), (2, 0), (3, 0), (3, 0), (3, 0)]
    board = Board.from_request(request([[(1, 2), (2, 2), (3, 2)]], hazards=hazards))
    cast = {"0": Role("night", "#2c1252")}
    text, image = diagram(board, cast), picture(board, cast)
    assert text.plain.splitlines()[-1].startswith(". ~ 2 3 .")
    assert not any("#2c1252" in span.style for span in text.spans)
    cells = [image.getpixel((15 + 30 * x, 315)) for x in range(4)]
    assert len(set(cells)) == 4
    assert contrast(image.getpixel((75, 255)), cells[0]) > 2.5
