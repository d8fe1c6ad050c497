"""Playing a plan's games in parallel, and handing them over in the order of their numbers.

That order makes a result, the point where an SPRT stops and a resumed run independent of timing.
"""

import functools
import heapq
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from operator import attrgetter
from typing import TypeVar

from snakeleague.arena.batched import Stop, play_batch, warm_up
from snakeleague.arena.live import live_games
from snakeleague.arena.plan import Plan
from snakeleague.arena.players import Entrant, agents_of
from snakeleague.arena.records import Record
from snakeleague.battlesnake.settings import check_range
from snakeleague.parallel import hands, spread

MAX_JOBS = 64
_FIRST_BATCH, _OTHER_BATCH, _LARGEST_BATCH = 64, 256, 2048
_SEARCHING_BATCH = 4
"""Searches gain nothing from a large batch, and each of its games holds a tree."""
_QUEUED_PER_JOB = 16
"""Live games may finish this far ahead of one that a slow snake holds up."""

Item = TypeVar("Item")
Result = TypeVar("Result")


def _in_order(
    start: Callable[[Item], Future[Result]], items: Iterable[Item], ahead: int
) -> Iterator[Result]:
    """The items' results, with at most `ahead` more under way than have been taken."""
    started: deque[Future[Result]] = deque()
    for item in items:
        started.append(start(item))
        if len(started) > ahead:
            yield started.popleft().result()
    while started:
        yield started.popleft().result()


def _batches(numbers: Iterator[int], largest: int) -> Iterator[list[int]]:
    """Small at first, for early results; then large, for speed."""
    size = min(_FIRST_BATCH, largest)
    while batch := list(islice(numbers, size)):
        yield batch
        size = min(2 * size, largest)


@contextmanager
def playing(
    plan: Plan, entrants: Sequence[Entrant], jobs: int | None = None, sequential: bool = False
) -> Iterator[Callable[[range], Iterator[Record]]]:
    """Get the players ready, and give a function that plays the games with some numbers.

    Without `jobs`, batches use every core, and live games are played one at a time: a server
    that thinks for most of its time would be late in two games at once.
    """
    if jobs is not None:
        check_range("the number of jobs", jobs, 1, MAX_JOBS)
    crews = [player.effort.threads for player in plan.players if player.effort]
    largest = _SEARCHING_BATCH if crews else _OTHER_BATCH if plan.other else _LARGEST_BATCH
    threads = jobs or max(hands() // max(crews, default=1), 1)
    game, stop = plan.playable(), Stop()
    agents = agents_of(entrants, game)
    batched = [set(lineup) <= agents.keys() for lineup in plan.seatings[:, 0].tolist()]
    opening = plan.other.opening if plan.other else None
    work = functools.partial(play_batch, game, agents, opening, stop)

    def start_batch(numbers: list[int]) -> Future[list[Record]]:
        fixtures = plan.fixtures(numbers)
        return pool.submit(lambda: spread(work, [fixtures])[0])

    def play(numbers: range) -> Iterator[Record]:
        def those(in_batch: bool) -> Iterator[int]:
            return (n for n in numbers if batched[(n - 1) % len(batched)] == in_batch)

        streams: list[Iterator[Record]] = []
        if any(batched):
            batches = _in_order(start_batch, _batches(those(True), largest), threads)
            streams.append(chain.from_iterable(batches))
        if not all(batched):
            streams.append(_in_order(start_live, those(False), _QUEUED_PER_JOB * (jobs or 1)))
        return iter(heapq.merge(*streams, key=attrgetter("number")))

    with ExitStack() as stack:
        pool = stack.enter_context(ThreadPoolExecutor(threads))
        stack.callback(stop.set)
        if not all(batched):
            start_live = stack.enter_context(
                live_games(plan, entrants, agents, jobs or 1, sequential)
            )
        if crews or not all(batched):
            warm_up(game, agents)
        yield play
