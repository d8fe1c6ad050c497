"""A draw is no loss, and a game is worth its payoff."""

import json
from dataclasses import replace

import pytest

from boards import request
from recordings import CHARGE
from snakeleague import Board
from snakeleague.battlesnake.engine.settings import Settings
from snakeleague.coach import lesson
from snakeleague.coach.analysis import Analysis
from snakeleague.coach.finish import Finish
from snakeleague.coach.position import Position
from snakeleague.coach.story import Death, Story, cast_of
from snakeleague.players import Bot
from snakeleague.records.archive import read_games
from snakeleague.records.recorded import NO_END
from snakeleague.views.match import HumanMatch, KeyPress


@pytest.fixture
def coach(command, tmp_path):
    (snake := tmp_path / "charge.py").write_text(CHARGE)
    arguments = f"new={snake}", f"--against=old={snake}", "--mode=duel", "--games=4", "--resume"
    return lambda *more: (
        command("coach", *arguments, "--simulations=40", "--out", tmp_path / "out", *more).out
    )


def test_the_coach_tells_draws_from_losses_in_new_and_stored_reviews(coach, tmp_path, monkeypatch):
    assert "new won 0, drew 4 and lost 0 of 4 games. Its mean payoff is +0.00." in coach()
    monkeypatch.setattr(lesson, "review", None)
    found = json.loads(coach("--json"))
    assert (found["drawn"], found["lost"], found["payoff"], found["deaths"]) == (4, 0, 0, {})
    assert found["unexplained"] == sum(kind["games"] for kind in found["kinds"]) == 0
    tolls = *found["kinds"], found["luck"]
    assert found["unexplained_cost"] + sum(toll["cost"] for toll in tolls) == 4


def test_an_analysis_shares_the_win_among_those_that_drew(coach, tmp_path):
    coach()
    story = Story.of(next(read_games(tmp_path / "out/games")))
    *_, before, last = Analysis.of(story, 50).document()["turns"]
    assert story.outcome == f"Drawn on turn {last['turn']}."
    assert last["chances"] == [0.5, 0.5]
    assert sum(before["chances"]) == pytest.approx(1)


def test_the_turn_limit_draws_a_game(command, tmp_path):
    command("arena", "a=heuristic", "b=heuristic", "--games=2", "--turn-limit=2", "--out", tmp_path)
    story = Story.of(next(read_games(tmp_path)))
    assert Finish.of(story, [*story.cast][:1]) == ("drawn", 0)


def story_with(*turns):
    """Return a game whose snakes die on these turns, or live where there is None."""
    bodies = {seat: [(2 * seat, 5)] * 3 for seat in range(len(turns))}
    health = [0 if turn else 90 for turn in turns]
    board = Board.from_request(request(bodies, health=health))
    deaths = [Death(str(seat), turn, "") for seat, turn in enumerate(turns) if turn]
    return Story(cast_of([board]), [Position(board, {})], deaths)


@pytest.mark.parametrize(
    ("turns", "ending", "payoff"),
    [
        ((None, 3, 2, 1), "won", 1),
        ((3, None, 2, 1), "lost", 1 / 3),
        ((3, 3, 2, 1), "drawn", 2 / 3),
        ((3, 3, 3, 1), "drawn", 1 / 3),
        ((2, 2, None, 1), "lost", 0),
        ((1, 3, 3, 2), "lost", -1),
        ((3,), "lost", -1),
    ],
)
def test_a_game_is_worth_its_place(turns, ending, payoff):
    assert Finish.of(story_with(*turns), ["0"]) == (ending, pytest.approx(payoff))


def test_a_record_that_stops_early_is_no_draw():
    story = replace(story_with(None, None, 2), stop=NO_END)
    assert [Finish.of(story, [snake]).ending for snake in "02"] == ["unfinished", "lost"]


def test_a_person_who_dies_with_the_last_rival_drew():
    match = HumanMatch(Settings(mode="duel"), Bot("heuristic"), "heuristic")
    ours = [(1, 0), (0, 0), (0, 1), (1, 1), (1, 2), (1, 3)]
    body = request([ours, [(4 - x, y) for x, y in ours]])
    body["you"]["id"] = "you"
    board = Board.from_request(body)
    match._story = Story(cast_of([board]), [Position(board, {})], [])
    assert match.step(KeyPress(0, "right"))["results"] == [("drawn", 6)]
