import os
import subprocess
from pathlib import Path

import numpy as np

from snakeleague.system.text import pasteable, percents, plural


def test_only_one_is_singular():
    assert [plural(n, "game") for n in (0, 1, 1200)] == ["0 games", "1 game", "1,200 games"]
    assert [plural(n, "minute") for n in (1.0, 0.5)] == ["1 minute", "0.5 minutes"]
    assert plural(2, "loss", "losses") == "2 losses"


def test_shares_keep_their_sum_and_move_by_less_than_a_point():
    assert percents([0.335, 0.335, 0.33, 0]) == [34, 33, 33, 0]
    assert percents([0, 0]) == [0, 0]
    for shares in np.random.default_rng(0).dirichlet([0.5] * 5, 200):
        assert sum(rounded := percents(shares)) == 100
        assert abs(rounded - 100 * shares).max() < 1


def test_a_shell_reads_back_what_is_printed_for_pasting():
    words = "my  runs/a", "it's $HOME; `id`", "~", "é\u202f'\\\n\x1b[2J", os.fsdecode(b"\xff1")
    line = pasteable("printf", r"%s\0", *words, Path("-x"))
    assert line.isprintable()
    read = subprocess.run(["bash", "-c", line], capture_output=True, check=True).stdout
    assert read.split(b"\0") == [*map(os.fsencode, words), b"./-x", b""]
    assert pasteable("coach", Path("runs/a"), "--out", "b") == "coach runs/a --out b"
