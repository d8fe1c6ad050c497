"""How long do the commands take to begin, with an empty compile cache and with a full one?

    python benchmarks/start.py [--against OTHER/src] [--rounds 2] [serve play analyse train]

`serve` and `play` have begun when they listen, `analyse` when it has judged a game of a few turns,
and `train` when it has saved its rated, untrained network. Two checkouts take turns.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from commands import COMMAND

ROOT = Path(__file__).parents[1]
STARTS = {
    "serve": (["--port", "0"], "http://"),
    "play": (["--no-browser"], "http://"),
    "analyse": ([ROOT / "tests/data/served-1.jsonl", "--json"], "{"),
    "train": (["--out", "run"], None),
}
"""Each command's arguments, and what it prints once it has begun, if anything."""


def saves(run, folder):
    while not (saved := Path(folder, "run/state.safetensors").exists()) and run.poll() is None:
        time.sleep(0.02)
    return saved


def begin(command, source, cache):
    """The seconds until the command has begun."""
    arguments, sign = STARTS[command]
    path = os.pathsep.join([str(source.resolve()), os.environ.get("PYTHONPATH", "")])
    env = os.environ | {"PYTHONPATH": path, "SNAKELEAGUE_CACHE": cache}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        with subprocess.Popen([*COMMAND, command, *arguments], cwd=folder, env=env, **pipes) as run:
            if not (any(sign in line for line in run.stdout) if sign else saves(run, folder)):
                raise SystemExit(f"{command} of {source} ended before it had begun")
            seconds = time.perf_counter() - began
            run.kill()
    return seconds


def spread(seconds):
    return f"{statistics.median(seconds):.1f} ({min(seconds):.1f} to {max(seconds):.1f})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="*", default=list(STARTS))
    parser.add_argument("--against", type=Path, metavar="SRC")
    parser.add_argument("--rounds", type=int, default=2)
    args = parser.parse_args()
    sources = {"this": ROOT / "src"} | ({"other": args.against} if args.against else {})
    print("| Command | Checkout | First start, s | Later start, s | Ratio of first starts |")
    print("|---|---|--:|--:|--:|")
    for command in args.commands:
        times = defaultdict(list)
        for _ in range(args.rounds):
            for name, source in sources.items():
                with tempfile.TemporaryDirectory() as cache:
                    times[name].append([begin(command, source, cache) for _ in range(2)])
        medians = [statistics.median(first for first, _ in rows) for rows in times.values()]
        for (name, rows), median in zip(times.items(), medians, strict=True):
            cells = " | ".join(map(spread, zip(*rows, strict=True)))
            print(f"| `{command}` | {name} | {cells} | {median / medians[-1]:.2f} |", flush=True)


if __name__ == "__main__":
    main()
