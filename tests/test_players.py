"""One way to name a player, wherever a player is asked for."""

import asyncio
import json
import time
from pathlib import Path

import msgspec
import pytest

import snakeleague
from boards import DATA
from runs import TINY, query
from snakeleague import Board, Player, SnakeleagueError, train
from snakeleague.arena.tournament import play_games
from snakeleague.battlesnake.api import wire
from snakeleague.battlesnake.engine.settings import Settings
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.games import load_game
from snakeleague.players import Effort, networks, resolve_player
from snakeleague.records.run import Member
from snakeleague.server.responder import Responder, most_effort
from snakeleague.server.service import Service
from snakeleague.training.recipes import sparring

MODEL = DATA / "run-2"
BODY = Board.new("duel", snakes=["a", "b"], seed=0).to_request("a")
STARTER = """
import os, pathlib
games = set()
def start(body): games.add(body["game"]["id"])
def end(body): pathlib.Path(__file__).with_name("ended").touch()
def move(body):
    if body["turn"] == 9:
        os._exit(3)
    return "left" if body["game"]["id"] in games and body["turn"] < 5 else "sideways"
"""


@pytest.fixture
def starter(tmp_path):
    (tmp_path / "main.py").write_text(STARTER)
    return tmp_path / "main.py"


def test_a_file_is_served_and_outlives_a_crash(starter, caplog):
    player = Player(starter)
    responder = Responder(lambda: player, most_effort(player, None))

    def move(turn):
        return asyncio.run(
            responder.move(wire.parse_request(BODY | {"turn": turn}), time.perf_counter())
        ).move

    assert move(0) == "left"
    for turn, cause in (5, "the move 'sideways'"), (9, "ended with code 3"):
        with pytest.raises(SnakeleagueError, match=r"^the snake gave a bad answer$"):
            move(turn)
        assert cause in caplog.text
    assert move(1) == "left"
    asyncio.run(responder.end(wire.parse_request(BODY)))
    assert starter.with_name("ended").exists()


def test_a_callable_plays_in_the_api_the_environments_and_the_arena():
    turns = []

    def leftist(body):
        turns.append(body["turn"])
        return {"move": "left"}

    assert Player(leftist).move(BODY) == "left"
    env = snakeleague.gym_env("duel", opponents=leftist)
    env.reset(seed=0)
    env.step(1)
    env.close()
    (game,) = play_games([leftist], Settings(mode="wrapped", snakes=1, turn_limit=2), 1)
    assert (turns, game.record.seats[0].moves) == ([0, 0, 0, 1], "ll")
    with pytest.raises(SnakeleagueError, match=r"test_players.py:\d+: KeyError"):
        Player(lambda body: body["me"]).move(BODY)


def test_options_replace_the_arguments_as_they_do_the_arenas_flags():
    player = Player(f"deep={MODEL},simulations=7", think_ms=50)
    assert player.effort == most_effort(player, None) == Effort(simulations=7, objective="ladder")
    assert player.entrant.identity.name == "deep"
    assert most_effort(Player(MODEL), None).think_ms > 500
    sampler = Player(f"{MODEL},sample")
    assert len({sampler.move(BODY) for _ in range(50)}) > 1


def test_options_leave_the_flags_that_they_do_not_name():
    player = Service("champion,think-ms=100", threads=2, objective="win").player()
    assert most_effort(player, None) == Effort(think_ms=100, threads=2, objective="win")
    assert Player("champion,threads=3", simulations=5).effort == Effort(0, 5, 3, "ladder")


def test_a_member_keeps_its_options_over_a_resume(tmp_path, monkeypatch):
    members = [f"deep={MODEL},simulations=3", MODEL, "bot=random"]
    settings = TINY | {"league.members": members, "league.self_play": 0}
    train(tmp_path, iterations=5, settings=settings)
    efforts, planner = set(), Battlesnake.planner
    monkeypatch.setattr(
        Battlesnake, "planner", lambda game, effort: efforts.add(effort) or planner(effort)
    )
    train(tmp_path, iterations=6)
    assert efforts == {Effort(simulations=3, objective="ladder")}
    met = {name for (name,) in query(tmp_path, "SELECT name FROM opponents")}
    assert met >= {"outside-1-deep_simulations_3", "outside-2-run-2", "random"}


def test_an_exploiter_meets_the_search_that_is_named(command):
    flags = "--iterations=1", "--games=2", "--set=learn.games=4", "--set=learn.horizon=2", "--json"
    assert (
        json.loads(command("exploit", f"{MODEL},simulations=2", *flags).out)["play"] == "searched"
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("train --member http://me:secret@127.0.0.1:9", "takes no password"),
        ("train --init FILE", r"no weights.*imitate \S+main.py --out"),
        ("train --init heuristic", "no weights.*snakeleague imitate heuristic"),
        ("train --init champion,sample", "only weights, so leave out ,sample"),
        ("train --member http://127.0.0.1:9/?key=secret", "takes no password, query"),
        ("train --member run:API_KEY=secret", "takes no password, query or key"),
        ("train --init level-6", "no weights.*snakeleague imitate level-6"),
        ("train --member nobody", "'nobody' is not a player.*champion"),
        ("imitate random,sample", "random is no network"),
        ("train --game zoo:Guess --member champion", "not a player of guess: give random, file.py"),
    ],
)
def test_where_a_player_cannot_work_the_error_says_what_to_do(words, cause, starter, command):
    with pytest.raises(SnakeleagueError, match=cause):
        command(*words.replace("FILE", str(starter)).split(), "--out", starter.with_name("out"))
    assert not starter.with_name("out").exists()


def test_a_callable_is_a_member_by_its_clone_and_no_start(tmp_path, monkeypatch):
    monkeypatch.setattr(sparring, "_MOVES", 60)
    monkeypatch.setattr(sparring, "REAL_GAMES", 2)
    settings = TINY | {"league.members": [lambda body: "up"]}
    assert "Against the real" in train(tmp_path / "run", iterations=1, settings=settings).verdict
    with pytest.raises(SnakeleagueError, match="snakeleague imitate FILE"):
        train(tmp_path / "other", settings={"init": lambda body: "up"})


def test_a_network_is_another_player_once_the_search_has_changed(monkeypatch):
    def identities():
        names = MODEL, "level-8", f"{MODEL},simulations=9", "level-9", "level-10"
        return [resolve_player(name, Battlesnake()).identity.sha256 for name in names]

    before, read = identities(), Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda p: read(p) + b"#" * (p.name == "objective.py"))
    monkeypatch.setattr(networks, "_search_code", networks._search_code.__wrapped__)
    assert [a == b for a, b in zip(before, identities(), strict=True)] == [True] * 2 + [False] * 3
    assert len(set(before)) == len(before)


def test_every_searching_player_plays_for_the_payoff_but_the_levels():
    def objective(source, game=None, **more):
        return resolve_player(source, game or Battlesnake(), **more).identity.effort.objective

    assert objective("champion,think-ms=1") == "ladder"
    assert objective("champion", effort=Effort(think_ms=1)) == "ladder"
    assert objective(f"{DATA / 'checkpoints-1/mlp.safetensors'},simulations=1") == "ladder"
    assert Player().effort.objective == Player("champion,sample").effort.objective == "ladder"
    assert objective("champion,think-ms=1,objective=trained") == objective("level-9") == "trained"
    assert objective(f"{DATA / 'run-1-other'},simulations=1", load_game("rps")) == "trained"


def test_a_search_that_was_stored_without_an_objective_plays_as_trained():
    effort = {"think_ms": 0, "simulations": 3, "threads": 1}
    stored = {"number": 1, "name": "deep", "kind": "outside", "snapshot": 0}
    for stated, meant in ({}, "trained"), ({"objective": "win"}, "win"):
        member = msgspec.convert(stored | {"effort": effort | stated}, Member)
        again = msgspec.json.decode(msgspec.json.encode(member), type=Member)
        assert member.effort.goal.objective == again.effort.goal.objective == meant


@pytest.mark.parametrize("stated", [None, "trained"])
def test_stored_games_resume_only_with_the_search_that_played_them(stated, command, tmp_path):
    def arena(options):
        players = f"deep={MODEL},simulations=2{options}", "random"
        return command("arena", *players, "--games=2", "--turn-limit=3", "--out", tmp_path).out

    arena(",objective=trained")
    plan = json.loads((tmp_path / "arena.json").read_text())
    plan["players"][0]["effort"] = {"simulations": 2} | ({"objective": stated} if stated else {})
    (tmp_path / "arena.json").write_text(json.dumps(plan))
    with pytest.raises(SnakeleagueError, match="holds another tournament"):
        arena("")
    assert "deep" in arena(",objective=trained")
