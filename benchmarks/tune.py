"""Does `tune` find a gain where there is one, and none where there is none?

    python benchmarks/tune.py gain --minutes 4
    python benchmarks/tune.py idle --generations 2 --seeds 1 2 3 4 5

A gain is measured again in the arena, as a test that stops early flatters its size.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

from commands import arena, cpu_seconds, snakeleague

SNAKE = Path(__file__).with_name("weighted_snake.py")
RANGES = {
    "gain": ["FOOD=0:10", "SPACE=0:10", "DANGER=0:40", "CENTRE=-3:3"],
    "idle": [f"UNUSED_{letter}=0:10" for letter in "ABCD"],
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=RANGES)
    parser.add_argument("--minutes", type=float, default=4)
    parser.add_argument("--generations", type=int)
    parser.add_argument("--seeds", nargs="+", type=int, default=[1])
    parser.add_argument("--games", type=int, default=500, help="to measure a gain again")
    parser.add_argument("--out", type=Path, help="keeps the folders")
    args = parser.parse_args()
    length = (
        f"--generations={args.generations}" if args.generations else f"--minutes={args.minutes}"
    )
    for seed in args.seeds:
        began, used = time.monotonic(), cpu_seconds()
        with tempfile.TemporaryDirectory() as scratch:
            out = (args.out or Path(scratch)) / f"{args.part}-{seed}"
            flags = [length, "--seed", seed, "--out", out, "--json"]
            found = json.loads(
                snakeleague("tune", SNAKE, *(f"--param={r}" for r in RANGES[args.part]), *flags)
            )
        values = ",".join("{name}={tuned}".format(**each) for each in found["parameters"])
        print(
            f"seed {seed}: {'a' if found['gain'] else 'no'} gain in {found['test']['games']} test "
            f"games, after {found['generations']} generations, {time.monotonic() - began:.0f} s "
            f"and {cpu_seconds() - used:.0f} CPU s; {values}",
            flush=True,
        )
        if found["gain"]:
            match = arena(f"{SNAKE},{values}", SNAKE, "--games", args.games)["match"]
            print("  {elo:+.0f} Elo ({low:+.0f} to {high:+.0f})".format(**match), flush=True)


if __name__ == "__main__":
    main()
