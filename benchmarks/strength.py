"""How strong is the bare policy after a short run? Prints one table.

    python benchmarks/strength.py --out runs/strength --modes duel standard --seeds 1 2 3

Each run's best checkpoint, and its untrained first snapshot, take one seat against `heuristic`
in all the others. In solo they play alone, and the figure is the turns that they live.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path


def snakeleague(*args):
    command = [sys.executable, "-m", "snakeleague", *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def result(model, mode, games):
    rivals = [] if mode == "solo" else ["heuristic", "--gauntlet"]
    played = snakeleague("arena", model, *rivals, "--mode", mode, "--games", games, "--json")
    row = json.loads(played)["players"][0]
    if mode == "solo":
        return f"{row['mean_turns']:.0f} turns"
    interval = f"{row['score_low']:.1%} to {row['score_high']:.1%}"
    return f"{row['score']:.1%} ({interval}); {row['wins']} / {row['draws']} / {row['losses']}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--modes", nargs="+", default=["duel", "standard"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--minutes", type=float, default=3)
    parser.add_argument("--games", type=int, default=2000)
    args = parser.parse_args()
    print(
        "| Mode | Seed | Untrained | Trained: score (95%); won / drawn / lost |\n|---|--:|--:|--:|"
    )
    for mode in args.modes:
        for seed in args.seeds:
            run = args.out / f"{mode}-{seed}"
            snakeleague(
                "train", "--out", run, "--mode", mode, "--minutes", args.minutes, "--seed", seed
            )
            before = result(run / "checkpoints/snapshot-000000.safetensors", mode, args.games)
            after = result(run, mode, args.games)
            print(f"| {mode} | {seed} | {before.partition(' (')[0]} | {after} |", flush=True)


if __name__ == "__main__":
    main()
