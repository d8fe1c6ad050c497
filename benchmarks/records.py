"""Does each record of `serve --record` end as the official CLI's own file of that game does?

python benchmarks/records.py --cli PATH/TO/battlesnake [--games 30] [--modes duel standard solo]

Two servers on loopback, `random` and `heuristic`, take the seats in turn and record every snake.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from commands import serving
from snakeleague.coach.story import Story
from snakeleague.records.archive import read_games

NAMES = "Alder", "Birch", "Cedar", "Dogwood"
MODES = {
    "duel": (2, "--gametype=standard"),
    "standard": (4, "--gametype=standard"),
    "solo": (1, "--gametype=solo"),
    "royale": (4, "--gametype=royale"),
    "wrapped": (4, "--gametype=wrapped"),
    "constrictor": (4, "--gametype=constrictor"),
    "snail": (4, "--map=snail_mode"),
}


def play(cli, mode, seed, urls, path):
    """The game's id, and its outcome by the CLI's file alone, in the words of `replay`."""
    snakes, option = MODES[mode]
    seats = [
        argument
        for seat, name in enumerate(NAMES[:snakes])
        for argument in (f"--name={name}", f"--url={urls[seat % len(urls)]}")
    ]
    command = [cli, "play", option, f"--seed={seed}", f"--output={path}", *seats]
    subprocess.run(command, check=True, capture_output=True)
    game, *_, last, verdict = map(json.loads, path.read_text().splitlines())
    if snakes == 1:
        return game["id"], f"It lived for {last['turn']} turns."
    result = "Drawn" if verdict["isDraw"] else f"{verdict['winnerName']} won"
    return game["id"], f"{result} on turn {last['turn']}."


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", required=True)
    parser.add_argument("--games", type=int, default=30, help="of each mode")
    parser.add_argument("--modes", nargs="+", choices=MODES, default=["duel", "standard", "solo"])
    parser.add_argument("--out", type=Path, help="keeps the files")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.out or Path(scratch)
        with (
            serving("random", "--record", folder / "served") as (weak, _),
            serving("heuristic", "--record", folder / "served") as (strong, _),
        ):
            outcomes = {
                mode: dict(
                    play(args.cli, mode, n * 10**6, [weak, strong], folder / f"{mode}-{n}.jsonl")
                    for n in range(1, args.games + 1)
                )
                for mode in args.modes
            }
        wrong = 0
        for mode, games in outcomes.items():
            right, expected = 0, len(games) * MODES[mode][0]
            for game, outcome in games.items():
                for path in folder.glob(f"served/game-{game}-*.jsonl"):
                    told = Story.of(next(read_games(path))).outcome
                    right += told == outcome
                    if told != outcome:
                        print(f"{path.name}: {told!r}, and the CLI has {outcome!r}")
            print(f"{mode}: {right} of {expected} records agree, from {len(games)} games")
            wrong += expected - right
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
