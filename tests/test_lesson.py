from pathlib import Path

import nbclient
import nbformat

LESSON = Path(__file__).parents[1] / "examples/lesson.ipynb"
SMALLER = """
BLOTTO |= {"iterations": 16}
SNAKE |= {"iterations": 1, "learn.horizon": 2, "league.gate_games": 2, "league.rating_games": 2}
GAMES = 4
"""


def test_the_lesson_runs_and_says_why_after_each_picture():
    book = nbformat.read(LESSON, 4)
    book.cells[1].source += SMALLER
    nbclient.NotebookClient(book, timeout=300).execute()
    shown = []
    for cell, following in zip(book.cells, book.cells[1:], strict=False):
        for output in cell.get("outputs", []):
            assert output.output_type != "stream", output.text
            shown += output.data.keys() - {"text/plain"}
            assert following.source.startswith("**Why")
    assert sorted(shown) == ["image/png"] * 4 + ["text/html"] * 3
