import dataclasses

import numpy as np
import pytest

from snakeleague.battlesnake.engine.settings import Settings
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.model import Network, Shape
from snakeleague.players import Bot, Policy
from snakeleague.training.learn.rollout import LEARNER, Actors, Lineup, Shard
from snakeleague.training.learn.unrolled import UnrolledActors
from snakeleague.workers import Workers

GAMES, HORIZON = 24, 12


class InBytes(Network):
    """It answers as the kernel's copy of a network does."""

    def forward(self, features, outputs):
        for row, inputs in enumerate(features):
            outputs[row] = self.quantised.outputs(inputs)[: outputs.shape[1]]


class OneSeed:
    """Chance that is the same whether it is drawn ahead or turn by turn."""

    def __init__(self):
        self.random = np.random.default_rng(0).random

    def integers(self, _, size, dtype):
        return np.full(size, 7, dtype)


class FiveCores(Workers):
    cores = 5


def policy(game, seed, kind=InBytes, encoder="features-2", **options):
    shape = Shape(hidden=(16 + 60 * seed,), outcomes=seed == 0 and game.seats > 1)
    network = kind.untrained(shape, game.encoding(encoder), {}, np.random.default_rng(seed))
    decided = {**network.weights, "head.weight": 50 * network.weights["head.weight"]}
    return Policy(dataclasses.replace(network, weights=decided), **options)


def rollouts(actors, game, learner, agents, seats):
    """Two in a row, since games go on from one to the next."""
    lineup = Lineup(agents, lambda _, games: np.tile(np.int32(seats), (games, 1)))
    play = actors(game, GAMES, 1, FiveCores(), 0).how_to_play(learner, lineup, HORIZON)
    shard, rng = Shard(game, GAMES), OneSeed()
    return [play(shard, rng), play(shard, rng), shard.arrays()]


@pytest.mark.parametrize(
    ("mode", "seats"),
    [("standard", [3, LEARNER, 9, LEARNER]), ("duel", [LEARNER, LEARNER]), ("solo", [LEARNER])],
)
def test_one_kernel_plays_exactly_what_the_loop_over_turns_does(mode, seats, monkeypatch):
    game = Battlesnake(Settings(mode=mode, size=3 if mode == "solo" else 5))
    learner = policy(game, 0, greedy=False, epsilon=0.1)
    agents = {0: Bot("random"), 3: policy(game, 1), 9: policy(game, 2, greedy=False)}
    expected = rollouts(Actors, game, learner, agents, seats)
    monkeypatch.delattr(Shard, "roll_out")
    np.testing.assert_equal(rollouts(UnrolledActors, game, learner, agents, seats), expected)
    assert len(expected[1].episodes.turns)


def test_the_kernel_remembers_under_fog_as_the_loop_over_turns_does(monkeypatch):
    game = Battlesnake(Settings(mode="blackout", size=7, view_radius=2))
    terms = game, policy(game, 0, encoder="fog-1", greedy=False), {}, [LEARNER] * 4
    expected = rollouts(Actors, *terms)
    monkeypatch.delattr(Shard, "roll_out")
    np.testing.assert_equal(rollouts(UnrolledActors, *terms), expected)
    assert len(expected[1].episodes.turns)


def test_the_kernel_plays_openings_at_random_and_leaves_them_out():
    game = Battlesnake(Settings(mode="constrictor"))
    learner = policy(game, 0, Network, "chambers-1")
    lineup = Lineup({}, lambda _, games: np.full((games, 4), LEARNER, np.int32))
    play = UnrolledActors(game, GAMES, 1, FiveCores(), 2).how_to_play(learner, lineup, 3)
    steps = play(shard := Shard(game, GAMES), OneSeed()).steps
    assert [len(step.choices.slots) for step in steps] == [32, 64, 96]
    heads = shard.batch.positions.head.reshape(-1, 3, 8)
    assert [len(np.unique(heads[:, opening], axis=0)) > 1 for opening in range(3)] == [0, 1, 1]


def test_the_recorded_probability_is_the_8_bit_networks():
    game = Battlesnake(Settings(mode="duel"))
    learner = policy(game, 0, Network, greedy=False)
    _, view, action, recorded, *_ = (
        rollouts(UnrolledActors, game, learner, {}, [LEARNER] * 2)[0].steps[5].choices
    )

    def error(logits):
        odds = np.exp(logits[:, :3]) * (view.moves >= 0)
        return abs(odds[np.arange(len(odds)), action] / odds.sum(1) - np.exp(recorded)).max()

    assert error(np.array([*map(learner.network.quantised.outputs, view.features)])) < 1e-6
    assert 1e-5 < error(learner.network.outputs(view.features)) < 0.02


@pytest.mark.parametrize("obstacle", ["bot", "encoder", "turn limit"])
def test_what_the_kernel_cannot_play_is_played_turn_by_turn(obstacle):
    game = Battlesnake(Settings(mode="duel", turn_limit=12 if obstacle == "turn limit" else 99))
    rivals = {"bot": Bot("random"), "encoder": policy(game, 1, Network, "features-1")}
    agents = {0: rivals.get(obstacle, policy(game, 1, Network))}
    terms = game, policy(game, 0, Network, greedy=False), agents, [0, LEARNER]
    np.testing.assert_equal(rollouts(UnrolledActors, *terms), rollouts(Actors, *terms))
