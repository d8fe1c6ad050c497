"""What a PettingZoo game's agents see and are paid, and who has won."""

import numpy as np
import pytest

from snakeleague.games import load_game
from zoo import FACTORIES

DIE, EAT, REST = range(3)


def played(name, *turns):
    """A batch of one game after these moves, and the sums of its rewards."""
    game = load_game(name)
    batch, total = game.batch(1), np.zeros(game.seats)
    batch.reset(np.arange(1), np.zeros(1, np.uint64))
    for moves in turns:
        for _ in range(game.seats if batch.status.acting.sum() == 1 else 1):
            total += batch.step(np.array([moves]))[0]
    return batch, total.tolist()


def places(batch):
    assert batch.status.over.all()
    (score,) = batch.status.score
    return [1 + int(np.sum(score > own)) for own in score]


@pytest.mark.parametrize("name", ["Forage", "forage_in_turn", "Stated", "MaskOnly"])
@pytest.mark.parametrize(("last", "expected"), [((DIE, 3), [2, 1]), ((DIE, DIE), [1, 1])])
def test_food_trains_but_does_not_win(name, last, expected):
    batch, total = played(f"zoo:{name}", (EAT, 3), (EAT, 3), last)
    assert total[0] > total[1]
    assert places(batch) == expected


def test_the_dead_rank_by_how_long_they_lived_and_survivors_draw():
    start = (EAT, REST, REST), (DIE, EAT, REST)
    assert places(played("zoo:ForageThree", *start, (0, DIE, REST))[0]) == [3, 2, 1]
    assert places(played("zoo:ForageThree", *start, *[(0, EAT, REST)] * 28)[0]) == [3, 1, 1]


def test_a_game_of_points_goes_to_the_most_points():
    rock, paper = 0, 1
    batch, total = played(FACTORIES["rock-paper-scissors"], *[(paper, rock)] * 14, (rock, paper))
    assert (total, places(batch)) == ([13, -13], [1, 2])


def test_a_well_fed_dead_snake_loses():
    game, rng = load_game("zoo:hungry_snakes"), np.random.default_rng(0)
    batch, total, alive = game.batch(80), np.zeros((80, 2)), np.zeros((80, 2), bool)
    batch.reset(np.arange(80), np.arange(80, dtype=np.uint64))
    while not batch.status.over.all():
        total += batch.step(rng.integers(3, size=(80, 2)))
    for row, env in batch._envs.items():
        alive[row] = env._boards.batch.states["cause"][0, :2] == 0
    assert (np.diff(total) * np.diff(alive.astype(int)) < 0).any()
    assert (np.sign(np.diff(batch.status.score)) == np.diff(alive.astype(int))).all()


def test_an_agent_that_rejoins_sees_the_present_and_keeps_its_points():
    start = (4, 1, 1), (DIE, 1, 1), (0, 1, 1)
    batch, _ = played("zoo:Respawn", *start)
    assert batch.status.acting.all()
    seen = batch.observe("flat-1", np.zeros(3, int), np.arange(3)).features
    assert seen[:, :100].argmax(1).tolist() == [3, 3, 3]
    batch, total = played("zoo:Respawn", *start, (4, 1, 2), (DIE, 1, 1), (0, 1, 1))
    assert (total, places(batch)) == ([8, 6, 7], [1, 3, 2])


def test_a_mask_can_be_the_whole_observation():
    view = played("zoo:MaskOnly")[0].observe("flat-1", np.arange(1), np.arange(1))
    assert view.moves.tolist() == [[0, 1, -1, 3, -1]]
    assert view.features.tolist() == [[1, 1, 0, 1, 0, 1, 0]]
