"""How strong is the bare policy after a short run? Prints one table.

    python benchmarks/strength.py --out runs/strength --modes duel standard --seeds 1 2 3

Each run's best checkpoint, and its untrained first snapshot, take one seat against `heuristic`
in all the others. In solo they play alone, and the figure is the turns that they live.
"""

import argparse
from pathlib import Path

from commands import arena, record, snakeleague


def result(model, mode, games):
    rivals = [] if mode == "solo" else ["heuristic", "--gauntlet"]
    row = arena(model, *rivals, "--mode", mode, "--games", games)["players"][0]
    return f"{row['mean_turns']:.0f} turns" if mode == "solo" else record(row)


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
