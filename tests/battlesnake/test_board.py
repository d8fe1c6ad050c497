import json
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boards import request
from snakeleague import Board, SnakeleagueError
from snakeleague.battlesnake.engine.state import MOVES
from strange import IN_FULL_SIGHT

games = given(
    mode=st.sampled_from(IN_FULL_SIGHT),
    size=st.tuples(st.integers(5, 14), st.integers(5, 14)),
    seed=st.integers(0, 2**32),
)


def living(board):
    return [snake for snake in board.snakes if not snake.cause]


def safe_moves(board, snake):
    view = board.simulator().observe("planes-1", np.array([0]), np.array([board.seat(snake.id)]))
    return [MOVES[move] for move in view.moves[0] if move >= 0]


def playout(mode, size, seed, turns=30):
    """Each position, the moves played in it, and the position after them."""
    board, rng = Board.new(mode, size=size, seed=seed, shrink_every=4), random.Random(seed)
    while not board.over and board.turn < turns:
        moves = {snake.id: rng.choice(safe_moves(board, snake)) for snake in living(board)}
        yield board, moves, (board := board.step(moves))


@games
def test_living_snakes_stay_whole_and_apart(mode, size, seed):
    for before, _, after in playout(mode, size, seed):
        cells = [cell for snake in living(after) for cell in set(snake.body)]
        assert len(cells) == len(set(cells))
        assert all(0 <= x < size[0] and 0 <= y < size[1] for x, y in cells + after.food)
        assert not set(cells) & set(after.food)
        for old, new in zip(before.snakes, after.snakes, strict=True):
            if old.cause:
                assert new.cause == old.cause
            elif not new.cause:
                assert new.body[1 : len(old.body)] == old.body[:-1]
                assert 0 < new.health <= 100
                if "constrictor" not in mode:
                    assert len(new.body) - len(old.body) == (new.body[0] in before.food)


@games
def test_a_position_plays_on_the_same_after_a_trip_through_json(mode, size, seed):
    for before, moves, _ in playout(mode, size, seed, turns=12):
        copy = Board.from_request(json.loads(json.dumps(before.to_request(next(iter(moves))))))
        assert (living(copy), copy.food, copy.hazards) == (
            living(before),
            before.food,
            before.hazards,
        )
        assert living(copy.step(moves, spawn=False)) == living(before.step(moves, spawn=False))


@given(mode=st.sampled_from(["solo", "wrapped", "snail", "royale"]), seed=st.integers(0, 2**32))
def test_a_move_is_masked_exactly_if_it_kills_a_lone_snake(mode, seed):
    board = Board.new(mode, size=4, snakes=1, seed=seed, shrink_every=5, hazard_damage=30)
    rng = random.Random(seed)
    while not board.over and board.turn < 40:
        (snake,) = board.snakes
        after = {move: board.step({snake.id: move}) for move in MOVES}
        survivable = [move for move in MOVES if not after[move].over]
        assert safe_moves(board, snake) == (survivable or list(MOVES))
        board = after[rng.choice(survivable or MOVES)]


def test_stepping_leaves_the_board_as_it_was_and_lists_the_dead():
    body = request([[(0, 0), (1, 0), (2, 0)], [(5, 5), (5, 4), (5, 3)]], food=[(5, 6)])
    board = Board.from_request(body)
    after = board.step({"0": "left", "1": "up"}, spawn=False)
    assert [(s.id, s.cause, s.health) for s in after.snakes] == [
        ("0", "wall-collision", 89),
        ("1", "", 100),
    ]
    assert (after.food, after.over) == ([], True)
    assert (board.food, board.over, board.snakes[0].cause) == ([(5, 6)], False, "")


def test_a_seed_fixes_the_game():
    def story(seed):
        return [(after.snakes, after.food) for *_, after in playout("royale", (11, 11), seed)]

    assert story(1) == story(1) != story(2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"mode": "squad"}, "unknown mode"),
        ({"size": 26}, "from 3 to 25"),
        ({"snakes": 9}, "from 1 to 8"),
        ({"size": 3, "snakes": 5}, "starts for 4"),
        ({"snakes": ["a", "a"]}, "same id"),
    ],
)
def test_an_impossible_start_is_refused(options, cause):
    with pytest.raises(SnakeleagueError, match=cause):
        Board.new(**options)


@given(st.data())
def test_a_damaged_request_gives_a_board_or_a_clear_error(data):
    body = node = request([[(1, 1), (1, 2)], [(4, 4), (4, 5)]], food=[(2, 2)], hazards=[(3, 3)])
    while True:
        key = data.draw(st.sampled_from(list(node if isinstance(node, dict) else range(len(node)))))
        if not (node[key] and isinstance(node[key], dict | list) and data.draw(st.integers(0, 5))):
            break
        node = node[key]
    node[key] = data.draw(st.sampled_from([None, -1, -2, 11, 10**30, "x", 1.5, [], {}]))
    try:
        board = Board.from_request(body)
    except SnakeleagueError as error:
        message = str(error)
    else:
        message = repr(board.step({}))
    assert message.startswith(("<Board", "not a Battlesnake request")) or any(
        cause in message for cause in ("must be", "off the board")
    )
