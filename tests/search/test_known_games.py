"""The search on small games whose values are known."""

import numpy as np
import pytest

from snakeleague.search.generic import GenericTree, Leaf
from snakeleague.search.node import DRAWN, OPEN


class Stages:
    """Nested tables of the row player's payoffs. A whole number ends the game, and a fraction is
    the value of a position in which nothing more happens."""

    def __init__(self, table, actions=3):
        self.table, self.actions = table, actions

    def root(self):
        return self.leaf(self.table)

    def step(self, position, moves):
        return self.leaf(position[moves[0]][moves[1]])

    def leaf(self, cell):
        moves, zeros = np.arange(self.actions), np.zeros(2)
        both = np.arange(2), None, np.zeros((2, self.actions))
        if isinstance(cell, int):
            proof = DRAWN if cell == 0 else int(cell < 0)
            return Leaf(
                None, np.array([cell, -cell]), zeros, both[0][:0], both[2][:0], both[2][:0], proof
            )
        value = cell if isinstance(cell, float) else 0.0
        table = [[cell]] if isinstance(cell, float) else cell
        allowed = np.array(
            [np.where(moves < n, moves, ~moves) for n in (len(table), len(table[0]))]
        )
        return Leaf(table, zeros, np.array([value, -value]), both[0], allowed, both[2], OPEN)


def searched(table, simulations=1000, scale=1.0):
    tree = GenericTree(Stages(table), simulations, scale=scale)
    tree.grow(simulations)
    return tree


def exploitability(table):
    tree, table = searched(table), np.array(table, float)
    rows, columns = (tree.choice(seat).policy[: table.shape[seat]] for seat in (0, 1))
    return (max(table @ columns) - min(rows @ table)) / 2


def test_matching_pennies_is_played_evenly_and_by_chance():
    tree = searched([[1, -1], [-1, 1]])
    for seat in 0, 1:
        assert tree.choice(seat).policy == pytest.approx([0.5, 0.5, 0], abs=0.05)
        assert tree.choice(seat).value == pytest.approx(0, abs=0.1)
    played = [tree.choice(0, noise).action for noise in np.arange(100) / 100]
    assert 40 < sum(played) < 60


def test_a_move_that_is_no_guess_is_not_mixed():
    tree = searched([[0.3, 0.3], [0.299, 0.299]], 200)
    assert {tree.choice(0, noise).action for noise in np.arange(20) / 20} == {0}


def test_a_dominated_move_is_dropped_though_the_diagonal_hides_it():
    tree = searched([[0, -1], [1, 0]])
    assert min(tree.choice(seat).policy[1] for seat in (0, 1)) > 0.99


def test_random_matrix_games_are_nearly_solved():
    rng = np.random.default_rng(0)
    tables = [rng.integers(-4, 5, (size, size)).tolist() for size in (2, 3) * 10]
    # Whole numbers would be proofs of a win, so these are paid out as draws.
    assert np.mean([exploitability([[c / 4.0 for c in row] for row in t]) for t in tables]) < 0.03


def test_a_forced_win_is_proven_and_the_quickest_is_taken():
    slow = [[[[[[1]]]]]]
    tree = searched([[slow, slow], [1, -1], [[[1, 1]], 1]], 200)
    assert (tree.winner, tree.choice(0).action) == (0, 2)
    assert tree.choice(0).value == pytest.approx(1, abs=0.01)


def test_a_lost_game_is_drawn_out():
    tree = searched([[-1], [[[[[-1]]]]], [[[-1]]]], 100)
    assert (tree.winner, tree.choice(0).action) == (1, 1)


def test_a_win_that_depends_on_a_guess_is_not_proven():
    assert searched([[[[1, -1], [-1, 1]]]], 200).winner is None


def test_the_scale_of_rewards_changes_nothing():
    table = np.array([[0.5, -0.25, 0.125], [-0.5, 0.75, 0.25]])
    small, large = (searched((table * k).tolist(), 300, k).edges(0) for k in (1, 64))
    assert small["visits"].tolist() == large["visits"].tolist()
