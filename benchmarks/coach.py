"""How long does `coach` take, and what does mending each planted flaw gain?

    python benchmarks/coach.py planted --out runs/review
    python benchmarks/coach.py ship --out runs/shipped

`planted` coaches examples/starter.py, then drills and gauges it with each flaw mended alone.
`ship` makes the shipped set.
"""

import argparse
import itertools
import json
import time
from pathlib import Path

from commands import cpu_seconds, snakeleague
from snakeleague import Player
from snakeleague.coach.drill import SHIPPED, drill
from snakeleague.coach.judgement import Judgement
from snakeleague.coach.lesson import SIMULATIONS
from snakeleague.records.positions import read_problems, write_problem

STARTER = str(Path(__file__).parents[1] / "examples/starter.py")
MENDS = "", ",CHECKS_DEAD_ENDS=1", ",FEARS_LONGER_HEADS=1", ",HUNGRY_AT=100"
PUPILS = [
    ("level-3", "level-5", "standard", 50),
    ("level-6", "level-8", "standard", 25),
    ("level-4", "level-7", "duel", 40),
    (f"{STARTER},GROWN=3,CHECKS_DEAD_ENDS=1,FEARS_LONGER_HEADS=1", "level-2", "standard", 40),
]
"""A player, its rivals, the mode and the games. The last one starves."""
MOST_PER_GRADE = 40


def passed(player, folder):
    found = drill(Player(player), folder, lambda _: None).document()
    return "{passed} of {positions}".format(**found)


def planted(args):
    began = time.perf_counter()
    print(snakeleague("coach", f"starter={STARTER}", "--out", args.out))
    print(f"{time.perf_counter() - began:.0f} s, and {cpu_seconds():.0f} s of CPU time.\n")
    print("| Mended | Its own tests | Shipped tests | Elo in standard (95%) | Games |")
    print("|---|--:|--:|--:|--:|")
    for mend in MENDS:
        flags = "--mode=standard", "--margin", args.margin, "--json"
        gauged = json.loads(snakeleague("gauge", STARTER + mend, *flags))
        drills = (passed(STARTER + mend, folder) for folder in (args.out / "positions", None))
        elo = "{elo:.0f} ({low:.0f} to {high:.0f}) | {games}".format(**gauged)
        print("|", " | ".join([mend[1:] or "nothing", *drills, elo]), "|", flush=True)


def judged(problem, times):
    return Judgement(problem.request, times * SIMULATIONS)


def ship(args):
    """Kinds take turns. A position is kept if ten times the search gives the very same answer."""
    problems = []
    for number, (player, rival, mode, games) in enumerate(PUPILS):
        flags = "--against", rival, "--mode", mode, "--games", games, "--seed", 1, "--resume"
        snakeleague("coach", f"pupil={player}", *flags, "--out", args.out / str(number))
        problems += read_problems(args.out / str(number) / "positions")
    problems.sort(key=lambda each: each.path.name)
    (folder := args.out / SHIPPED.name).mkdir()
    for grade in "easy", "medium", "hard":
        graded = (each for each in problems if each.answer.grade == grade)
        kinds = [[*group] for _, group in itertools.groupby(graded, lambda each: each.answer.kind)]
        mixed = filter(None, itertools.chain(*itertools.zip_longest(*kinds)))
        sure = (each for each in mixed if judged(each, 10).acceptable == each.answer.acceptable)
        for path, _, answer in itertools.islice(sure, MOST_PER_GRADE):
            write_problem(folder / f"{grade}-{path.name}", json.loads(path.read_bytes()), answer)
    print(f"Wrote {len(read_problems(folder))} positions in {folder}, to replace {SHIPPED}.")
    for player in "random", "heuristic", "champion", "champion,simulations=1000":
        print(f"{player} passes {passed(player, folder)}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["planted", "ship"])
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--margin", type=int, default=35, help="of each gauge, in Elo")
    args = parser.parse_args()
    globals()[args.measure](args)


if __name__ == "__main__":
    main()
