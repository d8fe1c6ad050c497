import csv
import io
import json
import math
import os

import pytest
from typer.testing import CliRunner

from snakeleague.cli import app
from snakeleague.errors import SnakeleagueError


def rate(*args):
    return CliRunner().invoke(app, ["rate", *map(str, args)], catch_exceptions=False).stdout


def column(document, key):
    return {player["name"]: player[key] for player in json.loads(document)["players"]}


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "games.csv").write_text(text, encoding="utf-8")
        return tmp_path / "games.csv"

    return write


def test_the_real_command(cli, file):
    done = cli("rate", file("winner,loser\nAda,Bo\nx,y\n"), "--json")
    document = json.loads(done.stdout)
    assert [player["name"] for player in document["players"]] == ["Ada", "Bo", "x", "y"]
    assert {"name", "elo", "low", "high", "games"} <= set(document["players"][0])
    assert "2 groups that never met" in done.stderr
    assert "games.csv: line 2" in cli("rate", file("winner,loser\nAda,\n"), ok=False).stderr


def test_a_match_and_its_sprt(file):
    path = file("a,b,wins,draws,losses\nold,new,96,111,136\n")
    text = rate(path, "--anchor", "old", "--sprt", 0, 30)
    assert "new against old: 136 won, 111 drawn, 96 lost; +40.7 Elo" in text
    assert "99.60%" in text
    assert "H1 accepted" in text
    assert "H0 accepted" in rate(path, "--anchor", "new", "--sprt", 0, 30)


def test_cycles_are_shown(file):
    text = rate(file("winner,loser\n" + "r,s\ns,p\np,r\n" * 20), "--head-to-head")
    assert "Cycle: p > r > s > p" in text
    assert "Cyclic share beyond noise: 100%" in text
    assert text.count("0.3333") == 3


def test_names_that_look_alike_are_two_players_only_if_they_met_or_are_said_to_be(file):
    path = file("winner,loser\nAda,Bo\nada.,Bo\nBo,Bo\n")
    with pytest.raises(SnakeleagueError, match=r"'Ada' and 'ada\.' may be one player"):
        rate(path)
    assert column(rate(path, "--json", "--same", "Ada"), "games") == {"Ada": 2, "Bo": 2}
    document = rate(path, "--json", "--apart")
    assert column(document, "games") == {"Ada": 1, "ada.": 1, "Bo": 2}
    assert json.loads(document)["warnings"] == [
        "games with no other player in them, which do not count: 1"
    ]
    assert column(rate(file("winner,loser\nA,a\n"), "--json"), "games") == {"A": 1, "a": 1}


def test_a_game_that_is_listed_twice_is_refused(file, tmp_path):
    path = file("game_id,a,b,result\n1,Ada,Bo,1\n1,Bo,Ada,0\n")
    with pytest.raises(SnakeleagueError, match=r"line 3: game '1' of .* is listed again"):
        rate(path)
    assert "2 won" in rate(path, "--ignore", "game_id")
    (other := tmp_path / "other.csv").write_text("game_id,a,b,result\n1,Ada,Bo,1\n")
    assert "1 won, 1 drawn" in rate(other, file("game_id,a,b,result\n1,Ada,Bo,0.5\n"))
    with pytest.raises(SnakeleagueError, match="listed again"):
        rate(other, file(other.read_text() + "2,Ada,Bo,0\n"))


def test_names_stay_text(file):
    path = file("winner,loser\n=1+1,[red]x\x1b[2J\n")
    names = [row["name"] for row in csv.DictReader(io.StringIO(rate(path, "--csv")))]
    assert names == ["'=1+1", r"[red]x\x1b[2J"]
    assert r"[red]x\x1b[2J" in rate(path)
    assert "\x1b" not in rate(path, "--head-to-head")


def test_csv_is_utf8_whatever_the_locale(cli, file):
    narrow = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = cli("rate", file("winner,loser\n蛇,Zoé\n"), "--csv", env=narrow, encoding="utf-8")
    assert [row["name"] for row in csv.DictReader(io.StringIO(done.stdout))] == ["蛇", "Zoé"]


def test_online_elo_of_a_larger_game_with_a_falling_k(file):
    path = file("game,player,place\n1,a,1\n1,b,2\n1,c,3\n2,b,1\n2,d,2\n")
    elo = column(rate(path, "--method", "elo", "--k", 20, "--k-halving", 1, "--json"), "elo")
    assert elo == pytest.approx({"a": 1010, "b": 1005, "c": 990, "d": 990})


def test_online_elo_follows_the_order(file):
    elo = column(rate(file("winner,loser\na,b\nb,a\n"), "--method", "elo", "--json"), "elo")
    assert elo == pytest.approx({"b": 1001.47, "a": 998.53}, abs=0.01)


def test_weng_lin_is_the_ladders(file):
    path = file("game,player,place\n1,a,1\n1,b,2\n1,c,3\n1,d,4\n")
    ordinals = column(rate(path, "--method", "weng-lin", "--json"), "ordinal")
    assert list(ordinals.values()) == pytest.approx([10.40, 5.13, -0.14, -5.41], abs=0.005)


def test_weng_lin_follows_the_full_pair_formula_through_ties(file):
    games = [{"a": 1, "b": 2, "c": 3}, {"a": 2, "b": 1, "c": 2}, {"c": 1, "a": 1}]
    skills = dict.fromkeys("abc", (25, 25 / 3))
    for game in games:
        before = dict(skills)
        for name, place in game.items():
            (mu, sigma), gain, shrink = before[name], 0, 0
            for other in game.keys() - {name}:
                c = math.hypot(sigma, before[other][1], 25 / 6, 25 / 6)
                p = 1 / (1 + math.exp((before[other][0] - mu) / c))
                gain += sigma**2 / c * ((place < game[other]) + (place == game[other]) / 2 - p)
                shrink += (sigma / c) ** 3 * p * (1 - p)
            skills[name] = mu + gain, sigma * math.sqrt(1 - shrink)
    rows = [f"{i},{name},{place}\n" for i, game in enumerate(games) for name, place in game.items()]
    document = rate(file("game,player,place\n" + "".join(rows)), "--method", "weng-lin", "--json")
    expected = {name: mu - 3 * sigma for name, (mu, sigma) in skills.items()}
    assert column(document, "ordinal") == pytest.approx(expected)


def test_an_sprt_that_was_cut_off_says_so_and_accepts_nothing(file):
    flags = file("a,b,wins,draws,losses\nnew,old,1,3,292\n"), "--anchor", "old", "--sprt"
    text = rate(*flags, -1500, -500)
    assert "ratio 0.87 (-2.94, 2.94); cut off with the ratio inside its bounds, because" in text
    assert "H1 accepted" not in text
    test = json.loads(rate(*flags, -1500, -500, "--json"))["match"]["sprt"]
    assert (test["accepted"], test["cut_off"]) == (None, True)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--method", "elo"], "holds totals"),
        (["--k", "10"], "needs --method elo"),
        (["--sprt", "0", "5"], "needs --anchor"),
        (["--sprt", "0", "5", "--anchor", "x"], "exactly two players"),
        (["--json", "--csv"], "choose one"),
    ],
)
def test_flags_that_cannot_be_obeyed(file, flags, message):
    with pytest.raises(SnakeleagueError, match=message):
        rate(file("a,b,wins,losses\nx,y,3,2\ny,z,1,1\n"), *flags)


def test_payoffs(file):
    path = file(",r,r2,p,s\nr,0,0,-1,1\nr2,0,0,-1,1\np,1,1,0,-1\ns,-1,-1,1,0\n")
    nash = column(rate(path, "--matrix", "payoffs", "--json"), "nash")
    assert nash == pytest.approx({"r": 1 / 6, "r2": 1 / 6, "p": 1 / 3, "s": 1 / 3})
    assert list(nash) == ["p", "r", "r2", "s"]


@pytest.mark.parametrize("own", ["", "0", "-"])
def test_win_rates_have_no_diagonal(file, own):
    path = file(f",A,B,C\nA,{own},60%,70%\nB,40%,{own},55%\nC,30%,45%,{own}\n")
    means = column(rate(path, "--matrix", "payoffs", "--json"), "mean_payoff")
    assert means == pytest.approx({"A": 0.65, "B": 0.475, "C": 0.375})


def test_unfinished_games_are_counted_aloud(command, file):
    printed = command("rate", file("White,Black,Result\nAda,Bo,1-0\nBo,Ada,*\nBo,Ada,1/2-1/2\n"))
    assert "Ada against Bo: 1 won, 1 drawn, 0 lost" in printed.out
    assert "games.csv: unfinished games, left out: 1" in printed.err


def test_agrestis_baseball_season(shared):
    flags = "--matrix", "wins", "--prior", 0, "--anchor", "Baltimore", "--json"
    document = rate(shared / "ratings/baseball_wins.csv", *flags)
    elo = column(document, "elo")
    assert list(elo)[:3] == ["Milwaukee", "Detroit", "Toronto"]
    expected = [274.7, 249.5, 224.9, 216.7, 192.4, 118.8, 0]
    assert list(elo.values()) == pytest.approx(expected, abs=0.05)
    error = (column(document, "high")["Boston"] - elo["Boston"]) / 1.96 / 173.7
    assert error == pytest.approx(0.33, abs=0.01)


def test_roshambo_bots(shared):
    document = rate(shared / "ratings/roshambo_payoffs.csv", "--matrix", "payoffs", "--json")
    means = dict(list(column(document, "mean_payoff").items())[:3])
    expected = {"greenberg": 288.153, "iocainebot": 255.003, "phasenbott": 232.245}
    assert means == pytest.approx(expected, abs=5e-4)
    used = {name: weight for name, weight in column(document, "nash").items() if weight}
    expected = {"randbot": 0.8917, "markovbails": 0.0459, "shofar": 0.0377}
    assert used == pytest.approx(expected | {"iocainebot": 0.0197, "greenberg": 0.005}, abs=5e-5)


def test_world_cup_and_official_games(shared):
    games = column(rate(shared / "ratings/world_cup.csv", "--json"), "games")
    assert (next(iter(games)), len(games), sum(games.values())) == ("Brazil", 82, 2 * 964)
    games = column(rate(*(shared / "wire").glob("game_*.jsonl"), "--json"), "games")
    assert list(games.items()) == [("Ada", 2), ("Bo", 2), ("Cy", 1), ("Di", 1)]
