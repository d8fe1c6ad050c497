"""The competitor's tutorial, run in its order. Only budgets, hosts and placeholders are changed."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

from boards import DATA
from live_site import ENTRY, live_site
from snakeleague.training.recipes import sparring

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs/competitor.md").read_text("utf-8")
LEARN = "--iterations=1 --set=learn.games=4 --set=learn.horizon=2"
SMALLER = {
    "coach": "--games=3 --simulations=40",
    "arena": "--games=2",
    "gauge": "--margin=1000",
    "tune": "--generations=1 --games=2 --gain=1000 --size=7 --snakes=2",
    "exploit": f"{LEARN} --games=2 --size=7",
    "train": f"{LEARN} --set=league.gate_games=2 --set=league.rating_games=2",
}


def serves(arguments):
    line = [sys.executable, "-m", "snakeleague", *arguments, "--port=0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            with urllib.request.urlopen(server.stdout.readline().split()[-1]) as answer:
                return json.load(answer)["apiversion"] == "1"
        finally:
            server.terminate()


def test_the_loop_runs_from_coach_to_serve(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sparring, "_MOVES", 60)
    shutil.copy(ROOT / "examples/starter.py", "main.py")
    game, told = json.loads((DATA / "ladder-1.json").read_text()), {}
    with live_site() as site:
        site.games[game["Game"]["ID"]] = game["Game"], game["Frames"]
        site.history = [game["Game"]["ID"]]
        text = PAGE.replace("LEADERBOARD-LINK", site.url + ENTRY)
        text = text.replace("YOUR-SNAKE", game["Frames"][0]["Snakes"][0]["ID"])
        text = text.replace("0.0.0.0", "127.0.0.1").replace("--minutes 10", "")
        for verb, line in re.findall(r"^(?:    |\$ )snakeleague (\w+)(.*)", text, re.MULTILINE):
            if verb == "arena":
                code = Path(shutil.copy("main.py", "old.py")).read_text()
                for mended, name in re.findall(r"`(([A-Z_]+) = \w+)`", PAGE):
                    code, found = re.subn(f"(?m)^{name} = .*", mended, code)
                    assert found == 1
                Path("main.py").write_text(code)
            arguments = [verb, *shlex.split(f"{line} {SMALLER.get(verb, '')}")]
            told[verb] = serves(arguments) if verb == "serve" else command(*arguments).out
    assert " ".join(told) == "coach pull drill arena gauge tune exploit train pack serve"
    assert all(told.values())
    assert re.search(r"Passed \d+ of 112 positions", told["drill"])
    for made in "ladder/coach.html", "review-2/coach.html", "sparring/coach.html", "snake/Dockerfile":
        assert Path(made).is_file()
