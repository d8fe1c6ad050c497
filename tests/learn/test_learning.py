import math

import jax
import numpy as np
import pytest

from matrices import ROCK_PAPER_SCISSORS as GAME
from snakeleague import SnakeleagueError
from snakeleague.model import Network, Shape
from snakeleague.players import Bot
from snakeleague.training.learn.losses import LOSSES, Prediction
from snakeleague.training.learn.rollout import LEARNER, Lineup
from snakeleague.training.learn.settings import Elapsed, LearnSettings, Schedule
from snakeleague.training.learn.targets import Samples
from snakeleague.training.learn.trainer import Trainer

OUTPUTS = np.tile(np.float32([1.0, 0.0, -1.0, 0.0]), (3, 1))
POLICY = np.asarray(jax.nn.softmax(OUTPUTS[0, :3]))
PLAIN = {"optimizer": "adam", "keep": 1.0, "value_weight": 2.0, "weight_decay": 0.0}


def descent(algorithm, advantage, *, epsilon=0.0, played=POLICY):
    """How the logits move, on average over actions that were played with these probabilities."""
    learning, allowed = LearnSettings(algorithm=algorithm, horizon=0), np.ones((3, 3), bool)
    samples = Samples(None, allowed, np.arange(3), np.log(played), advantage, 0.0, None, None)

    def loss(outputs):
        return (
            played
            @ LOSSES[algorithm](Prediction.of(outputs, allowed, epsilon), samples, learning)[0]
        )

    gradient = jax.grad(loss)(OUTPUTS)
    return -np.asarray(gradient).sum(0)[:3]


@pytest.mark.parametrize("algorithm", ["reinforce", "a2c", "ppo"])
@pytest.mark.parametrize("epsilon", [0.0, 0.4])
def test_exploration_does_not_bias_the_gradient(algorithm, epsilon):
    worth, played = np.float32([2, 3, 7]), (1 - epsilon) * POLICY + epsilon / 3
    true_gradient = (1 - epsilon) * POLICY * (worth - POLICY @ worth)
    moved = descent(algorithm, worth, epsilon=epsilon, played=played)
    np.testing.assert_allclose(moved, true_gradient, atol=1e-5)


def test_the_entropy_bonus_keeps_the_policy_from_its_best_reply():
    learning = LearnSettings(
        algorithm="ppo", games=500, horizon=0, shards=2, learning_rate=0.02, entropy=2.0
    )
    assert 1 / 3 < jax.nn.softmax(trained(learning, 80)[:3])[1] < 0.5


def test_ppo_stops_pushing_beyond_its_clip():
    assert not descent("ppo", np.ones(3), played=POLICY / 2).any()
    assert descent("ppo", np.float32([-1, 0, 0]), played=POLICY / 2)[0] < 0


def trained(learning, iterations):
    rng = np.random.default_rng(0)
    network = Network.untrained(Shape(hidden=(8,)), GAME.encoding(GAME.encoders[0]), {}, rng)
    trainer = Trainer(GAME, network, learning)
    lineup = Lineup({0: Bot("biased")}, lambda _, n: np.tile(np.int32([LEARNER, 0]), (n, 1)))
    for iteration in range(iterations):
        trainer.iterate(lineup, Elapsed(iteration, 0), rng)
    outputs = np.empty((1, 4), np.float32)
    trainer.network.forward(np.int8([[1, 0]]), outputs)
    return outputs[0]


@pytest.mark.parametrize("algorithm", ["reinforce", "a2c", "ppo"])
def test_each_algorithm_finds_the_best_reply(algorithm):
    learning = LearnSettings(
        algorithm=algorithm,
        games=500,
        horizon=0,
        shards=2,
        learning_rate=0.02,
        entropy=0.0,
        **PLAIN,
    )
    outputs = trained(learning, 80)
    assert jax.nn.softmax(outputs[:3])[1] > 0.9
    assert outputs[3] == pytest.approx(0.25 * learning.has_critic, abs=0.15)


def test_muon_finds_it_too_from_a_share_of_the_samples():
    learning = LearnSettings(games=1000, horizon=0, optimizer="muon", keep=0.3, learning_rate=0.01)
    outputs = trained(learning, 80)
    assert jax.nn.softmax(outputs[:3])[1] > 0.8
    assert outputs[3] == pytest.approx(0.25, abs=0.15)


def test_the_kl_limit_ends_an_update():
    def moved(max_kl):
        options = {"games": 500, "horizon": 0, "epochs": 30, "clip": 1.0, "learning_rate": 0.02}
        return jax.nn.softmax(trained(LearnSettings(**options, max_kl=max_kl), 1)[:3])[1] - 1 / 3

    assert 0 < moved(0.001) < moved(0) / 2


def test_fine_tuning_warms_up_to_a_rate_that_grows_with_the_run():
    short, long = (LearnSettings().for_fine_tuning(iterations) for iterations in (100, 10**6))
    rates = [short.at(Elapsed(n, n / 100)).learning_rate for n in range(101)]
    assert rates[0] < max(rates) / 5
    assert max(rates) < LearnSettings().at(Elapsed(0, 0)).learning_rate / 5
    assert long.learning_rate == LearnSettings().learning_rate
    assert short.entropy.start == LearnSettings().entropy.end


def test_a_loss_that_is_not_a_number_is_an_error():
    with pytest.raises(SnakeleagueError, match=r"NaN.*learning rate"):
        trained(LearnSettings(games=50, horizon=1, learning_rate=1e30), 3)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [0.5, 0.3775, 0.01]),
        ({"iterations": 500}, [0.5, 0.255, 0.01]),
        ({"shape": "cosine"}, [0.5, 0.01 + 0.49 * (1 + math.sqrt(0.5)) / 2, 0.01]),
        ({"shape": "exponential"}, [0.5, 0.5 * 0.02**0.25, 0.01]),
        ({"shape": "exponential", "iterations": 250}, [0.5, 0.5 / math.e, 0.01]),
    ],
)
def test_schedules(options, expected):
    schedule = Schedule(start=0.5, end=0.01, **options)
    assert [schedule.at(Elapsed(n, n / 1000)) for n in (0, 250, 1000)] == pytest.approx(expected)


def test_with_overlap_an_update_learns_from_the_rollout_before(monkeypatch):
    rng = np.random.default_rng(0)
    network = Network.untrained(Shape(hidden=(8,)), GAME.encoding(GAME.encoders[0]), {}, rng)
    trainer = Trainer(GAME, network, LearnSettings(games=500, horizon=0, learning_rate=0.02))
    lineup = Lineup({0: Bot("biased")}, lambda _, n: np.tile(np.int32([LEARNER, 0]), (n, 1)))
    update, networks, learned = trainer.learner.update, [], []
    monkeypatch.setattr(trainer.learner, "update", lambda *x: learned.append(x[0]) or update(*x))
    for iteration in range(4):
        networks.append(trainer.network)
        trainer.iterate(lineup, Elapsed(iteration, 0), rng)
    for samples, player in zip(learned, [networks[0], *networks[:-1]], strict=True):
        policy = np.asarray(jax.nn.log_softmax(player.outputs(samples.features)[:, :3]))
        played = policy[np.arange(len(policy)), samples.action]
        np.testing.assert_allclose(samples.log_probability, played, atol=1e-5)
    assert not np.allclose(*(each.outputs(samples.features) for each in networks[2:]), atol=1e-3)
