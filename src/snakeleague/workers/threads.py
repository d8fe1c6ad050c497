"""Running work on all cores. Kernels release the GIL, so threads are enough."""

import contextlib
import functools
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_ROOT = Path("/")


@functools.cache
def _quotas(root: Path) -> list[tuple[int, int]]:
    """Read the CPU quota and period of our control groups and those above them."""
    quotas = []
    with contextlib.suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers:  # version 2
                mount, files = root / "sys/fs/cgroup", ["cpu.max"]
            elif "cpu" in controllers.split(","):
                mount, files = root / "sys/fs/cgroup/cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
            else:
                continue
            # A container may see its own group at the top, whatever the name says.
            for group in (own := Path(name.lstrip("/"))), *own.parents:
                with contextlib.suppress(OSError):
                    quota, period = " ".join((mount / group / f).read_text() for f in files).split()
                    if quota.isdigit():  # "max" and -1 mean no limit
                        quotas.append((int(quota), int(period)))
    return quotas


def cores() -> int:
    """Count the cores that we may keep busy. Past a container's quota, all threads stall."""
    seen = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([seen or 1, *(max(quota // period, 1) for quota, period in _quotas(_ROOT))])


def stall_ms() -> float:
    """Say for how long at a time a quota of less than one core stops this process."""
    return max([0, *(period - quota for quota, period in _quotas(_ROOT))]) / 1000


def at_once(calls: Sequence[Callable[[], Any]]) -> list[Any]:
    """Call the first function in this thread, and meanwhile each other one in a new thread."""
    with ThreadPoolExecutor(len(calls), thread_name_prefix="snakeleague") as threads:
        others = [threads.submit(call) for call in calls[1:]]
        return [calls[0](), *(each.result() for each in others)]


class Workers:
    """This machine's threads. A `Cluster` can take their place."""

    remote = False
    """Whether they are sent copies, so that work must return all that it changes."""

    @property
    def cores(self) -> int:
        return cores()

    @functools.cached_property
    def _pool(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(cores(), thread_name_prefix="snakeleague")

    def map(self, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """Apply `work` to each item, and return the results in the items' order."""
        return [work(items[0])] if len(items) == 1 else list(self._pool.map(work, items))

    def both(self, one: Callable[[], Item], other: Callable[[], Result]) -> tuple[Item, Result]:
        """Call two functions on this machine, and at once unless they would share one core.

        Only the first may use `map`. Both have ended when this returns or raises.
        """
        if self.cores == 1 and not self.remote:
            return one(), other()
        first, second = at_once([one, other])
        return first, second


THREADS = Workers()
