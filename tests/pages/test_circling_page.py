import pytest
from playwright.sync_api import expect

import snakeleague


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("circling")
    return snakeleague.train(folder, game="rps-double", preset="psro", iterations=40)


@pytest.mark.parametrize("look", [("dark", 360)], ids=str)
def test_a_small_games_report_shows_exploitability_and_every_pair(trained, visit):
    page = visit(trained.report)
    heading = page.get_by_role("heading", name="Exploitability: rps-double")
    expect(page.locator(".card", has=heading).locator("canvas")).to_be_visible()
    expect(page.locator(".circling [title*=against]")).to_have_count(6 * 6)
    expect(page.locator(".circling [title*='Nash mixture']")).to_have_count(6)
