"""Does the league learn other people's games? Each trains by the defaults, and meets `random`.

python benchmarks/games.py --out runs/games

Run it from the root of a clone, with pettingzoo and pygame-ce installed.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from scipy.stats import binomtest

from commands import arena, record, snakeleague

GAMES = {
    "tic-tac-toe": ("pettingzoo.classic.tictactoe.tictactoe:env", 5),
    "connect four": ("pettingzoo.classic.connect_four.connect_four:env", 2),
    "territory": ("examples.territory:Territory", 1),
}


def by_seat(folder, seat):
    """The first player's results from one of two seats."""
    games = [
        json.loads(line)["seats"] for line in (folder / "games.jsonl").read_text().splitlines()
    ]
    leads = Counter(s[1 - seat]["place"] - s[seat]["place"] for s in games if not s[seat]["player"])
    low, high = binomtest(leads[-1], leads.total()).proportion_ci(method="wilson")
    lost = f"{leads[-1] / leads.total():.1%} ({low:.1%} to {high:.1%})"
    return f"{leads[1]} / {leads[0]} / {leads[-1]}, lost {lost}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=GAMES, default=GAMES)
    args = parser.parse_args()
    for name in args.only:
        (game, minutes), run = GAMES[name], args.out / name
        snakeleague("train", "--game", game, "--minutes", minutes, "--out", run)
        final, match = run / "model-final.safetensors", ("--game", game, "--games", 2000)
        rival = run / "checkpoints/snapshot-000000.safetensors" if name == "territory" else "random"
        result = arena(final, rival, *match, "--out", run / "match")
        print(f"{name}, {minutes} min, against {Path(rival).stem}: {record(result['players'][0])}")
        for seat in range(2) if result["game"]["seats"] == 2 else ():
            print(f"  from seat {seat + 1}: {by_seat(run / 'match', seat)}", flush=True)


if __name__ == "__main__":
    main()
