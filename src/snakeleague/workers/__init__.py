"""Where games are played: on this machine's threads, or on a Ray `cluster`."""

from snakeleague.workers.threads import THREADS, Workers

__all__ = ["THREADS", "Workers"]
