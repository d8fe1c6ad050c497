"""Is a packed folder quick to start, small, and on time on a quarter of a core?

    sudo python benchmarks/pack.py /var/tmp/packed --python /usr/bin/python3

It needs no container runtime. A fresh virtual environment stands for the base image, and the
Dockerfile's steps run in it. The server runs as the Dockerfile's user, in a mount namespace where
the disk is read-only, and in a control group with a quota. A built folder is used again.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from commands import arena, snakeleague

PERIOD = 100_000
"""Of the quota, in microseconds. It is Docker's."""
CONFINED = """set -e
echo $$ > "$0"
for place in / . /tmp; do mount -o remount,bind,ro "$(findmnt -fno TARGET -T $place)"; done
exec "$@"
"""


def build(folder, python, cpu):
    """The environment, the user and the command that the Dockerfile ends with."""
    app, fresh = folder / "app", not folder.exists()
    if fresh:
        snakeleague("pack", "--out", app, "--cpu", cpu)
        subprocess.run([python, "-m", "venv", folder / "venv"], check=True)
    env, last = {"PATH": f"{folder}/venv/bin:{os.defpath}:/usr/sbin"}, {}
    pip = {key: value for key, value in os.environ.items() if key.startswith("PIP_")}
    for word, rest in re.findall(r"^([A-Z]+) (.*)", (app / "Dockerfile").read_text(), re.M):
        last[word] = rest = rest.replace("/app", str(app))
        if word == "ENV":
            env |= dict(pair.split("=", 1) for pair in shlex.split(rest))
        elif word == "RUN" and fresh:
            subprocess.run(rest, shell=True, check=True, cwd=app, env=env | pip)
    return env | {"HOST": "127.0.0.1", "PORT": "0"}, last["USER"], json.loads(last["CMD"])


@contextmanager
def quota(share):
    """A control group's file of processes. Its weight lets it have its share on a busy machine."""
    top, micros = Path("/sys/fs/cgroup"), int(share * PERIOD)
    if (top / "cpu").is_dir():
        top, limits = top / "cpu", {"cpu.cfs_quota_us": micros, "cpu.shares": 10_000}
    else:
        limits = {"cpu.max": f"{micros} {PERIOD}", "cpu.weight": 1000}
    (group := top / f"snakeleague-{os.getpid()}").mkdir()
    try:
        for name, value in limits.items():
            (group / name).write_text(str(value))
        yield group / "cgroup.procs"
    finally:
        group.rmdir()


@contextmanager
def running(app, env, user, command, share):
    """The URL, the process id, and the seconds until `GET /` was answered."""
    uid, gid = user.split(":")
    command = ["setpriv", f"--reuid={uid}", f"--regid={gid}", "--clear-groups", *command]
    with quota(share) as members:
        command = ["unshare", "--mount", "sh", "-c", CONFINED, members, *command]
        began = time.perf_counter()
        with subprocess.Popen(command, cwd=app, env=env, stdout=subprocess.PIPE) as server:
            try:
                url = f"http://127.0.0.1:{int(server.stdout.readline().split()[-1])}"
                urllib.request.urlopen(url).close()
                yield url, server.pid, time.perf_counter() - began
            finally:
                server.terminate()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="Other users must be able to read it.")
    parser.add_argument("--python", default="/usr/bin/python3", help="Likewise.")
    parser.add_argument("--cpu", default="x86-64-v3")
    parser.add_argument("--share", type=float, default=0.25, help="Of a core.")
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--at-once", type=int, default=1)
    parser.add_argument("--turn-limit", type=int, default=2000)
    parser.add_argument("--size", type=int, default=11)
    args = parser.parse_args()
    folder = args.folder.resolve()
    container = build(folder, args.python, args.cpu)
    size = int(subprocess.check_output(["du", "-sB1", folder]).split()[0]) / 1e6
    with running(folder / "app", *container, args.share) as (url, pid, seconds):
        print(f"Installed: {size:.0f} MB. Answers after {seconds:.1f} s.", flush=True)
        options = f"--games={args.games}", f"--jobs={args.at_once}", "--mode=standard"
        options += f"--turn-limit={args.turn_limit}", f"--size={args.size}"
        row = arena(url, "champion", "--gauntlet", *options)
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    row = next(player for player in row["players"] if player["name"] == url)
    told = "{games} games, {moves:,} moves: {timeouts} late, {errors} failed"
    told += "; mean {latency_ms[mean]:.0f} ms, most {latency_ms[max]:.0f} ms."
    print(told.format(**row), f"Peak memory: {int(peak[1]) * 1024 / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
