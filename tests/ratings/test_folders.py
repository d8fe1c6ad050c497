import contextlib
import gzip
import json
import shutil
import sqlite3
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from snakeleague.errors import SnakeleagueError

DATA = Path(__file__).parents[1] / "data"
REAL = json.loads(gzip.decompress((DATA / "official-cli.json.gz").read_bytes()))
REFUSED = {"/move: the connection was refused": 2, "/end: the connection was refused": 1}


@pytest.fixture
def rate(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: json.loads(command("rate", *words, "--json").out)


def games(document):
    return {player["name"]: player["games"] for player in document["players"]}


def run(name, checksum="1", version=1, wins=3, config="seed = 0"):
    Path(name, "checkpoints").mkdir(parents=True)
    Path(name, "config.toml").write_text(config)
    header = {"snakeleague": json.dumps({"format": "checkpoint", "version": 2, "sha256": checksum})}
    safetensors.numpy.save_file({"w": np.zeros(1)}, f"{name}/checkpoints/net.safetensors", header)
    with contextlib.closing(sqlite3.connect(f"{name}/run.sqlite")) as database, database:
        database.execute(f"PRAGMA user_version = {version}")
        database.execute("CREATE TABLE results(iteration, a, b, wins, draws, losses)")
        database.execute("INSERT INTO results VALUES (1, 'net', 'heuristic', ?, 2, 1)", [wins])
    return name


def arena(name, /, seeds, faults=None, **first):
    """The first player wins a game on each seed, with the `faults` that are listed for it."""
    players = [
        {"name": "me", "kind": "url", "source": "http://127.0.0.1:8000"} | first,
        {"name": "random", "kind": "bot", "source": "random"},
    ]
    Path(name).mkdir()
    plan = {"format": "snakeleague-arena", "version": 1, "players": players}
    plan["game"] = {"mode": "duel"}
    Path(name, "arena.json").write_text(json.dumps(plan))
    with Path(name, "games.jsonl").open("w") as file:
        for number, seed in enumerate(seeds, 1):
            seats = [
                {"player": i, "place": i + 1, "cause": "", "moves": "ud"[i] * seed} for i in (0, 1)
            ]
            seats[0]["faults"] = (faults or {}).get(seed)
            print(
                json.dumps({"number": number, "seed": seed, "turns": 2, "seats": seats}), file=file
            )
    return name


@pytest.mark.parametrize("version", [1, 2])
def test_a_run_is_anchored_on_its_bot(rate, version):
    document = rate(run("my run #1", version=version))
    assert [document["match"][key] for key in ("a", "wins", "draws", "losses")] == ["net", 3, 2, 1]
    assert document["anchor"] == "heuristic"


def test_folders_that_cannot_be_read(rate):
    Path(arena("other", [1]), "arena.json").write_text('{"name": "my arena"}')
    shutil.copytree(arena("cup", [1]), run("both"), dirs_exist_ok=True)
    for words, message in [
        ([run("newer", version=99)], "upgrade snakeleague"),
        ([run("damaged", wins=None)], "row 1 of the results"),
        (["."], r"holds no .*run\.sqlite"),
        (["absent"], "No such file"),
        (["other"], "does not describe a snakeleague arena"),
        (["both"], "holds a run and an arena"),
        (["cup", "cup/games.jsonl"], "named twice"),
        (["cup", "--same", "you"], "no such player"),
    ]:
        with pytest.raises(SnakeleagueError, match=message):
            rate(*words)


def test_different_networks_of_one_name_stay_apart(rate):
    document = rate(run("r1"), run("r2", checksum="2"))
    assert games(document) == {"r1/net": 6, "r2/net": 6, "heuristic": 12}
    assert document["anchor"] == "heuristic"
    assert games(rate("r1", run("again", config="seed = 1"))) == {"net": 12, "heuristic": 12}
    shutil.rmtree("again/checkpoints")
    assert games(rate("r1", "again")) == {"r1/net": 6, "again/net": 6, "heuristic": 12}


def test_bots_of_different_games_stay_apart(rate):
    document = rate(run("r1"), run("r2", checksum="2", config='game = "mine:game"'))
    assert (document["groups"], document["anchor"]) == (2, None)


def test_a_network_is_the_same_in_a_run_and_an_arena(rate):
    network = {"name": "net", "kind": "network", "sha256": "1"}
    assert games(rate(run("r"), arena("a", [1], **network, play="greedy")))["net"] == 7
    assert games(rate("r", arena("b", [1], **network, play="sampled")))["b/net"] == 1


@pytest.mark.parametrize("stored", ["run-1", "arena-1/royale", "arena-1/other"])
def test_a_copy_of_a_folder_adds_nothing(rate, stored):
    once, twice = rate(DATA / stored), rate(DATA / stored, shutil.copytree(DATA / stored, "copy"))
    assert twice["players"] == once["players"]
    assert twice["left_out"]["repeated"] > once["left_out"]["repeated"]


def test_exported_games_are_those_of_their_arena(rate, command):
    folder = DATA / "arena-1/royale"
    command("export", folder, "--out", "exported")
    document = rate(*Path("exported").glob("*.jsonl"), folder)
    assert (document["players"], document["left_out"]["repeated"]) == (rate(folder)["players"], 4)


def saved(*texts):
    for number, text in enumerate(texts):
        Path(f"{number}.jsonl").write_text(text)
    return [f"{number}.jsonl" for number in range(len(texts))]


@pytest.mark.parametrize("name", sorted(REAL.keys() - {"solo"}))
def test_served_records_give_the_official_result_once(rate, name):
    official, served = REAL[name]["cli"], list(REAL[name]["served"].values())
    players = rate(*saved(official))["players"]
    for texts in served, [*served, official], ["".join(served * 2)]:
        assert rate(*saved(*texts))["players"] == players


def test_a_served_record_without_its_end_is_unfinished(rate):
    record = REAL["duel"]["served"]["Birch"]
    other = record.replace(json.loads(REAL["duel"]["cli"].splitlines()[0])["id"], "other")
    document = rate(*saved(record, "".join(other.splitlines(keepends=True)[:3])))
    assert (games(document)["Birch"], document["left_out"]["unfinished"]) == (1, 1)


@pytest.mark.parametrize("text", [REAL["duel"]["cli"], REAL["duel"]["served"]["Birch"]], ids="cs")
def test_one_game_played_over_under_new_ids_is_one_game(rate, text):
    game_id = json.loads(REAL["duel"]["cli"].splitlines()[0])["id"]
    document = rate(*saved(*(text.replace(game_id, f"game-{n}") for n in range(5))))
    assert set(games(document).values()) == {1}


def test_a_game_that_another_seed_repeats_in_another_folder_is_one_game(rate):
    for name in "ab":
        lines = Path(arena(name, [1, 2]), "games.jsonl")
        plan = lines.with_name("arena.json")
        plan.write_text(plan.read_text().replace('"source": "random"', '"source": "heuristic"'))
    lines.write_text(lines.read_text().replace('"seed": ', '"seed": 7').replace('"dd"', '"ll"'))
    assert games(rate("a", "b", "--same", "me"))["me"] == 3


def test_a_server_is_one_player_in_two_folders_only_if_the_user_says_so(rate):
    folders = arena("a", [1, 2]), arena("b", [2, 3, 4, 5])
    assert games(rate(*folders)) == {"a/me": 2, "b/me": 3, "random": 5}
    document = rate(*folders, "--same", "me")
    assert games(document) == {"me": 5, "random": 5}
    assert document["warnings"] == ["b: games that another input holds too, left out: 1"]


def test_games_in_which_a_server_was_down_are_left_out(rate):
    faults = {
        2: {"/move: no answer within 60 ms": 1, "/move: status 500": 1},
        3: {"/end: the connection was refused": 1},
        4: {"/move: no answer within 60 ms": 1, "/end: the connection was refused": 1},
        5: REFUSED,
    }
    document = rate(arena("cup", range(1, 6), faults))
    assert games(document) == {"me": 3, "random": 3}
    assert document["left_out"]["server_down"] == 2


def test_the_stored_arena_whose_server_died(rate, shared):
    document = rate(shared / "cases/arena-server-died")
    assert (games(document), document["left_out"]["server_down"]) == ({"me": 1, "random": 1}, 11)


def test_a_run_whose_writer_died_mid_commit(rate):
    with contextlib.closing(sqlite3.connect(f"{run('live')}/run.sqlite")) as database:
        database.execute("PRAGMA cache_size = 1")  # so that half a commit reaches the file
        rows = [(2, "net", "heuristic", 1, 0, 0)] * 5_000
        database.executemany("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?)", rows)
        shutil.copytree("live", "dead")
    before = {file: file.read_bytes() for file in Path("dead").glob("run.*")}
    assert len(before) == 2
    assert games(rate("dead")) == {"net": 6, "heuristic": 6}
    assert {file: file.read_bytes() for file in before} == before
