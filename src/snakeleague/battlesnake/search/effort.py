"""How long a search goes on, and how several searches share the threads."""

import contextlib
import functools
import math
import queue
import threading
import time
from concurrent.futures import Future, InvalidStateError
from dataclasses import dataclass, replace
from typing import get_args

from snakeleague.battlesnake.search.objective import Goal, Objective
from snakeleague.battlesnake.search.tree import Tree
from snakeleague.battlesnake.settings import check_range
from snakeleague.errors import SnakeleagueError

MAX_SIMULATIONS, MAX_THINK_MS, MAX_THREADS = 1_000_000, 60_000, 256
_NO_TIME = 1e-6
"""A search with this limit gives the bare policy."""
_MOST_PER_MS = 1000
"""More simulations than one thread will manage."""
_SLICE, _SLICES_PER_SECOND = (8, 256), 20_000
"""A slice has from 8 to 256 simulations, fewer as the deadline nears."""


@dataclass(frozen=True)
class Effort:
    """How to search for a move: until the first limit that is reached. 0 sets no limit."""

    think_ms: float = 0
    simulations: int = 0
    threads: int = 1
    """A number of simulations always runs on one thread, so that the search repeats."""
    objective: Objective = "trained"
    draw: float | None = None
    """As in `Goal`."""

    def __post_init__(self) -> None:
        check_range("the number of simulations", self.simulations, 0, MAX_SIMULATIONS)
        check_range("the number of threads", self.threads, 1, MAX_THREADS)
        if not 0 <= self.think_ms <= MAX_THINK_MS:
            raise SnakeleagueError(
                f"think-ms must be from 0 to {MAX_THINK_MS}, not {self.think_ms}"
            )
        if self.objective not in (known := get_args(Objective)):
            raise SnakeleagueError(
                f"the objective {self.objective!r} is none of {', '.join(known)}"
            )
        if self.draw is not None and not -1 <= self.draw <= 1:
            raise SnakeleagueError(f"a draw must be worth from -1 to 1, not {self.draw}")

    @property
    def goal(self) -> Goal:
        return Goal(self.objective, self.draw)

    def __bool__(self) -> bool:
        """With neither limit, there is no search."""
        return bool(self.think_ms or self.simulations)

    def __str__(self) -> str:
        limits = f"think-ms={self.think_ms:g},simulations={self.simulations},threads={self.threads}"
        objective = f",objective={self.objective}" * (self.objective != "trained")
        return limits + objective + ("" if self.draw is None else f",draw={self.draw:g}")

    def within(self, think_ms: float) -> "Effort":
        """The same, but taking no longer than this."""
        return replace(self, think_ms=min(self.think_ms or MAX_THINK_MS, max(think_ms, _NO_TIME)))

    @property
    def room(self) -> int:
        """The most simulations that it can come to."""
        return self.simulations or math.ceil(self.think_ms * _MOST_PER_MS * self.threads)


class Job:
    """The growing of one tree, cut into slices. Its time counts from `began`."""

    def __init__(self, tree: Tree, effort: Effort, began: float) -> None:
        self._tree, self._left = tree, effort.simulations or math.inf
        self._deadline = began + (effort.think_ms or math.inf) / 1000
        self._threads, self._hands = effort.threads, 1 if effort.simulations else effort.threads
        self._done: Future[None] = Future()

    def _slice(self) -> bool:
        """Work a little, and say whether more is to be done."""
        seconds = self._deadline - time.perf_counter()
        if seconds <= 0 or not self._left:
            return False
        count = int(min(max(seconds * _SLICES_PER_SECOND, _SLICE[0]), _SLICE[1], self._left))
        self._left -= count
        return self._tree.grow(count)

    def run(self) -> None:
        """Do the whole job now."""
        if self._hands > 1:
            self.start().result()
        while self._slice():
            pass

    def start(self) -> Future[None]:
        """Do it in the background, taking turns with other jobs. A lone one gets every thread."""
        for _ in range(self._hands):
            _turns(self._threads).put(self)
        return self._done

    def take_turn(self) -> bool:
        """As `_slice`, but the end or an error is reported to whoever started the job."""
        with contextlib.suppress(InvalidStateError):  # Another thread has reported already.
            try:
                if not self._done.done() and self._slice():
                    return True
            except Exception as error:
                self._done.set_exception(error)
            self._done.set_result(None)
        return False


@functools.cache
def _turns(threads: int) -> queue.SimpleQueue[Job]:
    """The queue of a crew of threads, which give each job a slice and then put it back."""
    turns: queue.SimpleQueue[Job] = queue.SimpleQueue()

    def work(job: Job) -> None:
        if job.take_turn():
            turns.put(job)

    def serve() -> None:
        while True:
            work(turns.get())

    for _ in range(threads):
        threading.Thread(target=serve, name="snakeleague-search", daemon=True).start()
    return turns
