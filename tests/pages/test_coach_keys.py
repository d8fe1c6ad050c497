from playwright.sync_api import expect

from recordings import PHONES


def test_a_link_leads_to_a_board_that_takes_the_keys_and_fits_a_phone(visit, command, tmp_path):
    command("coach", "random", "--games=4", "--simulations=40", "--out", tmp_path)
    page = visit(tmp_path / "coach.html")
    view = page.locator(".viewer").first
    turn, board = view.locator(".turn"), view.locator("canvas")
    first, link = turn.inner_text(), page.locator("a[href^='#kind']").first
    expect(board).to_have_css("outline-style", "none")
    for _ in range(2):
        link.click()
        page.keyboard.press("ArrowRight")
        expect(turn).not_to_have_text(first)
        expect(board).to_have_css("outline-style", "solid")
        page.keyboard.press("Home")
        expect(turn).to_have_text(first)
    for width, height in PHONES:
        page.set_viewport_size({"width": width, "height": height})
        view.evaluate("(view) => view.scrollIntoView()")
        for part in board, view.locator(".caption"):
            expect(part).to_be_in_viewport(ratio=0.99)
