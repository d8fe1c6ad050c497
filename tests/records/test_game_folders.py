"""Folders of game files, under whatever names."""

import gzip
import json

import pytest

from boards import DATA
from snakeleague import SnakeleagueError
from snakeleague.coach.sources import Material
from snakeleague.records.archive import read_games
from snakeleague.training.recipes import imitate

LADDER = (DATA / "ladder-1.json").read_text()
REAL = json.loads(gzip.decompress((DATA / "official-cli.json.gz").read_bytes()))


def download(number):
    """A game that Alder wins against a rival of its own."""
    return LADDER.replace('0001"', f'000{number}"').replace("Birch", f"Rival {number}")


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "downloads").mkdir()
    for number, name in enumerate(["download-2.json", "game-1.json", "saved.TXT"], 1):
        (folder / name).write_text(download(number))
    return folder


@pytest.fixture
def untidy(folder):
    (folder / "cli").write_text(REAL["three"]["cli"])
    (folder / "mine.jsonl").write_text(REAL["duel"]["served"]["Alder"])
    (folder / "cut.json").write_text(download(4)[:-40])
    (folder / "board.gif").write_bytes(b"GIF89a\xff\x00")
    (folder / "table.csv").write_text("winner,loser\nAlder,Birch\n")
    (folder / "older").mkdir()
    return folder


def names_what_is_left_out(told):
    others = "not game files: board.gif, older/, table.csv\n"
    return told.count(others) == told.count("cut.json: not valid JSON") == 1


def test_rate_counts_every_download(folder, command):
    rated = json.loads(command("rate", folder, "--json").out)
    first = rated["players"][0]
    assert (first["name"], first["games"], round(first["elo"], 1)) == ("Alder", 3, 143.1)
    assert rated["warnings"] == []


def test_rate_reads_every_kind_and_names_the_rest(untidy, command):
    done = command("rate", untidy, "--json")
    assert {p["name"]: p["games"] for p in json.loads(done.out)["players"]}["Alder"] == 5
    assert names_what_is_left_out(done.err)


def test_the_coach_reads_every_game_and_warns_once(untidy, caplog):
    material = Material.of([untidy], "Alder", None, None)
    names = [each.path.name for each in material]
    assert names == ["cli", "download-2.json", "game-1.json", "mine.jsonl", "saved.TXT"]
    assert names_what_is_left_out(caplog.text)


def test_imitation_reads_every_game_and_warns_once(folder, caplog):
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(SnakeleagueError, match="only 6 moves by 'Alder'"):
        imitate.imitate([str(folder)], {}, games=None, player="Alder", epochs=1, say=print)
    assert caplog.text.count("not game files: notes.txt") == 1


def test_a_replay_picks_a_game_by_number_and_is_named_after_its_file(untidy, command, monkeypatch):
    monkeypatch.chdir(untidy.parent)
    done = command("replay", untidy, "--game", 5)
    assert done.out.endswith("Rival 3 hit a wall on turn 2.\nWrote saved.TXT.html\n")
    assert names_what_is_left_out(done.err)
    with pytest.raises(SnakeleagueError, match="no game 6; it holds 5"):
        command("analyse", untidy, "--game", 6)


def test_the_games_above_a_fault_are_kept(tmp_path, caplog):
    (tmp_path / "two.jsonl").write_text(REAL["duel"]["cli"] + REAL["three"]["cli"][:-100])
    assert len(list(read_games(tmp_path))) == 1
    assert "the rest of the file is left out" in caplog.text


def test_a_folder_without_a_game_is_refused_with_the_reasons(tmp_path, command, capsys):
    (tmp_path / "cut.json").write_text(LADDER[:-40])
    with pytest.raises(SnakeleagueError, match="holds no game file that can be read"):
        command("rate", tmp_path)
    assert "cut.json: not valid JSON" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("case", "games"),
    [
        ("ladder-folder", {"Ada": 3, "Bo": 1, "Rival2": 1, "Rival3": 1}),
        ("rate-comment-before-result.pgn", {"Ada": 2, "Bo": 2}),
        ("rate-player-named-null.csv", {"null": 3, "Ada": 3, "Bo": 2}),
    ],
)
def test_the_shared_cases(shared, command, case, games):
    rated = json.loads(command("rate", shared / "cases/aa7d5e7" / case, "--json").out)
    assert {player["name"]: player["games"] for player in rated["players"]} == games
