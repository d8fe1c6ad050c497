import re
import shlex
from pathlib import Path

import pytest

from recordings import CHARGE, NASTY


@pytest.mark.parametrize("look", [("dark", 390)])
def test_the_page_plays_the_punishment_and_shows_names_as_text(visit, command, tmp_path):
    player = f"{NASTY.replace('=', ' ')}=random"
    told = command("coach", player, "--games=3", "--simulations=40", "--out", tmp_path).out
    page = visit(tmp_path / "coach.html")
    assert "\x1b" not in told
    assert "</script><img" in page.locator("h1").inner_text()
    view = page.locator(".viewer").first
    first = view.locator(".turn").inner_text()
    assert first in view.locator("h3").inner_text()
    (test,) = shlex.split(page.get_by_text("Its test:").first.locator("code").inner_text())
    assert Path(test).is_absolute()
    assert Path(test).is_file()
    assert view.locator(".line").inner_text().startswith("In the real game")
    for name in view.get_by_role("button", name="If ").all_inner_texts()[::-1]:
        view.get_by_role("button", name=name).click()
        assert re.match(f"After {name[3:]}, .* it would ", view.locator(".line").inner_text())
    assert "Reached first" in view.locator("table").text_content()
    view.press("End")
    assert view.locator(".turn").inner_text() != first
    assert "</script><img" in view.locator(".snake.dead").first.inner_text()


def test_the_page_calls_no_draw_a_loss(visit, command, tmp_path):
    (snake := tmp_path / "charge.py").write_text(CHARGE)
    flags = f"--against=old={snake}", "--mode=duel", "--games=4", "--simulations=40"
    command("coach", snake, *flags, "--out", tmp_path / "out")
    text = " ".join(visit(tmp_path / "out/coach.html").locator("main").inner_text().split())
    assert "0 won 4 drawn 0 lost 0.00 mean payoff" in text
    assert "lost the game" not in text
