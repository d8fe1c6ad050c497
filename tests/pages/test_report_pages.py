import re
import shlex
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

import snakeleague
from runs import TINY, TINY_FLAGS
from snakeleague import SnakeleagueError
from snakeleague.ratings import Results
from snakeleague.views.report.build import describe, write_report
from snakeleague.views.report.live import LiveReport, Question
from snakeleague.views.report.pairings import heat_map

DATA = Path(__file__).parents[1] / "data"
BOTH_LOOKS = pytest.mark.parametrize("look", [("light", 1280), ("dark", 360)], ids=str)
LOOKS_AT_REPORTS = True
SHOWN = "chart => chart.plot.series.slice(1).map((series) => series.show)"
TAG = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / TAG
    snakeleague.train(
        folder, iterations=15, settings=TINY | {"league.bots": 0.2, "league.self_play": 0.5}
    )
    with closing(sqlite3.connect(folder / "run.sqlite")) as database, database:
        database.execute("INSERT INTO warnings VALUES (5, 'x', ?)", (f"</script>{TAG}",))
    return folder


@BOTH_LOOKS
def test_training_leaves_a_report(run, visit):
    page = visit(run / "report.html")
    expect(page.locator("h1")).to_have_text(TAG)
    for title in "Rating", "Entropy", "Speed", "Causes of death", "Space: territory":
        card = page.locator(".card", has=page.get_by_role("heading", name=title, exact=True))
        expect(card.locator("canvas")).to_be_visible()
    expect(page.locator("table.heat")).to_have_count(2)
    for row in page.locator(".card", has_text="Whom the learner met").locator("tbody tr").all():
        assert sum(int(text or 0) for text in row.locator("td").all_inner_texts()) == 100
    page.get_by_role("button", name="Early").click()
    page.get_by_label("Turn").fill("0")
    page.get_by_label("Forward").click()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".turn")).to_have_text("Turn 2")


def test_runs_are_laid_over_each_other(run, command, visit, tmp_path):
    command("report", run, DATA / "run-1", DATA / "run-1-other", "--out", tmp_path / "all.html")
    page = visit(tmp_path / "all.html")
    for anchor, names in ("heuristic", [TAG, "run-1"]), ("random", ["run-1-other"]):
        card = page.locator(".card", has_text=f"Elo above {anchor}")
        assert card.locator(".u-label:visible").all_text_contents() == names
    card = page.locator(".card", has_text="Space: territory")
    expect(card).to_contain_text(re.compile(r"%\s±\s\d+; heuristic has \d+%\s±\s\d"))
    assert card.locator(".chart").evaluate(SHOWN) == [True] * 8
    card.locator(".u-label:visible").first.click()
    assert card.locator(".chart").evaluate(SHOWN) == [False] * 4 + [True] * 4
    for outcome in "won", "drawn", "lost":
        expect(page.get_by_role("heading", name=f"Games {outcome}")).to_be_visible()
    expect(page.get_by_text(f"Iteration 5: </script>{TAG}")).to_be_visible()
    page.get_by_role("button", name="run-1", exact=True).click()
    expect(page.get_by_text("Iteration 5: </script>")).to_have_count(0)


@BOTH_LOOKS
def test_a_tournament_has_a_report(command, visit, tmp_path):
    players = "</script><b>=heuristic", "random", "champion"
    command("arena", *players, "--mode=duel", "--games=6", "--out", tmp_path / "cup")
    told = command("report", tmp_path / "cup", "--out", tmp_path / "it's  a cup.html").out
    page = visit(Path(shlex.split(told)[-1]))
    assert page.locator("table.plain td:first-child").all_text_contents()[1] == "</script><b>"
    assert page.locator("table.plain").evaluate("t => t.offsetWidth <= t.parentNode.clientWidth")
    expect(page.get_by_role("button", name="Game 18")).to_have_attribute("aria-pressed", "true")


def test_a_watched_report_follows_its_run(served, visit, tmp_path):
    page = visit(served("report", tmp_path, "--watch"))
    expect(page.get_by_role("status")).to_contain_text("Nothing to draw yet")
    for iterations, snapshots in (5, "2"), (10, "3"):
        snakeleague.train(tmp_path, iterations=iterations, settings=TINY)
        expect(page.locator(".figures b").last).to_have_text(snapshots, timeout=60_000)
        expect(page.get_by_role("status")).to_contain_text("Training has ended")


def test_a_live_report_keeps_the_readers_place(run, hosted, visit):
    live = LiveReport([run, DATA / "run-1"])
    news = {"stamp": "first", "headline": "50% done", "subjects": describe([run, DATA / "run-1"])}

    def answer(question):
        return news | {"subjects": None} if question.stamp == news["stamp"] else news

    page = visit(hosted(live.page, {"news": (Question, answer)}))
    expect(page.get_by_role("status")).to_contain_text("50% done")
    rating = page.locator(".chart").first
    rating.locator(".u-label:visible").first.click()
    page.get_by_role("button", name="Middle").click()
    page.get_by_label("Speed").select_option("2")
    page.get_by_label("Turn").fill("1")
    page.get_by_label("Forward").focus()
    label = page.get_by_role("button", name="Middle").text_content()
    legend, place = rating.evaluate(SHOWN), page.locator(".viewer").bounding_box()

    first, other = news["subjects"]
    newer = [sample | {"label": f"Newer {i}"} for i, sample in enumerate(first["samples"])]
    first = first | {"samples": newer, "verdict": "A much longer verdict. " * 30}
    news = {"stamp": "next", "headline": "Training has ended", "subjects": [first, other]}
    expect(page.get_by_role("status")).to_contain_text("Training has ended", timeout=20_000)
    expect(page.get_by_role("button", name="Newer 0")).to_be_visible()
    expect(page.get_by_role("button", name=label)).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_label("Speed")).to_have_value("2")
    expect(page.locator(".turn")).to_have_text("Turn 1")
    expect(page.get_by_label("Forward")).to_be_focused()
    assert rating.evaluate(SHOWN) == legend == [False] * 4 + [True] * 4
    assert page.locator(".viewer").bounding_box() == pytest.approx(place, abs=2)


def test_a_chart_tells_each_lines_own_point_and_keeps_its_axis_sane(visit, tmp_path):
    page = visit(write_report([DATA / "run-1-other"], tmp_path / "report.html"))
    page.evaluate("""() => MAIN.replaceChildren(chart([
        {label: "short", color: COLORS[0], x: [0, 4], y: [1, 2], low: [0, 1], high: [2, 4]},
        {label: "long", color: COLORS[1], x: [1, 3, 10], y: [5, 6, 7]},
    ]), chart([{label: "zero", color: COLORS[0], x: [0, 1], y: [0, 0]}], {format: percent}))""")
    page.wait_for_function("() => document.querySelector('.u-over').clientWidth > 600")
    over = page.locator(".u-over").first
    for x, told in (3, ["2 (1 to 4) at 4", "6 at 3"]), (9, ["7 at 10"]):
        over.hover(position={"x": over.bounding_box()["width"] * x / 10, "y": 60})
        expect(page.locator(".tip:visible > div")).to_have_text(told)
    assert page.locator(".chart").last.evaluate("chart => chart.plot.scales.y.max") == 1


@pytest.mark.parametrize("look", [("dark", 360)], ids=str)
def test_a_tournaments_page_has_its_terms_and_whole_names(command, visit, tmp_path):
    names = [f"a-run-with-a-very-long-name-indeed/snapshot-00{n}" for n in (10, 20)]
    players = f"{names[0]}=champion,simulations=2", f"{names[1]}=champion"
    arena = "arena", *players, "--mode=duel", "--games=2", "--turn-limit=9", "--out", tmp_path
    printed = command(*arena, "--sprt", 0, 50).out
    page = visit(write_report([tmp_path]))
    for text in printed.splitlines()[-1], "at most 9 turns", "searches 2 simulations", "no search":
        expect(page.locator("main")).to_contain_text(text)
    for name in names:
        for cell in page.locator("table").get_by_text(name).all():
            assert cell.evaluate("cell => cell.scrollWidth <= cell.clientWidth")
    command(*arena)
    assert "SPRT of" not in write_report([tmp_path]).read_text("utf-8")


def test_training_can_be_watched_and_logged_for_tensorboard(cli, tmp_path):
    done = cli(
        "train", "--out", tmp_path, *TINY_FLAGS, "--iterations=2", "--watch", "--tensorboard"
    )
    assert "The page is at http://127.0.0.1:" in done.stdout
    (events,) = (tmp_path / "tensorboard").iterdir()
    assert events.read_bytes().count(b"value_loss") == 2


@pytest.mark.parametrize("mode", ["solo", "wrapped", "constrictor", "snail"])
def test_other_modes_have_reports(mode, tmp_path):
    trained = snakeleague.train(tmp_path, mode=mode, iterations=1, settings=TINY)
    assert f'"game":"{mode}, 7x7' in trained.report.read_text("utf-8")


def test_what_cannot_be_reported_is_named(command, tmp_path):
    cup = shutil.copytree(DATA / "arena-1" / "royale", tmp_path / "cup")
    (cup / "report.html").write_text("mine")
    for arguments, cause in (
        ([tmp_path], "neither a run"),
        ([tmp_path / "gone"], "no such folder"),
        ([DATA / "run-1", cup, "--out", tmp_path / "x.html"], "only runs"),
        ([cup, "--out", cup / "report.html"], "--force"),
        ([cup, "--watch", "--out", tmp_path / "x.html"], "writes no file"),
        ([cup, "--port", 8000], "for --watch"),
    ):
        with pytest.raises(SnakeleagueError, match=cause):
            command("report", *arguments)
    assert (cup / "report.html").read_text() == "mine"


def test_a_users_own_report_is_never_replaced(tmp_path):
    run = shutil.copytree(DATA / "run-1-other", tmp_path / "run")
    (run / "report.html").write_text("mine")
    assert [write_report([run], force=force).name for force in (False, True)] == [
        "report-2.html"
    ] * 2
    assert (run / "report.html").read_text() == "mine"


def test_an_overlay_leaves_the_first_runs_report(tmp_path):
    a, b = (shutil.copytree(DATA / "run-1-other", tmp_path / name) for name in "ab")
    own = write_report([a]).read_bytes()
    assert write_report([a, b]) == a / "report-with-b.html"
    assert (a / "report.html").read_bytes() == own


def test_cycles_and_forgetting_are_marked():
    results = Results()
    for pair in "ba", "cb", "ac":
        results.add_pair(*pair, 80, 0, 20)
    results.add_pair("a", "d", 11, 0, 9)
    found = heat_map(results, "abcd", lineage="abcd")
    assert [sorted(cycle) for cycle in found["cycles"]] == [[0, 1, 2]]
    assert found["forgotten"] == [(2, 0)]
