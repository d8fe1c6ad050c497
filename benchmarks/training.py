"""How does training compare with that of another checkout, in speed or in the models it makes?

    python benchmarks/training.py OTHER/src
    python benchmarks/training.py OTHER/src --strength DIR

For speed, each checkout has a default run open in each mode, on one core and on two. The runs take
turns at a few iterations each, so that a machine which changes its pace affects them all alike.
A figure is the median of these rounds, with their least and greatest. It leaves out the iterations
that rate a snapshot, and the last column has them too. The tables of scaling.py follow.

With --strength, both train for three minutes with each seed, and their best models meet.
It needs Linux, to choose the cores, and the packages that the other checkout depends on.
"""

import argparse
import contextlib
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

OURS = Path(__file__).resolve().parents[1] / "src"
MODES = "standard", "duel"
WARM_UP, ROUND, LENGTH = 12, 8, 750
"""In iterations. The length, that of three minutes, sets the schedules and the snapshots."""


def train_on_request(mode):
    """Train for as many iterations as each line of input says, and print what each one took."""
    from snakeleague.system.caches import keep_gradient_steps

    keep_gradient_steps()
    import snakeleague

    left, rows, began, rating = WARM_UP, [], time.perf_counter(), None

    def note(progress):
        nonlocal left, began, rating
        rated, rating = progress.rating.name != rating, progress.rating.name
        rows.append((progress.metrics["decisions"], time.perf_counter() - began, rated))
        if len(rows) == left:
            print(json.dumps(rows), flush=True)
            rows.clear()
            left = int(sys.stdin.readline() or sys.exit())
        began = time.perf_counter()

    with tempfile.TemporaryDirectory() as folder:
        snakeleague.train(folder, mode=mode, iterations=LENGTH, seed=1, progress=note)


def on_cores(source, count):
    """Return the options that make a new process use this source and so many cores."""
    cores = sorted(os.sched_getaffinity(0))[-count:]
    path = os.pathsep.join([str(source), *filter(None, [os.environ.get("PYTHONPATH")])])
    environment = os.environ | {"PYTHONPATH": path}
    return {"env": environment, "preexec_fn": lambda: os.sched_setaffinity(0, cores)}


def rate(rows):
    return sum(decisions for decisions, _, _ in rows) / sum(seconds for _, seconds, _ in rows)


def spread(values, form):
    middle, least, most = (form.format(f(values)) for f in (statistics.median, min, max))
    return f"{middle} ({least} to {most})"


def take_turns(other, rounds):
    """Return each run's iterations in each round, by its mode, its cores and its source."""
    with contextlib.ExitStack() as stack:
        runs = {}
        for mode, cores, source in itertools.product(MODES, (1, 2), (other, OURS)):
            command = [sys.executable, __file__, source, "--on-request", mode]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            run = stack.enter_context(subprocess.Popen(command, **pipes, **on_cores(source, cores)))
            if not run.stdout.readline():
                sys.exit(f"training with {source} failed")
            runs[mode, cores, source] = run
        results = {key: [] for key in runs}
        for number in range(rounds):
            for key, run in [*runs.items()][:: -1 if number % 2 else 1]:
                print(ROUND, file=run.stdin, flush=True)
                results[key].append(json.loads(run.stdout.readline()))
    return results


def compare_speed(other, rounds):
    results = take_turns(other, rounds)
    rates = {
        key: [rate([row for row in rows if not row[2]]) for rows in each]
        for key, each in results.items()
    }

    def ratio(one, another):
        return spread([a / b for a, b in zip(rates[one], rates[another], strict=True)], "{:.2f}")

    print("| Mode | Cores | Theirs, decisions/s | Ours | Ratio | With rating |")
    print("|---|--:|--:|--:|--:|--:|")
    for mode, cores in itertools.product(MODES, (1, 2)):
        theirs, ours = (mode, cores, other), (mode, cores, OURS)
        cells = " | ".join(spread(rates[key], "{:,.0f}") for key in (theirs, ours))
        whole = [rate([*itertools.chain(*results[key])]) for key in (ours, theirs)]
        print(f"| {mode} | {cores} | {cells} | {ratio(ours, theirs)} | {whole[0] / whole[1]:.2f} |")
    print("\n| Mode | Two cores over one, theirs | Ours |\n|---|--:|--:|")
    for mode in MODES:
        cells = " | ".join(ratio((mode, 2, each), (mode, 1, each)) for each in (other, OURS))
        print(f"| {mode} | {cells} |", flush=True)


def compare_strength(other, out, args):
    from commands import arena, record
    from snakeleague.records.run import RunFolder

    print("| Mode | Seed | Theirs, decisions/s | Ours | Ratio | Our score; won / drawn / lost |")
    print("|---|--:|--:|--:|--:|--:|")
    for mode, seed in itertools.product(args.modes, args.seeds):
        runs, rates = {OURS: out / f"ours-{mode}-{seed}", other: out / f"theirs-{mode}-{seed}"}, {}
        for source, run in [*runs.items()][:: -1 if seed % 2 else 1]:
            flags = f"--mode={mode}", f"--seed={seed}", f"--minutes={args.minutes}", f"--out={run}"
            command = [sys.executable, "-m", "snakeleague", "train", *flags]
            subprocess.run(command, check=True, capture_output=True, **on_cores(source, 2))
            metrics = RunFolder(run).table("metrics", sys.maxsize)
            rates[source] = sum(metrics["decisions"]) / sum(metrics["duration"])
        players = arena(*runs.values(), "--mode", mode, "--games", args.games)["players"]
        (ours,) = (row for row in players if runs[OURS].name in row["name"])
        cells = f"{rates[other]:,.0f} | {rates[OURS]:,.0f} | {rates[OURS] / rates[other]:.2f}"
        print(f"| {mode} | {seed} | {cells} | {record(ours)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the other checkout's src")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--no-model", action="store_true", help="leave out scaling.py")
    parser.add_argument("--strength", type=Path, metavar="DIR")
    parser.add_argument("--modes", nargs="+", default=MODES)
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--minutes", type=float, default=3)
    parser.add_argument("--games", type=int, default=4000)
    parser.add_argument("--on-request", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if not (args.other / "snakeleague").is_dir():
        parser.error(f"{args.other} holds no package snakeleague")
    if args.on_request:
        train_on_request(args.on_request)
    elif args.strength:
        compare_strength(args.other.resolve(), args.strength, args)
    else:
        compare_speed(args.other.resolve(), args.rounds)
        if not args.no_model:
            print(flush=True)
            scaling = Path(__file__).with_name("scaling.py")
            subprocess.run([sys.executable, scaling], check=True, **on_cores(OURS, 2))


if __name__ == "__main__":
    main()
