import os
import re
import subprocess
import sys
from collections import Counter
from importlib.metadata import version
from pathlib import Path

import pytest

import snakeleague


def test_help_loads_nothing_heavy():
    code = "import sys, snakeleague.cli; print({'numpy', 'numba', 'jax'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("words", ["", "arena", "train", "lab", "lab elo"])
def test_help_shows_flags_without_a_value(command, words):
    text = command(*words.split(), "--help").out
    assert ("--help" in text, "<bool>" in text) == (True, False)


def test_version(cli):
    assert cli("--version").stdout == f"snakeleague {version('snakeleague')}\n"


def test_every_public_name_loads():
    assert all(callable(getattr(snakeleague, name)) for name in snakeleague.__all__)


def test_exit_codes_tell_bad_input_from_bad_usage(cli):
    assert cli("report", "no-such-folder", ok=False).returncode == 1
    assert cli("report", "--no-such-flag", ok=False).returncode == 2


def test_no_color_is_obeyed(cli):
    served = Path(__file__).parent / "data" / "served-1.jsonl"
    terminal = os.environ | {"NO_COLOR": "", "FORCE_COLOR": "1", "TERM": "xterm-256color"}
    for arguments in ["--help"], ["replay", served, "--terminal", "--speed=50"]:
        plain, colored = (
            re.findall(
                r"\x1b\[[\d;]*3[1-8][\d;]*m", cli(*arguments, env=terminal | variables).stdout
            )
            for variables in ({"NO_COLOR": "1"}, {})
        )
        assert (plain, bool(colored)) == ([], True)


def test_no_two_classes_share_a_name():
    source = "".join(
        path.read_text("utf-8") for path in Path(snakeleague.__file__).parent.rglob("*.py")
    )
    counts = Counter(re.findall(r"^class (\w+)", source, re.MULTILINE))
    assert [name for name, count in counts.items() if count > 1] == []
