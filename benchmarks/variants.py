"""Which settings learn most in the same time? Prints one row for each variant.

    taskset -c 0 python benchmarks/variants.py --out runs/variants --seconds 40 \\
        "" "learn.optimizer=adam" "learn.keep=1 learn.minibatch=4096"

A variant is some settings, and "" is the defaults. Each is trained once for each seed, on one
thread. Finished runs in --out are reused. All final models then play one round robin, and each
plays --against in all other seats, whose results are also given as they come in.
"""

import argparse
import itertools
import re
import sys
from pathlib import Path

import numpy as np
from versus import Record, one_against_many

import snakeleague
from snakeleague.agents import Policy, play_matches, resolve_player
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.settings import Settings
from snakeleague.cli.options import settings_of
from snakeleague.model import load_network
from snakeleague.ratings import Results, fit

UNRATED = "learn.shards=1 league.rating_games=2 league.gate_games=2"
"""The run's own ratings are of no use here, so they get no time."""


def final_model(variant, seed, args):
    name = re.sub(r"[^\w.=-]+", "_", f"{args.mode} {args.seconds:g}s {variant} {seed}")
    final = args.out / name / "model-final.safetensors"
    if not final.exists():
        settings = settings_of(f"{UNRATED} {variant}".split(), {})
        minutes = args.seconds / 60
        snakeleague.train(
            final.parent, mode=args.mode, minutes=minutes, seed=seed, settings=settings
        )
    return Policy(load_network(final))


def round_robin(game, models, games):
    """Each model's Elo, with their mean at 0."""
    results, rng = Results(), np.random.default_rng(0)
    for a, b in itertools.combinations(models, 2):
        (tally,) = play_matches(game, models[a], [(models[b], games)], rng)
        results.add_pair(str(a), str(b), *tally)
    ratings = fit(results)
    mean = np.mean([player.elo for player in ratings.players])
    return {key: ratings[str(key)].elo - mean for key in models}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="+")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--mode", default="duel")
    parser.add_argument("--seconds", type=float, default=40)
    parser.add_argument("--seeds", type=lambda text: text.split(","), default="1,2,3")
    parser.add_argument("--against", default="champion")
    parser.add_argument("--games", type=int, default=2000, help="of each model against that one")
    parser.add_argument("--pair-games", type=int, default=100, help="0 for no round robin")
    args = parser.parse_args()
    game = Battlesnake(Settings(mode=args.mode))
    rival = resolve_player(args.against, game).agent_for(game)

    models, records = {}, {}
    for key in itertools.product(args.variants, map(int, args.seeds)):
        models[key] = final_model(*key, args)
        records[key] = one_against_many(game, models[key], rival, args.games)
        print(*key, records[key], sep=" | ", file=sys.stderr, flush=True)
    elo = round_robin(game, models, args.pair_games) if args.pair_games else {}

    print(f"| Variant | Elo of each seed | {Record.HEADINGS} |\n|---|--:|--:|--:|--:|")
    for variant in args.variants:
        keys = [key for key in models if key[0] == variant]
        ratings = ", ".join(f"{elo[key]:+.0f}" for key in keys if key in elo)
        print(f"| {variant or 'the defaults'} | {ratings} | {Record.sum(map(records.get, keys))} |")


if __name__ == "__main__":
    main()
