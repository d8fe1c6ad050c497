"""Running work on all cores, or on a cluster's. Kernels release the GIL, so threads are enough."""

import contextlib
import functools
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Protocol, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_ROOT = Path("/")


@functools.cache
def _quotas(root: Path) -> list[int]:
    """The whole cores' worth of time that our control groups, and those above them, allow."""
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
                        quotas.append(max(int(quota) // int(period), 1))
    return quotas


def cores() -> int:
    """How many cores this process may keep busy. Past a container's quota, all threads stall."""
    seen = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([seen or 1, *_quotas(_ROOT)])


@functools.cache
def _threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(cores(), thread_name_prefix="snakeleague")


def on_all_cores(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`work` applied to each item, in the items' order."""
    if len(items) == 1:
        return [work(items[0])]
    return list(_threads().map(work, items))


class Workers(Protocol):
    """Other processes, which are sent copies of the work and of its items."""

    @property
    def cores(self) -> int: ...

    def map(self, work: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]: ...


SomeWorkers = TypeVar("SomeWorkers", bound=Workers)
_in_use: list[Workers] = []


@contextlib.contextmanager
def using(workers: SomeWorkers) -> Iterator[SomeWorkers]:
    _in_use.append(workers)
    try:
        yield workers
    finally:
        _in_use.remove(workers)


def hands() -> int:
    """How many items `spread` works on at once."""
    return _in_use[-1].cores if _in_use else cores()


def spread(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """As `on_all_cores`, but on the workers in use. So `work` must return all that it changes."""
    return _in_use[-1].map(work, items) if _in_use else on_all_cores(work, items)


def is_remote() -> bool:
    return bool(_in_use)
