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
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.settings import Settings
from snakeleague.play import load_agent, play_matches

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


def train_and_exploit(folder, settings, seed, args, cores):
    """A fresh exploiter's score against the run's final model."""
    result, core = folder / "exploit.json", cores.get()
    pinned = "taskset", "-c", core
    try:
        if not result.exists():
            flags = [f"--set={setting}" for setting in f"{COMMON} {settings}".split()]
            run = "--mode=duel", f"--minutes={args.minutes}", f"--seed={seed}", f"--out={folder}"
            snakeleague("train", *run, *flags, before=pinned)
            model, minutes = folder / "model-final.safetensors", f"--minutes={args.exploit_minutes}"
            result.write_text(snakeleague("exploit", model, minutes, "--json", before=pinned))
            print(folder.name, "is done", file=sys.stderr)
    finally:
        cores.put(core)
    return json.loads(result.read_text())["after"]["score"]


def worst_result(folder, games):
    """The final model's lowest score against an earlier snapshot or a bot."""
    game = Battlesnake(Settings(mode="duel"))
    *earlier, final = map(str, sorted(folder.glob("checkpoints/snapshot-*")))
    rivals = [(load_agent(rival, game), games) for rival in (*earlier, *game.bots)]
    tallies = play_matches(game, load_agent(final, game), rivals, np.random.default_rng(0))
    return min(tally.score for tally in tallies)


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
        exploited = {
            key: pool.submit(train_and_exploit, folder, RECIPES[key[0]], key[1], args, cores)
            for key, folder in folders.items()
        }
    exploited = {key: future.result() for key, future in exploited.items()}
    finals = [folder / "model-final.safetensors" for folder in folders.values()]
    players = arena(*finals, "heuristic", "--games=100")["players"]
    elo = {key: player["elo"] for key, player in zip(folders, players, strict=False)}

    print("| Recipe | Elo | Each seed | Worst result | Exploiter's score |\n|---|--:|--:|--:|--:|")
    for recipe in RECIPES:
        keys = [(recipe, seed) for seed in SEEDS]
        cells = (
            over_seeds([elo[key] for key in keys], ".0f"),
            ", ".join(f"{elo[key]:.0f}" for key in keys),
            over_seeds([worst_result(folders[key], 300) for key in keys], ".0%"),
            over_seeds([exploited[key] for key in keys], ".0%"),
        )
        print(f"| {recipe} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
