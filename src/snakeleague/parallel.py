"""Running work on all cores, or on a cluster's. Kernels release the GIL, so threads are enough."""

import contextlib
import functools
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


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
