"""A kind of mistake is given only where its remedy, as it is worded, changes the move."""

import json
import math
import random
from typing import get_args

import pytest

from boards import request
from snakeleague import Board
from snakeleague.battlesnake.engine.state import MOVES
from snakeleague.coach.drill import SHIPPED
from snakeleague.coach.position import alive, safe_moves
from snakeleague.coach.remedies import Choice
from snakeleague.coach.room import prospects
from snakeleague.records.positions import board_of, read_problems
from snakeleague.records.reviews import Kind
from snakeleague.views.advice import ADVICE

FAR = [(8, 8), (8, 7), (8, 6), (8, 5), (8, 4)]
ME = [(5, 5), (5, 4), (5, 3), (5, 2)]
POCKET = [(2, 0), (2, 1), (1, 1), (0, 1), *((0, y) for y in range(2, 9))]
LOOP = [(6, 6), (6, 7), (7, 7), (8, 7), (9, 7), (9, 6), (9, 5), (8, 5), (7, 5), (6, 5)]
FLANKED = [[(x, 10) for x in range(7, 2, -1)], [(9, 8), *((10, y) for y in range(8, 2, -1))]]
CASES = [
    ("crash", request([ME, FAR]), "down", "up"),
    ("dead-end", request([POCKET, FAR]), "left", "right"),
    ("dead-end", request([LOOP, ME[1:]], food=[(7, 6)]), "right", "down"),
    ("other", request([LOOP, ME[1:]]), "right", "down"),
    ("head-to-head", request([ME, [(7, y) for y in range(5, 9)]]), "right", "left"),
    ("other", request([ME, [(7, y) for y in range(5, 8)]]), "right", "left"),
    ("starved", request([ME, FAR], food=[(2, 5)], health=[30, 90]), "up", "left"),
    ("outgrown", request([ME, FAR], food=[(2, 5)], health=[31, 90]), "up", "left"),
    ("other", request([ME, FAR], food=[(9, 9)]), "left", "right"),
    ("hazard", request([ME, FAR], hazards=[(4, 5)]), "left", "up"),
    ("cut-off", request([[(5, 1), (5, 2), (5, 3)], [(8, 1), (9, 1), (10, 1)]]), "down", "left"),
    ("cornered", request(FLANKED), "right", "down"),
    ("other", request([POCKET, FAR]), "left", "up"),
]


@pytest.mark.parametrize(("kind", "body", "played", "good"), CASES)
def test_a_mistake_is_named_by_the_rule_that_would_have_mended_it(kind, body, played, good):
    assert Choice.of(Board.from_request(body), "0").kind_of(played, [good]) == kind


def test_a_move_with_room_for_the_whole_body_is_no_dead_end(shared):
    for path in shared.glob("cases/aa7d5e7/not-dead-ends/?.json"):
        body = json.loads(path.read_text())
        good = json.loads(path.with_suffix(".answer.json").read_text())["acceptable"]
        choice = Choice.of(Board.from_request(body), body["you"]["id"])
        (wrong,) = choice.safe.keys() - good
        assert choice.safe[wrong].room.bit_count() >= choice.length
        assert choice.kind_of(wrong, good) != "dead-end"


def test_the_shipped_positions_have_true_kinds():
    for _, asked, answer in read_problems(SHIPPED):
        choice = Choice.of(board_of(asked), asked.you.id)
        wrong = set(MOVES) - set(answer.acceptable)
        assert answer.kind in [choice.kind_of(move, answer.acceptable) for move in wrong]


def test_every_kind_has_its_words():
    assert set(ADVICE) == set(get_args(Kind))


def as_worded(board, snake, move, rivals_spread):
    """Give the steps to each cell that the advice would have a programmer count, with sets."""

    def around(cells):
        steps = (0, 1), (1, 0), (0, -1), (-1, 0)
        found = {(x + dx, y + dy) for x, y in cells for dx, dy in steps}
        if board.rules.wrapped:
            return {(x % board.width, y % board.height) for x, y in found}
        return {(x, y) for x, y in found if 0 <= x < board.width and 0 <= y < board.height}

    bodies = {id_: each.body for id_, each in alive(board).items()}
    start = board.step({snake: move}).snakes[board.seat(snake)].body[0]

    def held(turn):
        delays = {id_: id_ == snake and start in board.food and turn > 1 for id_ in bodies}
        gone = {id_: 1 if board.rules.constrictor else turn - delays[id_] for id_ in bodies}
        return {cell for id_, body in bodies.items() for cell in body[: -gone[id_]]}

    order = sorted(bodies, key=lambda id_: (-len(bodies[id_]), id_ == snake))
    fronts = {snake: {start}}
    for rival in order if rivals_spread else ():
        if rival != snake:
            fronts[rival] = around(bodies[rival][:1]) - held(1) - set().union(*fronts.values())
    steps, taken, turn = {}, set().union(*fronts.values()), 1
    while fronts[snake]:
        steps |= dict.fromkeys(fronts[snake], turn - 1)
        turn += 1
        for id_ in filter(fronts.__contains__, order):
            fronts[id_] = around(fronts[id_]) - held(turn) - taken
            taken |= fronts[id_]
    return steps


@pytest.mark.parametrize("mode", ["standard", "wrapped", "constrictor"])
def test_the_counts_are_those_that_the_advice_describes(mode):
    rng, checked = random.Random(0), 0
    for seed in range(4):
        board = Board.new(mode, size=(7, 9), snakes=3, seed=seed, minimum_food=6)
        while not board.over:
            snake = next(iter(alive(board)))
            for move, found in prospects(board, snake).items():
                room, own = (as_worded(board, snake, move, rivals) for rivals in (False, True))
                assert found.room == sum(1 << y * 7 + x for x, y in room)
                assert found.own == sum(1 << y * 7 + x for x, y in own)
                assert found.to_own_food == min(
                    own.get(food, math.inf) for food in board.food or [0]
                )
                checked += 1
            board = board.step(
                {s: rng.choice(safe_moves(board, s) or ["up"]) for s in alive(board)}
            )
    assert checked > 50
