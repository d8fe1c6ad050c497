import numpy as np
import pytest
from playwright.sync_api import expect

from snakeleague import SnakeleagueError
from snakeleague.lab.page import MAX_TABS, More, Start, actions
from snakeleague.system.text import percents, plural
from snakeleague.views import pages


@pytest.fixture
def page(hosted, visit):
    return visit(hosted(pages.page("lab", "The lab", None), actions()))


@pytest.mark.parametrize("look", [("light", 1280), ("dark", 360)], ids=str)
def test_the_opponents_stand_side_by_side(page):
    more = page.get_by_role("button", name="1,000 more")
    more.press("Enter")
    expect(page.locator("strong")).to_contain_text("After 1,000 rounds", timeout=20_000)
    expect(page.locator("svg.simplex")).to_have_count(4)
    expect(page.locator("polyline")).to_have_count(5)
    expect(more).to_be_focused()
    page.get_by_label("Alpha").fill("0")
    page.get_by_role("button", name="Start again").click()
    more.click()
    expect(page.locator("strong")).to_contain_text(
        "After 1,000 rounds, a best reply wins 0.00", timeout=20_000
    )
    expect(page.get_by_text("34% / 33% / 33%")).to_have_count(8)


def test_a_zoom_lasts_through_more_rounds_but_not_through_a_new_start(page):
    more, finding = page.get_by_role("button", name="1,000 more"), page.locator("strong")
    zoom = "() => document.querySelector('.chart').plot.scales.x.min"
    more.click()
    expect(finding).to_contain_text("After 1,000 rounds", timeout=20_000)
    page.evaluate("document.querySelector('.chart').plot.setScale('x', {min: 400, max: 700})")
    more.click()
    expect(finding).to_contain_text("After 2,000 rounds", timeout=20_000)
    assert page.evaluate(zoom) == 400
    for mix in page.locator(".outcome td:nth-child(2)").all_inner_texts():
        assert sum(map(int, mix.replace("%", "").split("/"))) == 100
    page.get_by_role("button", name="Start again").click()
    expect(finding).to_contain_text("All start")
    assert page.evaluate(zoom) == 0
    assert page.evaluate("document.activeElement === document.body")  # Space would start again.


def test_the_pages_round_shares_and_count_as_python_does(page):
    shares = np.random.default_rng(0).dirichlet([0.5] * 4, 50).tolist()
    assert page.evaluate("(all) => all.map(percents)", shares) == [*map(percents, shares)]
    counts = [0, 1, 1200]
    said = page.evaluate("(all) => all.map((count) => plural(count, 'game'))", counts)
    assert said == [plural(count, "game") for count in counts]


def test_elo_by_hand_and_errors_in_plain_words(page):
    page.get_by_label("A", exact=True).fill("1400")
    page.keyboard.press("Tab")
    expect(page.get_by_text("90.9%")).to_be_visible()
    expect(page.get_by_label("B", exact=True)).to_be_focused()
    for label, typed, told in (
        ("Games", "20000", "Games must be a whole number from 1 to 10,000"),
        ("Games", "", "Games needs a number"),
        ("Games", "30", "truly 1400"),
        ("Strengths", "800", "The number of strengths must be from 2"),
        ("Strengths", "800 1700", "truly 1700"),
    ):
        page.get_by_label(label).fill(typed)
        page.get_by_role("button", name="Simulate").click()
        expect(page.get_by_text(told)).to_be_visible()
    assert all("status of 400" in trouble for trouble in page.troubles)
    page.troubles.clear()


def test_each_tab_has_its_own_learners_and_fresh_ones_end_least_exploitable():
    (_, start), (_, more), *_ = actions().values()
    first, second = (start(Start(0))["bench"] for _ in range(2))
    found = more(More(first, 5000, 0.05))
    assert more(More(second, 100, 0.05))["fresh"]["checks"] == found["fresh"]["checks"][:1]
    last = {name: course["checks"][-1] for name, course in found.items()}
    assert last["fresh"]["past"] < 0.05 < 0.5 < min(last[k]["now"] for k in ("fixed", "kept"))
    for _ in range(MAX_TABS):
        start(Start(0))
    with pytest.raises(SnakeleagueError, match="Start again"):
        more(More(first, 100, 0.05))
