"""Does the server stay on time, and small, under load? The arena plays the engine, on loopback.

    python benchmarks/load.py

Two of its snakes play in each game, against two of `heuristic`. Memory is read from Linux's /proc.
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from commands import arena, megabytes, serving


def measure(url, pid, jobs, games, turns):
    options = "--mode=standard", f"--jobs={jobs}", f"--games={games}", f"--turn-limit={turns}"
    with ThreadPoolExecutor(1) as pool:
        playing, sizes = pool.submit(arena, url, "heuristic", *options), []
        while not playing.done():
            time.sleep(0.1)
            sizes.append(megabytes(pid))
    row = playing.result()["players"][0]
    peaks = ", ".join(f"{part.max():.0f}" for part in np.array_split(sizes, 4))
    cells = "{moves:,} | {timeouts} | {errors} | {latency_ms[mean]:.0f} | {latency_ms[max]:.0f}"
    print(f"| {jobs} | {cells.format(**row)} | {peaks} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--at-once", type=int, default=32)
    parser.add_argument("--games", type=int, default=128)
    args = parser.parse_args()
    print("| Games at once | Moves | Late | Failed | Mean ms | Most ms | Peak MB in each quarter |")
    print("|--:|--:|--:|--:|--:|--:|--:|")
    with serving() as (url, pid):
        measure(url, pid, 1, 1, 40)
        measure(url, pid, args.at_once, args.games, 90)


if __name__ == "__main__":
    main()
