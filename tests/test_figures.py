"""The README quotes figures, and the benchmarks page is where they stand."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
NUMBER = r"\d+(?:[,.]\d+)*%?"


def figures(text):
    """Every number, and every interval as a whole."""
    text = " ".join(text.split())
    return {*re.findall(NUMBER, text), *re.findall(f"{NUMBER} (?:to|±) {NUMBER}", text)}


def test_the_readmes_figures_are_those_of_the_benchmarks():
    readme = (ROOT / "README.md").read_text("utf-8")
    quoted = figures(readme.split("\n## How fast, how strong\n")[1].split("\n## ")[0])
    assert quoted
    assert quoted - figures((ROOT / "docs/benchmarks.md").read_text("utf-8")) == set()


def test_a_figure_is_not_found_in_parts_of_others():
    measured = figures("255,120 a second; 96.5% (92% to 98%) and 84% (78% to 88%)")
    assert figures("255, 96% (78% to\n98%)") - measured == {"255", "96%", "78% to 98%"}
