"""Games that one class makes from different arguments do not share a name."""

import dataclasses

import numpy as np
import pyspiel
import pytest
from gymnasium.utils import EzPickle
from pettingzoo.classic.rps import rps

from snakeleague import SnakeleagueError
from snakeleague.games.zoo import ZooGame
from snakeleague.model import Network, Shape
from snakeleague.players.networks import CheckpointEntrant, identity_of
from zoo import Guess


class Keeping(Guess):
    def __init__(self, level=1, render_mode=None):
        self.level, self.render_mode = level, render_mode


class Hiding(Guess):
    def __init__(self, level=1):
        self.twice = 2 * level


class Wrapper(Guess, EzPickle):
    """It records its arguments as Shimmy's wrapper of OpenSpiel does."""

    def __init__(self, env=None, game_name=None):
        EzPickle.__init__(self, env, game_name)


def zoo(factory):
    return ZooGame(factory, factory(), "my:factory")


@pytest.mark.parametrize(
    ("factory", "name"),
    [
        (Hiding, "guess"),
        (lambda: Keeping(1, "human"), "guess"),
        (lambda: Keeping(2), "guess(level=2)"),
        (lambda: Hiding(2), "guess(my:factory)"),
        (lambda: Wrapper(game_name="hex"), "guess(game_name=hex)"),
        (lambda: Wrapper(pyspiel.load_game("go(komi=1.5)")), "guess(env=go(komi=1.5))"),
        (rps.parallel_env, "rps_v2"),
        (lambda: rps.parallel_env(max_cycles=3), "rps_v2(max_cycles=3)"),
    ],
)
def test_the_name_has_the_arguments_that_matter(factory, name):
    assert zoo(factory).describe()["name"] == name


def test_a_checkpoint_plays_its_own_variant_and_an_older_one_any_as_before():
    usual, variant = zoo(Keeping), zoo(lambda: Keeping(2))
    rng = np.random.default_rng(0)
    new = Network.untrained(Shape(hidden=(2,)), usual.encoding("flat-1"), usual.describe(), rng)
    older = dataclasses.replace(new, game={"name": "guess"})

    def seat(network, game):
        return CheckpointEntrant(identity_of("it"), network).agent_for(game).network

    assert (seat(new, usual), seat(older, usual), seat(older, variant)) == (new, older, older)
    with pytest.raises(SnakeleagueError, match=r"plays guess, not guess\(level=2\)"):
        seat(new, variant)
