import pytest

from boards import DATA
from snakeleague.records.tuning import Range, read_tuning
from snakeleague.views.tuning import PAGE, save_page

TEST = {"games": 1, "players": [], "match": {"elo": 50, "low": 10, "high": 90}}


@pytest.mark.parametrize("look", [("dark", 360)], ids=str)
@pytest.mark.parametrize(
    ("result", "title", "values", "note"),
    [
        (None, "The values so far", ["CARE=1.0", "WAY=30"], "So far: 30"),
        ({"gain": True, "void": False}, "Use these values", ["CARE=1.0", "WAY=30"], "Tuned: 30"),
        ({"gain": False, "void": False}, "Keep these values", ["CARE=0.2"], "Tried: 30"),
        ({"gain": False, "void": True}, "Keep these values", ["CARE=0.2"], "Leave WAY unset"),
    ],
)
def test_the_values_to_copy_follow_the_verdict(visit, tmp_path, result, title, values, note):
    tuning = read_tuning(DATA / "tune-2")
    tuning.terms.parameters.append(Range("WAY", 1, 90))
    tuning.generations[-1].values.update(CARE=1.0, WAY=30)
    save_page(tmp_path, tuning, "", result and result | {"test": TEST})
    page = visit(tmp_path / PAGE)
    assert page.locator("h3").first.inner_text() == title
    copied = []
    for code in page.locator("code").all():
        code.click()
        copied.append(page.evaluate("String(getSelection())"))
    assert copied == ["\n".join(values), "," + ",".join(values)]
    text = page.locator("main").inner_text()
    assert (note in text, "1 fresh games" in text) == (True, False)
