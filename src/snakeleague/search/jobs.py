"""Growing a tree until its limits, and how several searches share the threads."""

import contextlib
import functools
import math
import queue
import threading
import time
from concurrent.futures import Future, InvalidStateError

from snakeleague.search.effort import Effort
from snakeleague.search.tree import Tree

_SMALL_SLICE, _SLICE_PER_SECOND = 8, 20_000
"""A slice has fewer simulations as the deadline nears."""
_SETTLING_SECONDS = 0.003
"""A search by time goes on so long once its root is proven, to tell the proven moves apart."""


class Job:
    """The growing of one tree, cut into slices. Its time counts from `began`."""

    def __init__(self, tree: Tree, effort: Effort, began: float) -> None:
        self._tree, self._left = tree, effort.simulations or math.inf
        self._deadline = began + (effort.think_ms or math.inf) / 1000
        self._threads, self._workers = effort.threads, 1 if effort.simulations else effort.threads
        self._done: Future[None] = Future()
        self._lock, self._busy, self._ending = threading.Lock(), 0, False
        """`_busy` counts the threads in a slice. None begins another once the job is `_ending`."""
        self._error: Exception | None = None
        if self._workers > 1:
            tree.share()

    def _slice(self) -> bool:
        """Work a little, and say whether more is to be done."""
        now = time.perf_counter()
        if self._left == math.inf and self._tree.proven:
            self._deadline = min(self._deadline, now + _SETTLING_SECONDS)
        if now >= self._deadline or not self._left:
            return False
        wanted = max((self._deadline - now) * _SLICE_PER_SECOND, _SMALL_SLICE)
        count = int(min(wanted, self._tree.largest_slice, self._left))
        self._left -= count
        return self._tree.grow(count)

    def run(self) -> None:
        """Do the whole job now, as one of its threads, and return when all of them have stopped.

        If this one only waited, the system would often wake two others on the same core.
        """
        for _ in range(self._workers - 1):
            _turns(self._threads).put(self)
        try:
            while self.take_turn():
                pass
            self._done.result()
        finally:
            self._done.cancel()  # After Ctrl-C, the others must not search on.

    def start(self) -> Future[None]:
        """Do it in the background, taking turns with other jobs. A lone one gets every thread."""
        for _ in range(self._workers):
            _turns(self._threads).put(self)
        return self._done

    def take_turn(self) -> bool:
        """Search for one slice of time. The last thread to stop reports to the job's owner."""
        with self._lock:
            if self._ending or self._done.cancelled():
                return False
            self._busy += 1
        more = False
        try:
            more = self._slice()
        except Exception as error:
            self._error = error
        with self._lock, contextlib.suppress(InvalidStateError):  # Its owner may cancel it.
            self._busy -= 1
            self._ending |= not more
            if self._ending and not self._busy:
                if self._error:
                    self._done.set_exception(self._error)
                else:
                    self._done.set_result(None)
            return not self._ending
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
