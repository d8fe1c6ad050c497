import gc
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from snakeleague.cli import app
from snakeleague.system.caches import keep_gradient_steps
from snakeleague.views.report import run as run_report

keep_gradient_steps()  # so that the workers and the commands that they start compile each once
# Tests take few gradient steps, so compiling them is most of the time. This quarters it.
os.environ["XLA_FLAGS"] = "--xla_backend_optimization_level=0 --xla_cpu_use_fusion_emitters=false"
# In workers that share the cores, OpenBLAS's threads would spin for most of the time.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
gc.set_threshold(100_000)  # Searching JAX and Numba for garbage is slow, and finds none.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and so would the commands that the tests stop with it.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="run the bulk tests in full")


@pytest.fixture(scope="module", autouse=True)
def _report_games(request):
    """Reports play no games, but in a module that sets `LOOKS_AT_REPORTS`."""
    with pytest.MonkeyPatch.context() as patch:
        if not hasattr(request.module, "LOOKS_AT_REPORTS"):
            patch.setattr(run_report, "how_they_play", lambda *_: {})
        yield


@pytest.fixture(scope="session")
def stride(request):
    """Bulk tests take one case in so many."""
    return 1 if request.config.getoption("thorough") else 16


@pytest.fixture(scope="session")
def shared():
    """The full reference data, where it lies beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "conformance").is_dir():
        pytest.skip("no reference data beside the checkout")
    return folder


@pytest.fixture(scope="session")
def cli():
    """Run the real command. It must end as `ok` says, and never in a traceback."""

    def run(*args, ok=True, **options):
        command = [sys.executable, "-m", "snakeleague", *map(str, args)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert (done.returncode == 0) == ok, done.stdout + done.stderr
        return done

    return run


@pytest.fixture
def command(capsys):
    """Run a command in this process, and return what it printed."""

    def run(*arguments):
        app([*map(str, arguments)], standalone_mode=False)
        return capsys.readouterr()

    return run
