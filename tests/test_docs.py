import doctest
import re
from collections import defaultdict
from pathlib import Path

import pytest

from snakeleague.training.recipes.config import as_tree, flattened, overrides_of, resolve

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FLAG = r"--[a-z][\w-]*"


@pytest.mark.parametrize("page", ["api.md", "environments.md", "games.md", "ratings.md"])
def test_the_python_examples_run(page):
    failed, tried = doctest.testfile(str(ROOT / "docs" / page), module_relative=False)
    assert (failed, tried > 0) == (0, True)


def test_the_example_config_is_valid(tmp_path):
    example = re.search(r"```toml\n(.*?)```", (ROOT / "docs/training.md").read_text("utf-8"), re.S)
    (tmp_path / "c.toml").write_text(example[1])
    assert resolve(overrides_of(None, tmp_path / "c.toml", {})).learn.entropy.shape == "cosine"


def documented_settings():
    """The dotted keys in the first column of each table that is headed by a section's name."""
    keys, section = set(), None
    for line in "".join(page.read_text("utf-8") for page in PAGES).splitlines():
        names = re.findall(r"`([\w.]+)`", line.split("|")[1]) if line.startswith("|") else None
        if names is None:
            section = None
        elif len(names) == 1 and names[0].endswith("."):
            section = names[0]
        elif section:
            group = names[0].rpartition(".")[0] if names else ""
            keys |= {section + group * name.startswith(".") + name for name in names}
    return keys


def test_the_tables_of_settings_hold_every_key_and_no_other():
    optional = {"game": {"height": 9, "snakes": 3, "view_radius": 2}}
    optional["game"]["rewards"] = {"extra": "a:b", "third": -1}
    config = as_tree(resolve(optional | {"learn": {"loss": "ppo"}}))
    keys = {re.sub(r"\.(start|end|shape)$", "", key) for key, _ in flattened(config) if "." in key}
    assert documented_settings() == keys


def test_the_walk_through_an_iteration_names_real_code_in_five_files():
    text = (ROOT / "docs/iteration.md").read_text("utf-8")
    files = {ROOT / "docs" / path for path in re.findall(r"\]\((\S+\.py)\)", text)}
    code = "".join(file.read_text("utf-8") for file in files)
    names = {name for span in re.findall(r"`(.*?)`", text) for name in re.findall(r"\w+", span)}
    assert 0 < len(files) <= 5
    assert names - set(re.findall(r"\w+", code)) == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_readme_links_to_every_page():
    linked = set(re.findall(r"\(docs/(\w+\.md)\)", PAGES[0].read_text("utf-8")))
    assert linked == {page.name for page in PAGES[1:]}


def test_the_commands_that_are_shown_have_their_flags(command):
    text = "".join(page.read_text("utf-8") for page in PAGES)
    shown = defaultdict(set)
    for verb, rest in re.findall(r"^(?: {4,}|\$ )snakeleague ((?:lab )?\w+)(.*)", text, re.M):
        shown[verb].update(re.findall(FLAG, rest))
    assert shown.keys() >= {"train", "arena", "lab rps"}
    for verb, flags in shown.items():
        assert flags <= set(re.findall(FLAG, command(*verb.split(), "--help").out)), verb
