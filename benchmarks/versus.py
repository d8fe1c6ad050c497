"""One player in one seat, against another in all the others. Prints one row for each.

    python benchmarks/versus.py champion --against OTHER.safetensors --mode standard

The games are the checkpoint's own unless --mode is given. `champion` needs --mode.
Constrictor has few starts and no food, so its games would repeat: they get random openings.
"""

import argparse

import numpy as np
from finishes import HEADINGS, Finish, cells

from snakeleague.battlesnake.engine.settings import Settings
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.players import home_game
from snakeleague.players import play_out, resolve_player
from snakeleague.players.openings import opened, opening_steps
from snakeleague.players.playout import noise_from

AT_ONCE = 100
"""A player that searches keeps a tree for each game."""


def _finishes(game, agents, games, rng):
    seeds = rng.integers(2**64, size=games, dtype=np.uint64)
    batch, _ = opened(game, seeds, opening_steps(game))
    seating = np.add.outer(range(games), range(game.seats), dtype=np.int32) % game.seats
    mine, status = seating == 0, batch.status
    for _ in play_out(batch, agents, seating, noise_from(rng, seating)):
        status.over[~status.live[mine]] = True  # The rest of the game changes nothing for it.
        status.acting[status.over] = False
    lived = batch.positions.lifetimes
    own = lived[mine, None]
    ahead, level = (lived > own).sum(1), (lived == own).sum(1) - 1
    return [*map(Finish, ahead.tolist(), level.tolist())]


def one_against_many(game, player, rival, games, seed=0):
    """Each seat has an agent of its own, so that no two share a search."""
    seats, rng = enumerate([player] + [rival] * (game.seats - 1)), np.random.default_rng(seed)
    agents = {seat: resolve_player(each, game).agent_for(game) for seat, each in seats}
    counts = (min(AT_ONCE, games - done) for done in range(0, games, AT_ONCE))
    return [finish for count in counts for finish in _finishes(game, agents, count, rng)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", nargs="+")
    parser.add_argument("--against", required=True)
    parser.add_argument("--mode")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    print(f"| Player | {HEADINGS} |\n|---|--:|--:|--:|")
    for player in args.players:
        game = Battlesnake(
            Settings(mode=args.mode)
            if args.mode
            else home_game(resolve_player(player, Battlesnake()))
        )
        finishes = one_against_many(game, player, args.against, args.games, args.seed)
        print(f"| {player} | {cells(finishes)} |", flush=True)


if __name__ == "__main__":
    main()
