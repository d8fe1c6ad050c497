import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from snakeleague import SnakeleagueError
from snakeleague.cli.lab import lab
from snakeleague.lab.page import actions


def run(words, *more):
    done = CliRunner().invoke(lab, [*words.split(), *map(str, more)], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def texts(svg):
    return [node.text.strip() for node in ElementTree.parse(svg).findall(".//{*}text")]


def test_a_fixed_mix_in_percentages():
    document = json.loads(run("rps --mix 20%,20%,60% --rounds 600 --runs 9 --json"))
    assert document["nash"]["rows"] == pytest.approx([1 / 3] * 3)
    assert document["fixed"]["worth"] == pytest.approx([0.4, -0.4, 0])
    assert document["fixed"]["best_replies"] == ["rock"]
    final = document["experiments"][0]["learners"][0]["current"]
    assert final["median"][0]["value"] > 0.8
    assert final["best_replies"] == ["paper"]


def test_an_experiment_does_not_depend_on_its_neighbours_but_on_the_seed():
    def last(options):
        return json.loads(run(f"rps --rounds 40 --runs 3 --json {options}"))["experiments"][-1]

    alone = last("--against trio --alpha 0.2")
    assert len(alone["learners"]) == 3
    assert alone == last("--against latest,trio --alpha 0.1,0.2")
    assert alone != last("--against trio --alpha 0.2 --seed 1")


@pytest.mark.parametrize(
    "typed", ["1000,1200", "1000 1200", "1,000, 1,200", "1 000; 1 200", " 1000 , 1,200,"]
)
def test_strengths_as_people_type_them(typed):
    wish, simulate = actions()["truth"]
    answer = simulate(wish(strengths=typed, k=16, games=10, seed=0))
    assert (answer["strengths"], len(answer["ratings"])) == ([1000, 1200], 2)
    words = "elo --games 1 --runs 1 --json --strengths"
    assert run(words, typed) == run(words, "1000,1200")


def test_the_calculator_and_the_scale():
    game = json.loads(run("elo 1400 1000 --k 22 --json"))
    assert game["expected"] == pytest.approx(10 / 11)
    assert [after["a"] for after in game["updates"]] == pytest.approx([1402, 1391, 1380])
    assert [after["b"] for after in game["updates"]] == pytest.approx([998, 1009, 1020])
    assert "400 0.909 0.091" in " ".join(run("elo --table").split())


@pytest.mark.parametrize(
    ("words", "label"),
    [
        ("rps --against latest,league --alpha 0.1,0.2 --rounds 9", "league uniform, alpha 0.2"),
        ("elo --games 1 --runs 1 --k 8", "K = 8"),
        ("elo 1000 1200", "24%"),
    ],
)
def test_plots(tmp_path, words, label):
    run(words, "--plot", tmp_path / "plot.svg")
    assert label in texts(tmp_path / "plot.svg")


def test_one_round_of_one_run_as_a_png(tmp_path):
    assert "1 run from seed 0" in run("rps --rounds 1 --runs 1 --plot", tmp_path / "plot.PNG")
    assert (tmp_path / "plot.PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.filterwarnings("error")
def test_names_stay_text(tmp_path):
    names = [r"$\frac$", "_</svg>[b]石", "\x1b[31mred"]
    rows = [f"{name},1,0,{index}" for index, name in enumerate(names)]
    table, plot = tmp_path / "odd.csv", tmp_path / "odd.svg"
    table.write_text("\n".join([",".join(["", *names]), *rows]), encoding="utf-8")
    printed = run("rps --rounds 9 --payoffs", table, "--plot", plot)
    assert "\x1b" not in printed
    for shown in *names[:2], r"\x1b[31mred":
        assert shown in printed
        assert texts(plot).count(shown) == 2  # in the legend and at a corner


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("rps --alpha nan", "--alpha must be from 0 to 100, not nan"),
        ("rps --alpha -1", "--alpha must be"),
        ("rps --alpha 0,05", "commas part values"),
        ("rps --rounds 3,000", "commas part values"),
        ("rps --alpha 0,5", "commas part values"),
        ("elo --strengths 1,200,1,400", "commas part values"),
        ("elo --games 1,500", "commas part values"),
        ("rps --rounds 1e3", "whole numbers"),
        ("rps --rounds 5,6", "one for each --alpha"),
        ("rps --runs 0", "--runs must be"),
        ("rps --seed -1", "--seed must be"),
        ("rps --mix 50,50", "needs 3 probabilities, for rock, paper, scissors"),
        ("rps --mix 50,25,5", "add up to 1 or to 100, not 80"),
        ("rps --mix 1,1,-1", "each probability in --mix"),
        ("rps --start 1,0,0", "every move a probability"),
        ("rps --against rock", "takes fixed, learner"),
        ("rps --against learner --mix 1,0,0", "--mix needs"),
        ("rps --matchmaking nash", "needs --against league"),
        ("rps --against league --matchmaking best", "not 'best'"),
        ("rps --against league --snapshot-every 1", "up to 500 snapshots"),
        ("rps --against league --matchmaking nash --runs 999", "limited to 222 runs"),
        ("rps --rounds 1000000 --runs 10000", "past the limit"),
        ("rps --against fixed,trio --alpha 1,2,3,4,5,6,7", "number of experiments"),
        ("rps --plot plot.pdf", r"\.png or \.svg"),
        ("rps --plot no/such/plot.png", "no folder"),
        ("elo 1000", "two ratings"),
        ("elo 1000 inf", "a rating must be"),
        ("elo 1 2 --runs 5", "two ratings"),
        ("elo --table --k 3", "--table goes with"),
        ("elo --k 0", "K must be"),
        ("elo --strengths 1000", "number of --strengths"),
        ("elo --games 100000 --runs 10000", "games x runs"),
    ],
)
def test_bad_requests(words, cause):
    with pytest.raises(SnakeleagueError, match=cause):
        run(words)


def test_three_learners_need_a_symmetric_table(cli, tmp_path):
    (tmp_path / "t.csv").write_text(",l,r\nu,1,0\nd,0,1\n")
    done = cli("lab", "rps", "--against", "trio", "--payoffs", tmp_path / "t.csv", ok=False)
    assert "symmetric" in done.stderr


@pytest.mark.parametrize("name", ["mine.png", "mine.svg"])
def test_a_plot_replaces_only_a_plot(tmp_path, name):
    (path := tmp_path / name).write_text("mine")
    with pytest.raises(SnakeleagueError, match="is not ours"):
        run("elo --table --plot", path)
    assert path.read_text() == "mine"
    run("elo --table --force --plot", path)
    before = path.read_bytes()
    run("elo 1000 1200 --plot", path)
    assert path.read_bytes() != before


def test_a_plot_that_cannot_be_written(cli, tmp_path):
    (tmp_path / "taken.svg").mkdir()
    done = cli("lab", "elo", "--table", "--plot", tmp_path / "taken.svg", ok=False)
    assert "taken.svg" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["taken.svg"]


def test_the_lab_loads_nothing_heavy():
    script = """
import sys
from snakeleague.cli.lab import lab
assert "numpy" not in sys.modules
lab("rps --against league --rounds 5".split(), standalone_mode=False)
print(sorted({"jax", "numba", "matplotlib"} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.endswith("[]\n"), done.stdout + done.stderr
