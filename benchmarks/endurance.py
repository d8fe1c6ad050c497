"""Does a long run slow down or grow? Prints each tenth of one.

    python benchmarks/endurance.py --minutes 30

Time is the process's CPU time, and includes rating and saving. Memory is read from Linux's /proc.
"""

import argparse
import resource
import tempfile
import time

import snakeleague
from commands import megabytes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--mode", default="standard")
    parser.add_argument("--out", help="Keep the run in this folder.")
    args = parser.parse_args()
    marks = []

    def watch(progress):
        if progress.fraction * 10 < len(marks):
            return
        marks.append((progress.iteration, time.process_time()))
        if len(marks) > 1:
            (first, began), (last, ended) = marks[-2:]
            print(
                f"{len(marks) - 1:5}  {last:9}  {1000 * (ended - began) / (last - first):16.0f}  "
                f"{megabytes():9.0f}  {progress.game_length:11.0f}",
                flush=True,
            )

    print("tenth  iteration  CPU ms/iteration  memory MB  game length")
    with tempfile.TemporaryDirectory() as folder:
        snakeleague.train(args.out or folder, mode=args.mode, minutes=args.minutes, progress=watch)
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
