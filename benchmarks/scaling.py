"""What would training gain from more cores, or from Ray? A model, from the times of its stages.

    python benchmarks/scaling.py
    python benchmarks/scaling.py --search    # measures instead how search scales on Ray

The stages of a run that starts from the champion are timed one after another on one core, and the
update on two as well. Ray's cost for a task is timed with a worker on loopback. `modelled` says how
they add up. It assumes equal cores that do not wait for memory, and leaves out the rated games.
It needs Linux, to choose the cores.
"""

import argparse
import collections
import contextlib
import math
import multiprocessing
import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # for its Ray cluster

MODES = "standard", "duel"
SHARDS, GAMES = 4, 128
"""The default rollout, as a machine with four cores or more splits it."""
WARM_UP, ITERATIONS = 6, 16
BYTES_A_SECOND = 10e9 / 8
"""Assumed for a cluster's network."""


@contextlib.contextmanager
def league_of(mode, workers, **learning):
    from snakeleague.records.run import RunFolder
    from snakeleague.training.recipes.run import open_league

    settings = {"game": {"mode": mode}, "init": "champion", "iterations": 1000}
    settings["learn"] = {"overlap": False, "max_kl": 0} | learning
    settings["league"] = {"snapshot_every": 1000, "rating_games": 2}
    with tempfile.TemporaryDirectory() as folder:
        yield open_league(RunFolder(Path(folder)), settings, workers, None)


def timed_parts(league, parts):
    """Time each (object, method) by the clock and in its own thread, in the middling iterations."""
    spent, rows = collections.Counter(), []

    def timed(name, function):
        def call(*args):
            began, used = time.perf_counter(), time.thread_time()
            result = function(*args)
            spent[name] += time.perf_counter() - began
            spent[f"{name} thread"] += time.thread_time() - used
            return result

        return call

    originals = [(owner, method, getattr(owner, method)) for owner, method in parts.values()]
    for name, (owner, method, function) in zip(parts, originals, strict=True):
        setattr(owner, method, timed(name, function))
    iterate = timed("all", league.train().__next__)
    for _ in range(WARM_UP + ITERATIONS):
        spent.clear()
        iterate()
        rows.append(dict(spent))
    for owner, method, function in originals:
        setattr(owner, method, function)
    middle = sorted(rows[WARM_UP:], key=lambda row: row["all"])[ITERATIONS // 4 : -ITERATIONS // 4]
    return {name: np.mean([row[name] for row in middle]) for name in spent}


def time_stages(mode):
    from snakeleague.battlesnake import unroll
    from snakeleague.training.learn.rollout import Shard
    from snakeleague.training.recipes.sweep.plan import OneCore

    with league_of(mode, OneCore(), shards=SHARDS) as league:
        actors = league.trainer.actors
        parts = {"kernel": (unroll, "_unroll"), "shards": (actors.workers, "map")}
        parts |= {"play": (actors, "collect"), "update": (league.trainer, "learn")}
        parts |= {"critic": (Shard, "bootstrap")}
        return timed_parts(league, parts)


def time_task(mode):
    """Time the shards on one Ray worker, and count the bytes that travel for them."""
    from nodes import ray_nodes
    from snakeleague.workers.cluster import workers_at

    with (
        ray_nodes(1) as (cluster, _),
        workers_at(cluster.address) as workers,
        league_of(mode, workers, shards=SHARDS) as league,
    ):
        from ray import cloudpickle

        times, send = timed_parts(league, {"task": (workers, "map")}), workers.map

        def weigh(work, items):
            results = send(work, items)
            sizes = (len(cloudpickle.dumps(each)) for each in (work, items, results))
            times["bytes"] = sum(sizes)
            return results

        workers.map = weigh
        next(league.train())
        return times


def on_cores(count, function):
    """Call a function for each mode in a new process, since JAX counts the cores only once."""
    from snakeleague.system.caches import keep_gradient_steps

    keep_gradient_steps()
    cores, context = sorted(os.sched_getaffinity(0))[-count:], multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, os.sched_setaffinity, (0, cores)) as process:
        return dict(zip(MODES, process.map(function, MODES), strict=True))


def stages_of(one, two, ray):
    """Return the seconds of each stage in an iteration of 512 games."""
    unshared = min(max(2 * two["update"] - one["update"], one["update thread"]), one["update"])
    return {
        "compiled play": one["kernel"],
        "the critic's last estimates": one["critic"],
        "Python in the shards": one["shards"] - one["kernel"] - one["critic"],
        "packing the networks": one["play"] - one["shards"],
        "update": one["update"],
        "of it, not shared among cores": unshared,
        "the rest of the loop": one["all"] - one["play"] - one["update"],
        "Ray: a task, there and back": ray["task"] / SHARDS,
        "Ray: of it, on the driver": ray["task thread"] / SHARDS,
        "Ray: its bytes at 10 Gbit/s": ray["bytes"] / SHARDS / BYTES_A_SECOND,
    }


def modelled(stages, cores, games=SHARDS * GAMES, workers=0):
    """Return the decisions a second, as a multiple of one core's, and the stage that limits them.

    Play and update overlap, so an iteration takes the longest of play, the update, and all the
    work spread over the cores. The shards' Python runs in one thread at a time, after their
    compiled play. The update follows Amdahl's law. The rest of the loop overlaps with nothing.
    """
    kernel, critic, python, packing, update, unshared, rest, task, driver, wire = stages.values()
    shards, scale = games // GAMES, games / (SHARDS * GAMES)
    if workers:
        play = math.ceil(shards / workers) * (task - driver) + shards * (driver + wire)
        work = shards * driver + scale * update
    else:
        play = scale * (kernel / cores + critic / min(shards, cores) + python)
        work = scale * (kernel + critic + python + update)
    limits = {
        "play": packing + play,
        "update": scale * (unshared + (update - unshared) / cores),
        "cores": (packing + work) / cores,
    }
    limit, alone = max(limits, key=limits.get), kernel + critic + python + packing + update + rest
    return f"{scale * alone / (limits[limit] + scale * rest):.1f} ({limit})"


def print_model():
    times = on_cores(1, time_stages), on_cores(2, time_stages), on_cores(2, time_task)
    stages = [stages_of(*(each[mode] for each in times)) for mode in MODES]
    print(f"| Stage, ms | {' | '.join(MODES)} |\n|---|--:|--:|")
    for name in stages[0]:
        print(f"| {name} | {' | '.join(f'{1000 * each[name]:.1f}' for each in stages)} |")
    print(f"\n| Model of the speed-up | Games | {' | '.join(MODES)} |\n|---|--:|--:|--:|")
    for cores, games, workers in [
        *((cores, 512, 0) for cores in (2, 4, 8, 16)),
        *((cores, GAMES * workers, workers) for cores, workers in ((2, 4), (8, 16), (16, 32))),
    ]:
        machine = f"{cores} cores" + f" and {workers} Ray workers" * bool(workers)
        cells = " | ".join(modelled(each, cores, games, workers) for each in stages)
        print(f"| {machine} | {games} | {cells} |")


def print_search():
    """Two shards of duels with search, on one Ray worker and on two."""
    from nodes import ray_nodes
    from snakeleague.battlesnake.champions import champion_for
    from snakeleague.battlesnake.engine.settings import Settings
    from snakeleague.battlesnake.game import Battlesnake
    from snakeleague.training.learn.rollout import LEARNER, Lineup
    from snakeleague.training.learn.search_trainer import SearchTrainer
    from snakeleague.training.learn.settings import Elapsed, LearnSettings, SearchSettings
    from snakeleague.workers.cluster import workers_at

    game, rng = Battlesnake(Settings(mode="duel")), np.random.default_rng(0)
    lineup = Lineup({}, lambda _, games: np.full((games, 2), LEARNER, np.int32))
    terms = champion_for(game.rules, 2).network, LearnSettings(shards=2), SearchSettings(games=256)
    print("| Workers | Decisions/s |\n|--:|--:|")
    for count in 1, 2:
        with ray_nodes(count) as (cluster, _), workers_at(cluster.address) as workers:
            trainer, rates = SearchTrainer(game, *terms, workers), []
            for _ in range(ITERATIONS):
                began = time.perf_counter()
                decisions = trainer.iterate(lineup, Elapsed(0, 0.5), rng).metrics["decisions"]
                rates.append(decisions / (time.perf_counter() - began))
        print(f"| {count} | {np.median(rates):,.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--search", action="store_true")
    print_search() if parser.parse_args().search else print_model()


if __name__ == "__main__":
    main()
