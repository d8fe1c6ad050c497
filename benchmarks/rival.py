"""One row of results against another engine, with the official CLI as the referee.

    python benchmarks/rival.py --cli PATH/TO/battlesnake --rival URL --mode royale --think-ms 10

Our side is `serve`, with its own defaults for all but the time. The rival takes all other seats,
and sets its own thinking time. Snakes are asked one after another. To play several games at once,
give a copy of the rival for each core, and `--threads 1`.
"""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from finishes import HEADINGS, Finish, cells

from commands import serving

ROYALE, CONSTRICTOR = ["--gametype=royale", "--map=royale"], ["--gametype=constrictor"]
MODES = {
    "standard": (3, []),
    "duel": (1, []),
    "royale": (3, ROYALE),
    "constrictor": (3, CONSTRICTOR),
    "royale-duel": (1, ROYALE),
    "constrictor-duel": (1, CONSTRICTOR),
    "wrapped-duel": (1, ["--gametype=wrapped"]),
}
TIMEOUT = 500
PASSED_ON = "objective", "draw", "threads"


def play(args, ours, rival, seed):
    """Return how we finished, and each side's latencies while we live, in ms."""
    rivals, flags = MODES[args.mode]
    seats = ["-n", "ours", "-u", ours, *["-n", "rival", "-u", rival] * rivals]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "game.jsonl")
        options = "--sequential", f"--timeout={TIMEOUT}", f"--seed={seed}", f"--output={file}"
        command = [args.cli, "play", *options, *flags, *seats]
        log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        _, _, *turns, _ = map(json.loads, file.read_text("utf-8").splitlines())
    assert "WARN" not in log, log
    latencies = {"ours": [], "rival": []}
    fields = [turn["board"]["snakes"] for turn in turns]
    with_us = [field for field in fields if any(snake["name"] == "ours" for snake in field)]
    for snake in (snake for field in with_us for snake in field):
        latencies[snake["name"]].append(int(snake["latency"]))
    ahead = len(fields[len(with_us)]) if with_us != fields else 0
    return Finish(ahead, len(with_us[-1]) - 1 - ahead), latencies


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", required=True)
    parser.add_argument("--rival", nargs="+", required=True, metavar="URL")
    parser.add_argument("--model", default="champion")
    parser.add_argument("--mode", choices=MODES, default="duel")
    parser.add_argument("--think-ms", type=float, default=10)
    for flag in PASSED_ON:
        parser.add_argument(f"--{flag}", help="as for `serve`, whose default it has")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    seeds = iter(random.Random(args.seed).sample(range(1, 2**40), args.games))

    def table(rival):
        flags = [f"--{flag}={value}" for flag in PASSED_ON if (value := getattr(args, flag))]
        with serving(args.model, f"--think-ms={args.think_ms}", *flags) as (ours, _):
            return [play(args, ours, rival, seed) for seed in seeds]

    with ThreadPoolExecutor(len(args.rival)) as pool:
        games = [game for games in pool.map(table, args.rival) for game in games]
    ours, theirs = (
        statistics.fmean(ms for _, latencies in games for ms in latencies[name])
        for name in ("ours", "rival")
    )
    print(f"| Game | Mean answer, ours / its | {HEADINGS} |\n|---|--:|--:|--:|--:|")
    print(f"| {args.mode} | {ours:.1f} / {theirs:.1f} ms | {cells([each for each, _ in games])} |")


if __name__ == "__main__":
    main()
