"""Which matchmaking and which algorithm learn duels best, at equal compute? Prints one table.

    python benchmarks/league.py --out runs/comparison

Each run has one core (Linux's taskset) for the same time. Finished runs in --out are reused.
"""

import argparse
import json
import os
import queue
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from scipy.stats import t as student

from commands import arena, snakeleague

# The runs are short, so snapshots come often: about every million decisions.
COMMON = "league.rating_games=32 league.gate_games=2 league.snapshot_every=15"
MIXED = "league.matchmaking=mixed"
RECIPES = {
    "latest only": "league.matchmaking=latest",
    "uniform": "league.matchmaking=uniform",
    "recent": "league.matchmaking=recent",
    "PFSP": "league.matchmaking=pfsp",
    "PFSP with exploiters": "league.matchmaking=pfsp league.exploiter_every=3 "
    "league.exploiter_iterations=10",
    "no pool, only self-play": "league.self_play=1",
    "mixed, PPO": MIXED,
    "mixed, A2C": f"{MIXED} learn.algorithm=a2c league.snapshot_every=120",
    "mixed, REINFORCE": f"{MIXED} learn.algorithm=reinforce league.snapshot_every=50",
}
SEEDS = (1, 2, 3)


def measure(folder, settings, seed, args, pinned):
    """Train one run. Its worst score against an earlier snapshot or a bot, and an exploiter's."""
    flags = [f"--set={setting}" for setting in f"{COMMON} {settings}".split()]
    run = "--mode=duel", f"--minutes={args.minutes}", f"--seed={seed}", f"--out={folder}"
    snakeleague("train", *run, *flags, before=pinned)
    *earlier, final = sorted(folder.glob("checkpoints/snapshot-*"))
    gauntlet = final, *earlier, "heuristic", "random", "--gauntlet", "--games=300"
    _, *rivals = arena(*gauntlet, before=pinned)["players"]
    exploit = "exploit", final, f"--minutes={args.exploit_minutes}", "--json"
    return {
        "worst": 1 - max(rival["score"] for rival in rivals),
        "exploiter": json.loads(snakeleague(*exploit, before=pinned))["after"]["score"],
    }


def measure_once(folder, settings, seed, args, cores):
    result, core = folder / "result.json", cores.get()
    try:
        if not result.exists():
            scores = measure(folder, settings, seed, args, pinned=("taskset", "-c", core))
            result.write_text(json.dumps(scores))
            print(folder.name, "is done", file=sys.stderr)
    finally:
        cores.put(core)
    return json.loads(result.read_text())


def over_seeds(values, style):
    margin = student.ppf(0.975, len(values) - 1) * np.std(values, ddof=1) / np.sqrt(len(values))
    return f"{np.mean(values):{style}} ± {margin:{style}}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--minutes", type=float, default=1.25)
    parser.add_argument("--exploit-minutes", type=float, default=0.33)
    args = parser.parse_args()
    cores = queue.SimpleQueue()
    for core in os.sched_getaffinity(0):
        cores.put(core)

    folders = {
        (recipe, seed): args.out / f"{'-'.join(recipe.replace(',', '').lower().split())}-{seed}"
        for seed in SEEDS
        for recipe in RECIPES
    }
    with ThreadPoolExecutor(cores.qsize()) as pool:
        futures = {
            key: pool.submit(measure_once, folder, RECIPES[key[0]], key[1], args, cores)
            for key, folder in folders.items()
        }
    scores = {key: future.result() for key, future in futures.items()}
    finals = [folder / "model-final.safetensors" for folder in folders.values()]
    players = arena(*finals, "heuristic", "--games=100")["players"]
    elo = {key: player["elo"] for key, player in zip(folders, players, strict=False)}

    print("| Recipe | Elo | Each seed | Worst result | Exploiter's score |\n|---|--:|--:|--:|--:|")
    for recipe in RECIPES:
        keys = [(recipe, seed) for seed in SEEDS]
        cells = (
            over_seeds([elo[key] for key in keys], ".0f"),
            ", ".join(f"{elo[key]:.0f}" for key in keys),
            over_seeds([scores[key]["worst"] for key in keys], ".0%"),
            over_seeds([scores[key]["exploiter"] for key in keys], ".0%"),
        )
        print(f"| {recipe} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
