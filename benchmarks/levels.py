"""The levels' Elo, as their table in battlesnake/levels states it. Prints one table.

    python benchmarks/levels.py --mode duel

Each set of neighbouring levels plays, and one fit rates all games. `level-5` is `heuristic`.
"""

import argparse
import json
import tempfile
from pathlib import Path

from commands import arena, snakeleague
from snakeleague.battlesnake.levels import LEVELS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mode", choices=["duel", "standard"], default="duel")
    parser.add_argument("--games", type=int, default=4000, help="for each set")
    parser.add_argument("--searching-games", type=int, default=800, help="for one that searches")
    parser.add_argument("--out", type=Path, help="keeps the games, and resumes")
    args = parser.parse_args()
    names, seats = list(LEVELS), 2 if args.mode == "duel" else 4
    with tempfile.TemporaryDirectory() as scratch:
        folders = []
        for first in range(len(names) - seats + 1):
            some = names[first : first + seats]
            games = args.searching_games if LEVELS[some[-1]].simulations else args.games
            folders.append((args.out or Path(scratch)) / f"{args.mode}-{first + 1}")
            arena(
                *some, "--mode", args.mode, "--games", games, "--seed", first, "--out", folders[-1]
            )
        rated = json.loads(snakeleague("rate", *folders, "--anchor", "level-5", "--json"))
    print("| Level | Stated | Measured (95%) | Games |\n|---|--:|--:|--:|")
    for row in reversed(rated["players"]):
        stated, margin = getattr(LEVELS[row["name"]], args.mode), row["high"] - row["elo"]
        print(f"| {row['name']} | {stated} | {row['elo']:.0f} ± {margin:.0f} | {row['games']} |")


if __name__ == "__main__":
    main()
