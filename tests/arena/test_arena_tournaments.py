import json
import subprocess
import sys
from collections import Counter

import pytest

from snakeleague import SnakeleagueError
from snakeleague.arena.tournament import play_games
from snakeleague.battlesnake.engine.settings import MODES, Settings
from snakeleague.players.resolver import Identity
from snakeleague.ratings import Sprt
from snakeleague.records.arena.plan import Plan


def results(player):
    return player["wins"], player["draws"], player["losses"]


def test_two_players_duel_by_default(arena):
    result = arena("random", "heuristic")
    weak, strong = result["players"]
    assert (result["game"]["mode"], weak["name"], weak["games"]) == ("duel", "random", 100)
    assert results(weak) == results(strong)[::-1]
    assert strong["score"] == (strong["wins"] + strong["draws"] / 2) / 100 > 0.9
    assert weak["low"] < weak["elo"] < weak["high"] < strong["elo"] == 0
    assert sum(weak["deaths"].values()) == weak["draws"] + weak["losses"]


@pytest.mark.parametrize("mode", MODES)
def test_every_mode_tells_the_bots_apart(arena, mode):
    options = "--mode", mode, "--games", 20, "--size", 7, "--turn-limit", 300
    strong, weak = arena("heuristic", "random", *options)["players"]
    assert strong["games"] == weak["games"] == sum(results(strong)) == 20
    assert strong["score"] > 0.6
    assert strong["elo"] > weak["elo"]


def test_a_repeated_player_is_listed_each_time(arena):
    players = arena("me=random", *["heuristic"] * 3, "--mode", "standard", "--games", 8)["players"]
    assert [p["name"] for p in players] == ["me", "heuristic", "heuristic#2", "heuristic#3"]
    assert [sum(p["places"]) for p in players] == [8] * 4


@pytest.mark.parametrize(
    ("players", "seats", "gauntlet", "lineups"),
    [
        *[
            (2, 2, False, 1),
            (4, 2, False, 6),
            (2, 4, False, 1),
            (3, 4, False, 1),
            (6, 4, False, 15),
        ],
        *[(4, 2, True, 3), (2, 4, True, 1), (3, 4, True, 1), (6, 4, True, 10), (3, 1, False, 3)],
    ],
)
def test_a_round_shares_its_seed_and_favours_nobody(players, seats, gauntlet, lineups):
    names = tuple(Identity(str(n), "bot", "random") for n in range(players))
    plan = Plan(players=names, game=Settings(snakes=seats), gauntlet=gauntlet)
    assert plan.lineups == lineups
    first = plan.fixtures(list(range(1, plan.round + 1)))
    assert len(set(first.seeds)) == 1
    assert plan.fixtures([plan.round + 1]).seeds[0] != first.seeds[0]
    by_seat = [Counter(column) for column in first.seating.T.tolist()]
    assert all(counts == by_seat[0] for counts in by_seat)
    assert len({by_seat[0][player] for player in range(gauntlet, players)}) == 1
    if gauntlet:
        assert ((first.seating == 0).sum(axis=1) == 1).all()


def test_the_seed_alone_decides_the_result(arena, checkpoint):
    players = f"{checkpoint()},sample", "random", "heuristic", "--mode", "duel", "--games", 70
    one = arena(*players, "--jobs", 1)
    assert one == arena(*players, "--jobs", 3)
    assert one["players"] != arena(*players, "--seed", 1)["players"]
    assert (one["games"], one["players"][0]["games"]) == (210, 140)


def test_networks_bring_their_game_and_say_how_they_played(arena, command, checkpoint):
    run = checkpoint("lr=1/best.safetensors", mode="wrapped", size=7).parent
    result = arena(run, f"{run},sample", "--games", 2)
    assert [result["game"][key] for key in ("mode", "size", "snakes")] == ["wrapped", 7, 4]
    assert [(p["name"], p["play"]) for p in result["players"]] == [
        (str(run), "greedy"),
        (f"{run},sample", "sampled"),
    ]
    table = command("arena", f"n={run}", "random", "--games", 2, "--sample").out
    assert "Played with sampled moves: n." in table


def test_a_network_on_planes_needs_its_own_board(arena, checkpoint):
    with pytest.raises(SnakeleagueError, match="observations of shape"):
        arena(checkpoint(encoder="planes-1", size=7), "random", "--size", 9)


def test_survivors_draw_at_the_turn_limit(arena):
    result = arena("heuristic", "heuristic", "--turn-limit", 2, "--games", 4)
    assert (result["cut_short"], result["mean_turns"]) == (4, 2)
    assert results(result["players"][0]) == (0, 4, 0)


def test_a_lone_solo_player_has_turns_but_no_score(arena, command):
    (player,) = arena("random", "--mode", "solo", "--games", 5)["players"]
    assert (player["games"], player["score"], player["elo"]) == (5, None, None)
    assert (
        f"{player['mean_turns']:.0f}" in command("arena", "random", "--mode=solo", "--games=5").out
    )


@pytest.mark.parametrize(
    ("players", "accepted"), [(("heuristic", "random"), "H1"), (("random", "random"), "H0")]
)
def test_an_sprt_stops_at_the_first_round_that_decides(arena, players, accepted):
    result = arena(*players, "--sprt", 0, 50)
    assert result["sprt"]["accepted"] == accepted
    assert abs(result["sprt"]["llr"]) >= Sprt(0, 50).bounds[1]
    assert result == arena(*players, "--sprt", 0, 50, "--jobs", 1)
    assert (
        arena(*players, "--sprt", 0, 50, "--games", result["games"] - 2)["sprt"]["accepted"] is None
    )


def test_one_player_may_fill_every_seat_of_recorded_games():
    games = list(play_games(["random"], Settings(size=7), 3, seed=5))
    assert [list(game.names.values()) for game in games] == [["random"] * 4] * 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("heuristic", "needs an opponent"),
        ("heuristic huristic", "'huristic' is not a player"),
        ("heuristic champion,eager", "options, which are ,sample ,greedy ,think-ms"),
        ("heuristic random --think-ms 5", "only networks sample or search"),
        ("heuristic random --resume", "needs the --out"),
        ("heuristic a=", "'' is not a player"),
        ("heuristic =random", "NAME in NAME=PLAYER"),
        ("heuristic missing.py:move", "no such Python file"),
        ("heuristic http://", "not a valid URL"),
        ("heuristic http://127.0.0.1:99999", "not a valid URL"),
        ("a=random a=heuristic", "two players are named 'a'"),
        ("random random --mode chess", "unknown mode.*standard, duel"),
        ("random random --size 26", "from 3 to 25"),
        ("random random --snakes 9", "from 1 to 8"),
        ("random random --games 0", "number of games"),
        ("random random random --mode duel --games 500000", "past the limit"),
        ("random random --jobs 0", "number of jobs"),
        ("random random --timeout 0", "timeout"),
        ("random random --seed -1", "seed"),
        ("random random --turn-limit 0", "turn limit"),
        ("random random --sprt 5 0", "LOW below HIGH"),
        ("random random random --sprt 0 5", "exactly two"),
        ("random random --mode standard --gauntlet --by wins --sprt 0 5", "equal shares"),
        ("random random --mode solo --gauntlet", "gauntlet needs"),
        ("random " * 60 + "--snakes 8", "line-ups"),
    ],
    ids=lambda text: text[:40],
)
def test_bad_arguments_are_named(arena, arguments, message):
    with pytest.raises(SnakeleagueError, match=message):
        arena(*arguments.split())


def test_names_stay_text(command):
    table = command("arena", "\x1b[2J[red]{0}=random", "random", "--games", 2, "--sprt", 0, 5).out
    assert "\x1b" not in table
    assert table.count(r"\x1b[2J[red]{0}") == 3


def test_the_command_needs_no_jax(checkpoint):
    arguments = "-X", "importtime", "-m", "snakeleague", "arena", checkpoint(), "random", "--json"
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["games"] == 100
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "numba" in imported
    assert "jax" not in imported


def test_each_network_may_search_in_its_own_way(arena, checkpoint):
    net = checkpoint(mode="duel", size=7)
    players = f"deep={net},simulations=100", net, f"{net},think-ms=0"
    result = arena(*players, "--simulations", 10, "--games", 20)
    assert [(p["play"], p["effort"] and p["effort"]["simulations"]) for p in result["players"]] == [
        ("searched", 100),
        ("searched", 10),
        ("greedy", None),
    ]
    assert result["players"][0]["score"] > 0.6
    assert result == arena(*players, "--simulations", 10, "--games", 20, "--jobs", 1)
