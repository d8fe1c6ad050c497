"""How long do `train` and `serve` take to start, with an empty compile cache and with a full one?

    python benchmarks/start.py

`train` has started when it has rated its untrained network, and so begins its first iteration.
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from commands import COMMAND, serving


def train(run, env):
    """Seconds until the first save, and until the first line of progress."""
    began, command = time.perf_counter(), [*COMMAND, "train", "--out", run]
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as process:
        while not (run / "state.safetensors").exists() and process.poll() is None:
            time.sleep(0.01)
        started = time.perf_counter() - began
        next(line for line in process.stderr if "decisions/s" in line)
        process.terminate()
        return started, time.perf_counter() - began


def serve(run, env):
    began = time.perf_counter()
    with serving(run, env=env):
        return time.perf_counter() - began


def main():
    print("| Start | `train` begins | and has done an iteration | `serve` listens |")
    print("|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        caches = [os.environ | {"SNAKELEAGUE_CACHE": f"{folder}/cache{n}"} for n in range(2)]
        for start in ("first", "later"):
            run = Path(folder, start)
            seconds = (*train(run, caches[0]), serve(run, caches[1]))
            print(f"| {start} | " + " | ".join(f"{s:.1f} s" for s in seconds) + " |", flush=True)


if __name__ == "__main__":
    main()
