"""Does the league learn other people's games? Each trains by the defaults, and meets `random`.

python benchmarks/games.py --out runs/games
python benchmarks/games.py --out runs/ratings --ratings 0 1 2

With --ratings it asks instead, for each seed, whether the rating that `train` prints for connect
four agrees with a 1,000-game arena.

Run it from the root of a clone, with pettingzoo and pygame-ce installed.
"""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path

from scipy.stats import binomtest

from commands import arena, record, snakeleague
from snakeleague import train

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


def check_rating(out, seed):
    """Whether the intervals that `train` prints for the best and the last snapshot hold."""
    game, run = GAMES["connect four"][0], out / f"seed-{seed}"
    trained = train(run, game=game, iterations=25, seed=seed)
    names = sorted({trained.best_name, "snapshot-000025"})
    agreed = [agrees(game, run, trained.ratings[name], seed) for name in names]
    return all(agreed)


def agrees(game, run, rating, seed):
    player = run / "checkpoints" / f"{rating.name}.safetensors"
    result = arena(player, "random", "--game", game, "--games", 1000, "--seed", seed)
    match, within = result["match"], rating.low <= result["match"]["elo"] <= rating.high
    print(
        f"seed {seed}, {rating.name}: train {rating.elo:+.0f} ({rating.low:.0f} to "
        f"{rating.high:.0f}), arena {match['elo']:+.0f} ({match['low']:.0f} to "
        f"{match['high']:.0f}) from {record(result['players'][0])}: "
        + ("within" if within else "OUTSIDE"),
        flush=True,
    )
    return within


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=GAMES, default=GAMES)
    parser.add_argument("--ratings", nargs="+", type=int, metavar="SEED")
    args = parser.parse_args()
    if args.ratings:
        agreed = [check_rating(args.out, seed) for seed in args.ratings]
        sys.exit(0 if all(agreed) else 1)
    for name in args.only:
        (game, minutes), run = GAMES[name], args.out / name
        snakeleague("train", "--game", game, "--minutes", minutes, "--out", run)
        final, match = run / "model-final.safetensors", ("--game", game, "--games", 2000)
        rival = run / "checkpoints/snapshot-000000.safetensors" if name == "territory" else "random"
        result = arena(final, rival, *match, "--out", run / "match")
        print(f"{name}, {minutes} min, against {Path(rival).stem}: {record(result['players'][0])}")
        if name == "connect four":
            searched = arena(f"{final},simulations=200", final, "--game", game, "--games", 200)
            print(f"  200 simulations against none: {record(searched['players'][0])}")
        for seat in range(2) if result["game"]["seats"] == 2 else ():
            print(f"  from seat {seat + 1}: {by_seat(run / 'match', seat)}", flush=True)


if __name__ == "__main__":
    main()
