"""Running snakeleague's commands from a benchmark."""

import json
import resource
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

COMMAND = [sys.executable, "-m", "snakeleague"]


def snakeleague(*args, before=()):
    """What a command printed. `before` is a program that runs it, such as taskset."""
    done = subprocess.run([*map(str, (*before, *COMMAND, *args))], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def arena(*args, before=()):
    return json.loads(snakeleague("arena", *args, "--json", before=before))


def record(player):
    """A row of the arena's result as a score, its interval and its games."""
    return "{score:.1%} ({score_low:.1%} to {score_high:.1%}); {wins} / {draws} / {losses}".format(
        **player
    )


def cpu_seconds():
    """Of all commands that have ended."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def megabytes(pid="self"):
    """The resident memory of a process."""
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


@contextmanager
def serving(*args, env=None):
    """The URL and the process id of a server on loopback."""
    command = [*COMMAND, "serve", "--port", "0", *map(str, args)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as server:
        try:
            yield server.stdout.readline().split()[-1], server.pid
        finally:
            server.terminate()
