import doctest
import re
from pathlib import Path

import pytest

from snakeleague.training.config import as_tree, flattened, resolve, wishes_of

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", ["api.md", "environments.md", "games.md"])
def test_the_python_examples_run(page):
    failed, tried = doctest.testfile(str(ROOT / "docs" / page), module_relative=False)
    assert (failed, tried > 0) == (0, True)


def test_the_game_in_the_docs_is_the_one_that_is_tested():
    code = (ROOT / "examples/territory.py").read_text("utf-8").split('"""\n\n', 1)[1]
    assert code in (ROOT / "docs/games.md").read_text("utf-8")


def test_the_example_config_is_valid(tmp_path):
    example = re.search(r"```toml\n(.*?)```", (ROOT / "docs/training.md").read_text("utf-8"), re.S)
    (tmp_path / "c.toml").write_text(example[1])
    assert resolve(wishes_of(None, tmp_path / "c.toml", {})).learn.entropy.shape == "cosine"


def test_every_setting_is_documented():
    text = "".join(
        (ROOT / "docs" / p).read_text("utf-8") for p in ("training.md", "league.md", "search.md")
    )
    names = {key.rpartition(".")[2] for key, _ in flattened(as_tree(resolve({})))}
    assert {name for name in names if not re.search(rf"\b{name}\b", text)} == {"version"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
