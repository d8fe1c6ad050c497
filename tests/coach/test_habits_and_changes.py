"""Small costs add up to habits, and two reviews show what a change mended."""

import json
from pathlib import Path

import pytest

from boards import DATA
from snakeleague import SnakeleagueError
from snakeleague.coach.comparison import changes
from snakeleague.coach.habits import Habit, costs_by_situation, where_it_gathers
from snakeleague.records.reviews import Estimate, Summary, Tally, read_summary
from snakeleague.views.advice import SITUATIONS, finding

STARTER = Path(__file__).parents[2] / "examples/starter.py"


def test_a_habit_is_told_with_the_situation_where_its_cost_gathers():
    def game(gain):
        choices = {"always": Tally(100), "shorter": Tally(40), "fed": Tally(100)}
        food = {"always": Tally(20, 9, 3, gain + 0.02), "shorter": Tally(10, 6, 2, gain)}
        return {"any": choices, "outgrown": food | {"fed": food["always"]}}

    games = [game(0.25), game(0.35)] * 10
    gathers = where_it_gathers(games, "outgrown", costs_by_situation(games))
    assert finding("outgrown", Habit.of(games, "outgrown"), gathers) == (
        "While shorter than a rival, it passes up food that it would reach first: in 60% ± 0% of "
        "such choices, where the champion would in 20% ± 0%. That costs 0.30 ± 0.02 places a game, "
        "and 0.32 ± 0.02 in all situations."
    )


def test_a_change_counts_only_beyond_the_intervals():
    def summary(**gains):
        return Summary(snake="me", games=9, gains={k: Estimate(v, 0.1) for k, v in gains.items()})

    before = summary(crash=0.5, cornered=0.6, outgrown=0.3, ground=0.05)
    now = summary(cornered=0.3, outgrown=0.2, ground=-0.2, hazard=0.4)
    assert [(change.kind, change.verdict) for change in changes(before, now)] == [
        ("crash", "mended"),
        ("cornered", "better"),
        ("outgrown", "no clear change"),
        ("hazard", "worse"),
    ]


def test_the_coach_sees_a_planted_flaw_and_its_mending(command, tmp_path):
    def coach(player, out, *more):
        flags = "--games=12", "--simulations=40", "--json"
        return json.loads(command("coach", player, *flags, "--out", tmp_path / out, *more).out)

    found = coach(STARTER, "old")
    first = found["kinds"][0]
    assert first["kind"] == "outgrown"
    assert first["own"]["value"] > 2 * first["champion"]["value"]
    always, *situations = found["situations"]
    by_name = {each["situation"]: each for each in situations}
    assert by_name.keys() <= {name for facet in SITUATIONS.values() for name in facet}
    phases = [by_name[name] for name in SITUATIONS["Phase"] if name in by_name]
    assert sum(each["choices"] for each in phases) == always["choices"]
    assert sum(each["cost"]["value"] for each in phases) == pytest.approx(
        always["cost"]["value"], abs=0.01
    )
    mended = f"{STARTER},HUNGRY_AT=100"
    since = coach(mended, "new", "--since", tmp_path / "old")["since"]
    assert {each["kind"]: each["verdict"] for each in since}["outgrown"] == "mended"


def test_a_stored_lesson_opens_and_a_folder_without_one_is_refused(command, tmp_path):
    assert read_summary(DATA / "coach-3").gains
    with pytest.raises(SnakeleagueError, match=r"no lesson\.json to compare with"):
        command("coach", "random", "--since", DATA / "coach-2", "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()
