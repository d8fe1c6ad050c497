"""Errors are told from luck, and the move that lost a game is always found."""

import shutil

import pytest

from boards import request
from recordings import played
from snakeleague import Board
from snakeleague.coach.analysis import Analysis
from snakeleague.coach.moments import Glance, Hearing
from snakeleague.coach.outlook import Outlook
from snakeleague.coach.position import Position
from snakeleague.coach.story import Story
from snakeleague.records.archive import read_games

COILED = [(5, 5), (4, 5), (4, 4), (5, 4), (5, 3), (5, 2)]
LONGER = [(6, 6), (7, 6), (8, 6), (9, 6), (9, 5), (9, 4), (9, 3)]


def verdict(body, moves, following=None):
    board = Board.from_request(body)
    glance = Glance.of(Position(board, moves), following, "0", Outlook(board, 50))
    return Hearing.of(glance, 200).verdict()


def test_a_guess_is_lost_only_if_it_meets_the_wrong_reply():
    body = request([COILED, LONGER])
    assert verdict(body, {"0": "up", "1": "left"})[2:6] == ("lost guess", "up", "right", 0)
    assert verdict(body, {"0": "right", "1": "left"}) is None


def test_a_needless_risk_is_an_error_whatever_the_rival_did():
    body = request([[(5, 5), (5, 4), (5, 3), (5, 2)], [(7, y) for y in range(5, 10)]])
    caught, spared = (verdict(body, {"0": "right", "1": reply}) for reply in ("left", "right"))
    assert caught == spared
    assert (caught.kind, caught.replies["1"]) == ("blunder", "left")


def test_food_that_saves_a_rival_is_luck():
    snakes = [[(1, 1), (1, 2), (1, 3)], [(8, 8), (8, 7), (8, 6), (8, 5)]]
    body = request(snakes, health=[90, 3], food=[(1, 6)])
    moves = {"0": "right", "1": "up"}
    after = Board.from_request(body).step(moves, spawn=False).to_request("0")
    assert verdict(body, moves, Board.from_request(after)) is None
    after["board"]["food"].append({"x": 6, "y": 9})
    lucky = verdict(body, moves, Board.from_request(after))
    assert (lucky.kind, lucky.better, lucky.is_error) == ("bad luck", "right", False)


def test_a_good_move_is_not_blamed_for_food_that_came_later(shared, tmp_path):
    folder = shutil.copytree(shared / "cases/aa7d5e7/arena-food-luck", tmp_path / "cup")
    analysis = Analysis.of(Story.of([*read_games(folder)][1]).between(110, 120), 300)
    names = {snake: role.name for snake, role in analysis.story.cast.items()}
    found = [(m.turn, m.kind) for m in analysis.moments if names[m.snake] == "level-6"]
    assert found == [(116, "bad luck")]


@pytest.mark.parametrize("mode", ["standard", "royale", "constrictor", "solo"])
def test_every_death_has_one_final_moment(mode):
    for game in played(["level-2", "random"], 3, mode, size=7, turn_limit=60):
        story = Story.of(game)
        finals = [moment for moment in Analysis.of(story, 30).moments if moment.final]
        assert sorted(m.snake for m in finals) == sorted(death.snake for death in story.deaths)
        assert all(moment.cost >= 0 for moment in finals)
