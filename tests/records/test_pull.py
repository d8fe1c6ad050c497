import json
import time

import pytest

from boards import DATA
from frames import description_of, frames_of, long_trace
from live_site import BOARD, ENTRY, RIVAL, SNAKE, live_site
from snakeleague import SnakeleagueError
from snakeleague.records.archive import read_games
from snakeleague.records.ladder import files
from snakeleague.records.ladder.site import address_of

SAMPLE = json.loads((DATA / "ladder-1.json").read_text())
SHORT, LONG, UNKNOWN = SAMPLE["Game"]["ID"], *(f"{c * 8}-0000-4000-8000-{c * 12}" for c in "ab")
TRACE = long_trace()
FRAMES = frames_of(TRACE)


@pytest.fixture
def site():
    with live_site() as site:
        site.games[SHORT] = SAMPLE["Game"], SAMPLE["Frames"]
        site.games[LONG] = description_of(TRACE, LONG), FRAMES
        yield site


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    monkeypatch.setattr(time, "sleep", (taken := []).append)
    return taken


@pytest.fixture
def pull(command, site, tmp_path):
    return lambda *games: command("pull", *games, "--out", tmp_path, "--site", site.url)


def frames_in(folder, game):
    return json.loads((folder / f"game-{game}.json").read_text())["Frames"]


def test_pulled_games_are_whole_and_other_commands_read_their_folder(pull, site, command, tmp_path):
    assert pull(f"{site.url}/games/{LONG}?turn=3", SHORT, LONG.upper()).out.count("Wrote") == 2
    assert frames_in(tmp_path, LONG) == FRAMES
    assert json.loads((tmp_path / f"game-{SHORT}.json").read_text()) == SAMPLE
    assert [len(list(game.turns())) for game in read_games(tmp_path)] == [3, len(FRAMES)]
    assert "Alder" in command("rate", tmp_path).out
    site.asked.clear()
    assert ("0 games, and skipped 2 " in pull(LONG, SHORT).out, site.asked) == (True, [])


def play(site, count):
    """Add games to the top of the snake's page."""
    for _ in range(count):
        game = f"{len(site.history):08}{UNKNOWN[8:]}"
        site.games[game] = SAMPLE["Game"] | {"ID": game}, SAMPLE["Frames"]
        site.history.insert(0, game)


def held(folder):
    return sorted((path.stem.removeprefix("game-") for path in folder.iterdir()), reverse=True)


def pages_asked(site):
    return [int(path.rpartition("=")[2]) for path in site.asked if path.startswith(ENTRY)]


def test_a_snakes_page_gives_its_latest_games_and_later_only_new_ones(command, site, tmp_path):
    def pull(*flags):
        site.asked.clear()
        return command("pull", f"{site.url}{ENTRY}?page=2#top", "--out", tmp_path, *flags).out

    site.rows = 3
    play(site, 8)
    assert "Fetched 4 games, and skipped 0" in pull("--games", 4)
    assert (held(tmp_path), pages_asked(site)) == (site.history[:4], [0, 1])
    play(site, 1)
    assert "Fetched 1 game, and skipped 2" in pull("--games", 3)
    assert pages_asked(site) == [0]
    assert all(site.history[0] in path for path in site.asked[1:])
    assert "Fetched 4 games, and skipped 5" in pull()
    assert (held(tmp_path), pages_asked(site)) == (site.history, [0, 1, 2])


def test_a_list_that_moves_while_it_is_read_loses_no_game(pull, site, tmp_path):
    site.rows = 3
    play(site, 5)
    site.faults = {1: (200, {}, site.entry_page(0).encode())}
    play(site, 1)
    assert pull(site.url + ENTRY).out.count("Wrote") == 5
    assert held(tmp_path) == site.history[1:]


@pytest.mark.parametrize(
    ("path", "message"),
    [
        (ENTRY, "lists no games"),
        (ENTRY.replace(SNAKE, RIVAL), "has no such page"),
        (f"/leaderboards/{BOARD}", "click on a snake"),
        (f"/battlesnakes/{SNAKE}/profile", "click on a snake"),
    ],
)
def test_a_page_without_games_is_named(pull, site, path, message):
    with pytest.raises(SnakeleagueError, match=f"{path}.*{message}"):
        pull(site.url + path)


@pytest.mark.parametrize(
    "how", [{"prefix": ""}, {"keys": ("count", "frames")}, {"most": 30}, {"most": len(FRAMES) // 3}]
)
def test_other_releases_of_the_engine_give_the_same_file(pull, site, tmp_path, how):
    vars(site).update(how)
    pull(LONG)
    assert frames_in(tmp_path, LONG) == FRAMES


@pytest.mark.parametrize(
    ("given", "root"),
    [
        (f" {LONG}\r", "https://site.test/api"),
        (f"https://a.test/games/{LONG}#top", "https://a.test/api"),
        (f"https://a.test/game/{LONG}/", "https://a.test/api"),
        (f"http://a.test:81/x/api/games/{LONG}/frames?offset=100", "http://a.test:81/x/api"),
        (f"https://board.test/?engine=https%3A%2F%2Fa.test/api&game={LONG}", "https://a.test/api"),
        (f"https://board.test/?game={LONG}", "https://site.test/api"),
    ],
)
def test_links_are_understood(given, root):
    address = address_of(given, "https://site.test/")
    assert (address.id, address.roots[0]) == (LONG, root)


@pytest.mark.parametrize(
    "bad", ["", "../x", f"games/{LONG}", f"ftp://127.0.0.1/{LONG}", "http://["]
)
def test_a_bad_link_is_refused_before_any_request(pull, site, bad):
    with pytest.raises(SnakeleagueError, match=r"http\(s\)|Invalid"):
        pull(SHORT, bad)
    assert site.asked == []


def test_a_rate_limit_is_waited_out_and_passing_faults_are_tried_again(
    pull, site, pauses, tmp_path
):
    site.faults = {1: (429, {"Retry-After": 7}, b""), 3: (503, {}, b""), 5: None}
    pull(LONG)
    assert (pauses[0], frames_in(tmp_path, LONG)) == (7, FRAMES)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ((429, {}, b""), "limiting the rate"),
        (None, "connection to 127.0.0.1 failed"),
        ((200, {"Content-Length": 99}, b"{"), "connection to 127.0.0.1 failed"),
    ],
)
def test_a_site_that_stays_away_is_left_alone(pull, site, tmp_path, fault, message):
    site.faults = dict.fromkeys(range(5, 99), fault)
    with pytest.raises(SnakeleagueError, match=f"{message}.*again later"):
        pull(SHORT, LONG, UNKNOWN)
    assert [path.name for path in tmp_path.iterdir()] == [f"game-{SHORT}.json"]
    assert not any(UNKNOWN in path for path in site.asked)


def answer(document):
    return 200, {}, json.dumps(document).encode()


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        ({1: (404, {}, b"")}, "has no such game"),
        (dict.fromkeys(range(3, 9), (500, {}, b"")), "status 500"),
        ({1: (403, {}, b"")}, "status 403"),
        ({1: (200, {}, b"<html>")}, "not the engine's"),
        ({2: answer({"frames": "none"})}, "not the engine's"),
        ({1: answer({"Game": SAMPLE["Game"] | {"Status": "stopped"}})}, "has not begun"),
        ({1: answer({"Game": SAMPLE["Game"] | {"Status": "running"}})}, "still running"),
        ({1: answer({"Game": SAMPLE["Game"] | {"Status": "error"}})}, "failed on the site"),
        ({2: answer({"Count": 0, "Frames": None})}, "no frames"),
        ({3: answer({"Count": 0, "Frames": []})}, "stop on turn 99"),
        ({3: answer({"frames": FRAMES[:1]})}, "do not go on with turn 100"),
    ],
)
def test_a_game_that_fails_leaves_no_file_and_the_rest_go_on(
    pull, site, capsys, tmp_path, faults, message
):
    site.faults = faults
    with pytest.raises(SnakeleagueError, match="could not be pulled: 1"):
        pull(LONG, SHORT)
    assert message in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == [f"game-{SHORT}.json"]


def test_another_file_is_not_replaced_and_a_huge_game_not_kept(pull, capsys, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 10_000)
    (mine := tmp_path / f"game-{SHORT}.json").write_text("mine")
    with pytest.raises(SnakeleagueError, match="could not be pulled: 2"):
        pull(SHORT, LONG)
    told = capsys.readouterr().err
    assert ("in the way" in told, "past the limit" in told) == (True, True)
    assert (mine.read_text(), list(tmp_path.iterdir())) == ("mine", [mine])
