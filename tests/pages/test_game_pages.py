import json
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from recordings import NASTY, PHONES

BOTH_LOOKS = pytest.mark.parametrize("look", [("light", 1280), ("dark", 360)], ids=str)
PIXELS = "document.querySelector('canvas.board').toDataURL()"


@BOTH_LOOKS
def test_a_replay_can_be_steered_and_keeps_text_as_text(command, visit, nasty_game, tmp_path):
    command("replay", nasty_game, "--out", tmp_path / "game.html")
    page = visit(tmp_path / "game.html")
    turn, last = page.locator(".turn"), len(nasty_game.read_text().splitlines()) - 3
    assert page.locator("q").first.text_content() == NASTY
    assert page.locator(".snake b").first.text_content() == f"{NASTY} (1)"
    start = page.evaluate(PIXELS)
    for key, wanted in ("ArrowRight", 1), ("End", last), ("ArrowLeft", last - 1), ("Home", 0):
        page.keyboard.press(key)
        expect(turn).to_have_text(f"Turn {wanted}")
    assert page.evaluate(PIXELS) == start
    page.get_by_label("Territory").check()
    assert page.evaluate(PIXELS) != start
    page.get_by_label("Turn").fill(str(last - 5))
    expect(turn).to_have_text(f"Turn {last - 5}")
    page.get_by_label("Speed").select_option("32")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".snake.dead")).to_contain_text(f"on turn {last}")


def test_a_clicked_control_leaves_the_keys_to_the_replay(command, visit, nasty_game, tmp_path):
    command("replay", nasty_game, "--speed", 0.1, "--out", tmp_path / "game.html")
    page = visit(tmp_path / "game.html")
    turn, forward, speed = page.locator(".turn"), *map(page.get_by_label, ("Forward", "Speed"))
    for control in forward, page.get_by_text("Territory"):
        control.click()
        for shown in "Pause", "Play":
            page.keyboard.press("Space")
            expect(page.get_by_role("button", name=shown)).to_be_visible()
        expect(turn).to_have_text("Turn 1")
    expect(page.get_by_label("Territory")).to_be_checked()
    speed.press("ArrowRight")
    expect(speed).to_have_value("0.1")
    expect(turn).to_have_text("Turn 2")
    for _ in range(4):
        page.keyboard.press("Tab")
    page.keyboard.press("Space")  # A button that Tab led to keeps its key.
    expect(turn).to_have_text("Turn 3")
    expect(forward).to_be_focused()
    for width, height in PHONES:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("scrollTo(0, 0)")
        for part in page.locator("canvas"), forward:
            expect(part).to_be_in_viewport(ratio=0.99)


@BOTH_LOOKS
def test_an_analysis_leads_to_its_moments_and_exports_them(command, visit, nasty_game, tmp_path):
    quick = nasty_game, "--simulations", 100
    command("analyse", *quick, "--out", tmp_path / "a.html")
    found = json.loads(command("analyse", *quick, "--json").out)
    page, moment = visit(tmp_path / "a.html"), found["moments"][0]
    page.keyboard.press("End")
    page.locator(".moment").first.click()
    expect(page.locator(".turn")).to_have_text([f"Turn {moment['turn']}"] * 2)
    turn, seat = found["turns"][moment["turn"]], moment["snake"]
    move = f"{moment['played']}{'?' * turn['guessed'][seat]}"
    expect(page.locator(".moment").first).to_contain_text(f"It went {moment['played']}")
    expect(page.locator(".snake").nth(seat)).to_contain_text(f"plays {move}Save")
    expect(page.locator(".main canvas.board")).to_be_in_viewport(ratio=0.85)
    saves = page.get_by_role("button", name="Save as /move")
    with page.expect_download() as download:
        saves.first.click()
    position = "--position", moment["turn"], "--snake", found["snakes"][0]["id"]
    printed = command("analyse", nasty_game, *position).out
    assert json.loads(download.value.path().read_text()) == json.loads(printed)
    page.set_viewport_size({"width": page.viewport_size["width"], "height": 500})
    page.locator(".u-over").click(position={"x": 1, "y": 20})
    expect(page.locator(".main .turn")).to_have_text("Turn 0")
    chances = [int(text.split("%")[0]) for text in page.get_by_text("% to win").all_inner_texts()]
    assert sum(chances) == 100
    expect(page.locator(".main canvas.board")).to_be_in_viewport(ratio=0.85)
    page.evaluate("document.body.onpointerdown = () => view.jump(1)")  # A turn passes mid-click.
    names = []
    for save in saves.all():
        with page.expect_download() as download:
            save.click()
        names.append(download.value.suggested_filename)
    assert [name[:14] for name in names] == ["move-turn-1-1-", "move-turn-1-2-"]


def test_a_person_plays_a_function_to_the_end_and_starts_anew(served, visit, tmp_path):
    (tmp_path / "snake.py").write_text(
        "def move(body):\n    return {'move': ['up', 'left', 'down', 'right'][body['turn'] % 4]}"
    )
    page = visit(served("play", f"</title><img>={tmp_path / 'snake.py'}"))
    status = page.get_by_role("status")
    expect(status).to_have_text("Press an arrow key to begin")
    page.keyboard.press("ArrowRight")
    expect(status).to_have_text("Turn 1")
    page.get_by_label("Pace").select_option("150")
    page.get_by_label("up", exact=True).click()
    expect(status).to_contain_text("You lost", timeout=20_000)
    expect(page.locator(".snake.dead b")).to_have_text("you")
    page.keyboard.press("Enter")
    expect(status).to_have_text("Press an arrow key to begin")


@pytest.mark.parametrize("look", [("dark", 360)], ids=str)
def test_a_person_plays_the_champions_and_then_a_level(served, visit):
    page = visit(served("play", "--snakes", 4, "--think-ms", 1))
    expect(page.locator(".snake")).to_have_count(4)
    page.get_by_label("left", exact=True).click()
    expect(page.get_by_role("status")).to_have_text("Turn 1")
    page.get_by_label("Opponent").select_option("level-3")
    expect(page.locator(".snake b").last).to_have_text("level-3 3")
    expect(page.get_by_role("heading", level=1)).to_have_text("You against level-3")


def test_a_local_page_answers_only_well_formed_questions_from_this_machine(served):
    address = served("lab", "page")

    def refusal(body, **headers):
        headers = {"Content-Type": "application/json"} | headers
        with pytest.raises(urllib.error.HTTPError) as error:
            urllib.request.urlopen(urllib.request.Request(f"{address}/game", body, headers))
        with error.value as answer:
            return answer.code, answer.read().decode()

    good = b'{"a": 1, "b": 2, "k": 3}'
    assert refusal(good, Host="example.test")[0] == 400
    assert refusal(good, **{"Content-Type": "text/plain"})[0] == 415
    assert refusal(good + b" " * 5000)[0] == 413
    assert "K must be above 0" in refusal(good.replace(b"3", b"0"))[1]
    assert "missing required field" in refusal(b"{}")[1]
