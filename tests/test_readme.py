"""The README's commands, run in its order. Only their budgets and ports are changed."""

import contextlib
import re
import shlex
import subprocess
import sys
import urllib.request
from pathlib import Path

ROOT = Path(__file__).parents[1]
SMALLER = {
    "train": [
        "--iterations=1",
        "--set=learn.games=8",
        "--set=league.gate_games=8",
        "--set=league.rating_games=8",
    ],
    "arena": ["--games=4"],
    "coach": ["--games=1", "--simulations=10"],
    "analyse": ["--simulations=10"],
}


def commands():
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)
    recipe = re.search(r"snakeleague (train .*) \$\(ARGS\)", (ROOT / "Makefile").read_text())[1]
    for line in "".join(blocks).splitlines():
        program, *arguments = shlex.split(line, comments=True)
        if program.endswith("snakeleague"):
            yield arguments
        elif arguments == ["train"]:
            yield recipe.replace("$(OUT)", "runs/standard").split()
        else:
            assert (program, arguments) == ("make", ["test"])


def test_the_readmes_commands_run(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("main.py").write_text("def move(state):\n    return {'move': 'up'}\n")
    Path("games.csv").write_text("white,black,result\nAda,Bo,1-0\nBo,Cy,1/2-1/2\nCy,Ada,0-1\n")
    address, verbs = "", set()
    with contextlib.ExitStack() as stack:
        for arguments in commands():
            verbs.add(verb := arguments[0])
            if verb in ("serve", "play") or arguments == ["lab", "page"]:
                quick = ["--port=0", *["--simulations=4"] * (verb == "serve")]
                line = [sys.executable, "-m", "snakeleague", *arguments, *quick]
                server = stack.enter_context(
                    subprocess.Popen(line, stdout=subprocess.PIPE, text=True)
                )
                stack.callback(server.terminate)
                url = server.stdout.readline().split()[-1]
                urllib.request.urlopen(url).close()
                address = address or url
            else:
                arguments = [each.replace("http://127.0.0.1:8000", address) for each in arguments]
                assert command(*arguments, *SMALLER.get(verb, ())).out
    assert verbs >= {"train", "serve", "arena", "analyse"}
