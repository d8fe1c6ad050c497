"""What `features-3` and the search make of hunger and hazards."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boards import request
from snakeleague import Board, Player
from snakeleague.battlesnake.champions import champion_for
from snakeleague.battlesnake.encoders.features2.layout import FEATURES, FEATURES_3
from snakeleague.battlesnake.search import new_tree
from snakeleague.search.effort import Goal

RIVAL = [(0, 10), (1, 10), (2, 10)]
OWN_ROW = 3


def position(bodies, health=100, **options):
    return Board.from_request(request(bodies, health=[health, 90], **options))


def seen(board, encoder="features-3"):
    return board.simulator().observe(encoder, np.array([0]), np.array([0])).features[0]


def test_features_3_begin_with_features_2_and_add_nothing_without_hazards():
    for hazards in [], [(5, 6), (4, 6)]:
        board = position([[(5, 5), (5, 4), (5, 3)], RIVAL], food=[(5, 8)], hazards=hazards)
        first, added = np.split(seen(board), [FEATURES.itemsize])
        assert np.array_equal(first, seen(board, "features-2"))
        assert added.any() == bool(hazards)


@given(health=st.integers(1, 100), safe=st.integers(0, 3), deep=st.integers(1, 6))
def test_food_is_in_reach_exactly_if_the_rules_let_a_snake_get_there(health, safe, deep):
    hazards = [(x, y) for x in range(11) for y in range(2 + safe, 11)]
    options = {"food": [(5, 1 + safe + deep)], "hazards": hazards, "ruleset": "solo"}
    board = start = position([[(5, 1), (5, 0), (4, 0)]], health, **options)
    while board.food and not board.over:
        board = board.step({"0": "up"}, spawn=False)
    assert bool(seen(start).view(FEATURES_3)[0]["meals"][OWN_ROW]) == (not board.over)


def test_a_deep_stack_of_hazards_is_a_wall():
    def room(copies):
        wall = [(3, y) for y in range(11)] * copies
        board = position([[(1, 5), (1, 4), (1, 3)]], hazards=wall, ruleset="solo")
        return seen(board).view(FEATURES_3)[0]["area"][0]

    assert room(1) == room(3) > 3 * room(4)


@pytest.mark.parametrize("simulations", [1000, 10_000])
def test_the_champion_keeps_out_of_a_corner_that_pits_close_off(simulations):
    corners = {(1, 1), (1, 9), (9, 1), (9, 9)}
    pits = [(x, y) for x in range(1, 11, 2) for y in range(1, 11, 2) if (x, y) not in corners]
    mine = [*((x, 0) for x in range(6, 1, -1)), *((2, y) for y in range(1, 5)), (3, 4)]
    mine += [(4, 4), (4, 3), (4, 2), (5, 2), (6, 2), (6, 1)]
    rival = [(8, 4), (7, 4), *((6, y) for y in range(4, 9)), (5, 8)]
    far = [(1, 8), (2, 8), (2, 9), (2, 10), (3, 10), (4, 10)]
    options = {"food": [(0, 6)], "hazards": pits * 4, "settings": {"hazardDamagePerTurn": 20}}
    body = request([mine, rival, far], turn=120, health=[78, 64, 90], **options)
    assert Player(simulations=simulations).move(body) == "up"


def starving(chance, earlier=None, moves=None):
    """The search of a snake that has five moves left, and no food within them."""
    settings = {"foodSpawnChance": chance, "minimumFood": 0}
    board = position([[(5, 3), (5, 2), (5, 1)], RIVAL], 5, food=[(10, 10)], settings=settings)
    board = board.step(moves, spawn=False) if moves else board
    network, states = champion_for(board.rules, 2).network, board.simulator().states
    return new_tree(network, board.rules, states, 20_000, 0.5, earlier, Goal("ladder"), 0)


def test_starving_is_certain_only_if_no_food_can_appear():
    none, usual, plenty = trees = [starving(chance) for chance in (0, 15, 60)]
    for tree in trees:
        tree.grow(20_000)
    assert [tree.proven for tree in trees] == [True, False, False]
    assert -1 <= none.choice(0).value < usual.choice(0).value < plenty.choice(0).value < 0


def test_the_lines_in_which_no_food_came_are_kept_for_the_next_turn():
    (first := starving(15)).grow(5000)
    moves = {str(seat): ("up", "right", "down", "left")[first.best(seat)[0]] for seat in (0, 1)}
    second = starving(15, first, moves)
    assert second.nodes > 100
    assert (second.edges(0)["move"] >= 0).sum() == 3
