import subprocess
import sys
from importlib.metadata import version

import snakeleague


def test_help_loads_nothing_heavy():
    code = "import sys, snakeleague.cli; print({'numpy', 'numba', 'jax'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_version(cli):
    assert cli("--version").stdout == f"snakeleague {version('snakeleague')}\n"


def test_every_public_name_loads():
    assert all(callable(getattr(snakeleague, name)) for name in snakeleague.__all__)
