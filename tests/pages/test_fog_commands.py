"""Each command either plays under fog, and shows only what a snake sees, or says that it cannot."""

import json

import pytest
from playwright.sync_api import expect

import snakeleague
from boards import DATA
from snakeleague import SnakeleagueError
from snakeleague.battlesnake.engine.settings import Settings
from snakeleague.coach.story import Story
from snakeleague.model import load_network
from snakeleague.players import Bot
from snakeleague.records.archive import read_games
from snakeleague.views.match import HumanMatch, KeyPress

LOOKS_AT_REPORTS = True
SERVED = DATA / "served-2-fog.jsonl"
"""The first turns of a game that hisss refereed, as `serve --record` keeps them."""


def nearby(body):
    """A snake that fails if it is shown anything beyond its view."""
    head, radius = body["you"]["head"], body["game"]["ruleset"]["settings"]["viewRadius"]
    rivals = [each for each in body["board"]["snakes"] if each["id"] != body["you"]["id"]]
    cells = [cell for each in rivals for cell in each["body"] if cell]
    cells += [each for each in body["board"]["food"] if each["spawn_turn"] < body["turn"]]
    assert all(abs(c["x"] - head["x"]) + abs(c["y"] - head["y"]) <= radius for c in cells)
    assert not any(each["health"] for each in rivals)
    _, mask, moves = snakeleague.observe(body)
    return moves[mask.argmax()]


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    out = tmp_path_factory.mktemp("fog") / "cup"
    players = nearby, "heuristic"
    result = snakeleague.tournament(*players, mode="blackout", games=4, timeout=60_000, out=out)
    return out, result


def test_an_outside_snake_is_sent_its_view_and_paid_the_contests_points(cup):
    out, result = cup
    assert not any(player["faults"] for player in result["players"])
    games = [json.loads(line)["seats"] for line in (out / "games.jsonl").read_text().splitlines()]
    clear = [seats for seats in games if len({seat["place"] for seat in seats}) == 4]
    assert clear
    for seats in clear:
        points = {seat["place"]: seat["payoff"] + 0.75 for seat in seats}
        assert points == {1: 2, 2: 1, 3: 0, 4: 0}
    own = [seat["payoff"] for seats in games for seat in seats if seat["player"] == 0]
    assert result["players"][0]["mean_return"] == pytest.approx(sum(own) / len(own))


def test_a_replay_shows_one_snakes_view(cup, command, visit, tmp_path):
    shown = command("replay", cup[0], "--terminal", "--turns", 0, 0, "--snake", "heuristic (2)").out
    assert (shown.count("hidden"), shown.count("health 100, length 3")) == (3, 1)
    assert 20 < shown.count(". ") < 61
    command("replay", cup[0], "--out", tmp_path / "game.gif", "--turns", 0, 5)
    command("replay", cup[0], "--out", tmp_path / "game.html")
    page = visit(tmp_path / "game.html")
    expect(page.locator(".snake", has_text="hidden")).to_have_count(3)
    page.get_by_label("Turn").fill("9")
    page.keyboard.press("End")
    expect(page.locator(".snake.dead").first).to_be_visible()
    with pytest.raises(SnakeleagueError, match=r"the view of .*heuristic"):
        command("replay", cup[0], "--terminal", "--snake", "nobody")


def test_imitation_learns_from_what_each_snake_saw(cup, command, tmp_path):
    command("imitate", cup[0], "--epochs", 1, "--out", tmp_path / "clone.safetensors")
    clone = load_network(tmp_path / "clone.safetensors")
    assert (clone.encoding.name, clone.game["settings"]["mode"]) == ("fog-1", "blackout")
    with pytest.raises(SnakeleagueError, match="needs the whole board"):
        command("imitate", SERVED, "--out", tmp_path / "other.safetensors")


def test_a_served_game_can_be_watched(command):
    (game,) = read_games(SERVED)
    assert [turn.board.turn for turn in game.turns()][:3] == [0, 1, 2]
    assert Story.of(game).ours == "snake-0"
    assert "Snake 1: hidden" in command("replay", SERVED, "--terminal").out


@pytest.mark.parametrize("verb", ["analyse", "coach", "export", "rate"])
def test_what_needs_the_whole_board_says_so(cup, command, verb, tmp_path):
    out = ["--out", tmp_path / "out.html"] * (verb != "rate")
    for source in {"export": [cup[0]], "rate": [SERVED]}.get(verb, [cup[0], SERVED]):
        with pytest.raises(SnakeleagueError, match="needs the whole board, and this game has fog"):
            command(verb, source, *out)


def test_a_person_is_sent_only_their_view():
    match = HumanMatch(Settings(mode="duel", view_radius=2), Bot("heuristic"), "heuristic")
    shown = match.step(KeyPress(match.resume(None)["game"], "up"))
    for frame in shown["frames"]:
        assert frame["snakes"][1] == {"health": None, "body": [None]}
        assert len(frame["fog"]) >= 11 * 11 - 13
    assert len(shown["frames"][1]["food"]) < len(shown["frames"][0]["food"])


def test_the_environments_have_fog():
    options = {"encoder": "fog-1", "opponents": ["champion", nearby]}
    with snakeleague.gym_env("blackout", **options) as env:
        fogged = env.reset(seed=1)[0]
        env.step(1)
    assert fogged[708:].any()
    assert not snakeleague.gym_env("standard", encoder="fog-1").reset(seed=1)[0][708:].any()


def test_a_run_learns_for_the_points_and_resumes_with_its_memories(tmp_path):
    small = {"learn.games": 8, "network.hidden": [8], "league.snapshot_every": 2}
    small |= {"league.rating_games": 4, "league.gate_games": 4, "game.turn_limit": 120}
    small |= {"learn.learning_rate": 1e-3, "learn.entropy": 0.05}
    run = snakeleague.train(tmp_path / "run", mode="blackout", iterations=4, settings=small)

    def stop(progress):
        if progress.iteration == 3:
            raise KeyboardInterrupt

    again = {"out": tmp_path / "again", "mode": "blackout", "iterations": 4, "settings": small}
    with pytest.raises(KeyboardInterrupt):
        snakeleague.train(**again, progress=stop)
    assert snakeleague.train(**again).final.read_bytes() == run.final.read_bytes()
    network = load_network(run.final)
    rewards = network.game["settings"]["rewards"]
    assert [rewards[place] for place in ("win", "second", "third", "loss")] == [1, 0, -1, -1]
    assert network.encoding.name == "fog-1"
