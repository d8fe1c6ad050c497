import pytest
from playwright.sync_api import expect

from recordings import PHONES
from snakeleague.battlesnake.engine.settings import Settings
from snakeleague.players import Bot
from snakeleague.views import pages
from snakeleague.views.match import HumanMatch

CIRCLE = ["ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight"]


@pytest.fixture
def play(hosted, visit):
    def open_(mode):
        match = HumanMatch(Settings(mode=mode), Bot("heuristic"), "heuristic")
        page = visit(hosted(pages.page("play", "", list(match.opponents)), match.actions))
        expect(page.get_by_role("status")).to_have_text("Press an arrow key to begin")
        return page, page.get_by_role("status")

    return open_


def test_a_game_survives_quick_keys_enter_a_reload_and_a_new_pace(play):
    page, status = play("solo")
    press = "keys => keys.map((key) => document.onkeydown(new KeyboardEvent('keydown', {key})))"
    page.evaluate(press, CIRCLE + CIRCLE[:3])
    expect(status).to_have_text("Turn 7")
    page.get_by_label("right", exact=True).press("Enter")
    expect(status).to_have_text("Turn 8")
    back = "new KeyboardEvent('keydown', {key: 'ArrowUp', altKey: true, cancelable: true})"
    assert page.evaluate(f"document.dispatchEvent({back})")
    page.reload()
    expect(status).to_contain_text("Turn 8")
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowUp")
    expect(status).to_have_text("Turn 9")

    page.evaluate("""() => {
        window.written = [];
        CanvasRenderingContext2D.prototype.fillText = (text) => written.push(text);
    }""")
    page.get_by_label("Pace").select_option("150")
    expect(status).to_contain_text("You lived for", timeout=20_000)
    expect(page.locator(".snake.dead")).to_contain_text("going up")
    assert page.evaluate("written") == ["✗"]


def test_the_board_the_pad_and_new_game_fit_a_phone(play):
    page, _ = play("standard")
    expect(page.locator(".snake")).to_have_count(4)
    for width, height in PHONES:
        page.set_viewport_size({"width": width, "height": height})
        for part in "canvas", ".pad", "text=New game":
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_no_stray_key_throws_a_game_away(play):
    page, status = play("duel")
    new, opponent = page.get_by_role("button", name="New game"), page.get_by_label("Opponent")
    for start in new.click, lambda: new.press("Enter"):
        start()
        expect(status).to_have_text("Press an arrow key to begin")
        page.get_by_label("up", exact=True).click()
        expect(status).to_have_text("Turn 1")
        for key in "Space", "Enter":
            page.keyboard.press(key)
        for key in "PageDown", "End", "l":
            page.keyboard.press("Tab")
            opponent.press(key)
        page.reload()
        expect(status).to_contain_text("Turn 1")
        expect(opponent).to_have_value("heuristic")
