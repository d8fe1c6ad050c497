"""How a job ends, with trees that only pretend to grow."""

import threading
import time

import pytest

from snakeleague.search.effort import Effort
from snakeleague.search.jobs import Job

LONG = 60_000


class Stub:
    largest_slice, proven, grown = 10, False, 0

    def share(self):
        pass

    def grow(self, simulations):
        self.grown += simulations
        return True


class Straggling(Stub):
    """The owner's thread ends the job while another is in the middle of a slice."""

    def __init__(self, end):
        self.end, self.owner = end, threading.current_thread()
        self.entered, self.finished = threading.Event(), False

    def grow(self, simulations):
        if threading.current_thread() is self.owner:
            self.entered.wait()
            return self.end()
        self.entered.set()
        time.sleep(0.05)
        self.finished = True
        return True


def run(tree, **effort):
    Job(tree, Effort(**effort), time.perf_counter()).run()


def test_a_job_returns_only_when_its_threads_have_finished():
    run(tree := Straggling(lambda: False), think_ms=LONG, threads=2)
    assert tree.finished


def test_a_failed_job_awaits_its_threads_too():
    with pytest.raises(ZeroDivisionError):
        run(tree := Straggling(lambda: 1 / 0), think_ms=LONG, threads=2)
    assert tree.finished


def test_a_proof_does_not_cut_a_number_of_simulations_short():
    (tree := Stub()).proven = True
    run(tree, think_ms=LONG, simulations=100_000)
    assert tree.grown == 100_000
