"""How long does the classic recipe take, and does it end stronger than it began? Prints one table.

    python benchmarks/tutorial.py --out runs/classic --seeds 1 2

Each run's final model plays its own first snapshot, both greedily. Times are of whole commands.
"""

import argparse
import time
from pathlib import Path

from commands import arena, record, snakeleague


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2])
    args = parser.parse_args()
    args.out.mkdir(parents=True)
    clone = args.out / "clone.safetensors"
    snakeleague("imitate", "heuristic", "--preset=tutorial", "--out", clone)
    print("| Start | Seed | Time | Against its start: score (95%); won / drawn / lost |")
    print("|---|--:|--:|--:|")
    for start, flags in {"untrained": [], "imitation": ["--init", clone]}.items():
        for seed in args.seeds:
            run, began = args.out / f"{start}-{seed}", time.perf_counter()
            snakeleague("train", "--preset=tutorial", "--out", run, "--seed", seed, *flags)
            seconds = time.perf_counter() - began
            ends = run / "model-final.safetensors", run / "checkpoints/snapshot-000000.safetensors"
            final = arena(*ends, "--games=2000")["players"][0]
            print(f"| {start} | {seed} | {seconds:.0f} s | {record(final)} |", flush=True)


if __name__ == "__main__":
    main()
