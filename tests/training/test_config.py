import contextlib

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata

from boards import DATA
from runs import TINY_FLAGS
from snakeleague import SnakeleagueError, train
from snakeleague.battlesnake.engine.settings import Rewards
from snakeleague.games import started
from snakeleague.players import Bot, choose_moves
from snakeleague.training.league import advice
from snakeleague.training.league.settings import LeagueSettings
from snakeleague.training.learn.settings import Elapsed, LearnSettings, SearchSettings
from snakeleague.training.recipes.config import as_tree, flattened, nested, overrides_of, resolve

KEYS = [key for key, _ in flattened(as_tree(resolve({})))] + ["game.snakes", "game.height"]


def test_the_tutorial_preset_is_the_classic_recipe():
    config = resolve(overrides_of("tutorial", None, {}))
    learn, league = config.learn, config.league
    assert (config.iterations, config.minutes, learn.games, learn.horizon) == (1000, None, 10, 0)
    assert (learn.algorithm, learn.gamma, learn.learning_rate) == ("reinforce", 0.99, 1e-3)
    assert [learn.epsilon.at(Elapsed(0, part)) for part in (0, 1)] == [0.2, 0.01]
    assert (league.matchmaking, league.self_play, league.greedy_opponents) == ("mixed", 0, True)
    assert (league.snapshot_every, league.gate_games, league.gate_score) == (10, 50, 0.55)


def test_settings_override_the_file_which_overrides_the_preset(tmp_path):
    path = tmp_path / "c.toml"
    path.write_bytes("\ufeffminutes = 2\r\n[learn]\r\ngames = 20\r\ngamma = 0.9\r\n".encode())
    config = resolve(overrides_of("tutorial", path, {"learn.gamma": 0.8}))
    assert (config.minutes, config.iterations) == (2, None)
    assert (config.learn.algorithm, config.learn.games, config.learn.gamma) == (
        "reinforce",
        20,
        0.8,
    )


@pytest.mark.parametrize("preset", [None, "tutorial"])
def test_a_resolved_config_resolves_to_itself(preset):
    config = resolve(overrides_of(preset, None, {}))
    assert resolve(msgspec.toml.decode(msgspec.toml.encode(as_tree(config)))) == config


def test_a_runs_config_can_be_reused_for_another_mode_and_size():
    game = resolve(
        overrides_of(None, DATA / "run-1/config.toml", {"game.mode": "royale", "game.size": 9})
    ).game
    assert (game.seats, game.rules.width, game.rules.height) == (4, 9, 9)


@pytest.mark.parametrize("run", ["run-1", "run-2"])
def test_a_stored_config_keeps_every_value(run):
    stored = overrides_of(None, DATA / run / "config.toml", {})
    kept = dict(flattened(as_tree(resolve(stored))))
    assert dict(flattened(stored | {"version": 3})).items() <= kept.items()


def test_a_config_of_format_1_has_that_formats_defaults():
    config = resolve({"version": 1, "init": "champion"})
    learn = config.learn
    assert (config.encoder, config.network.outcomes) == ("features-1", False)
    assert (learn.optimizer, learn.keep, learn.warmup, learn.games) == ("adam", 1, 0, 1024)


def test_a_config_of_format_2_goes_on_learning_as_it_did():
    learn = resolve({"version": 2}).learn
    assert (learn.overlap, learn.quantised, learn.clip) == (False, False, 0.2)


@pytest.mark.parametrize(
    "settings",
    [{"learn.algorithm": "a2c"}, {"learn.loss": "a2c"}, {"game": "kuhn"}, {"version": 1}],
    ids=str,
)
def test_only_the_default_recipe_learns_from_an_older_networks_games(settings):
    learn = resolve(nested(settings)).learn
    assert (learn.overlap, learn.clip) == (False, 0.2)


@pytest.mark.parametrize("mode", ["standard", "royale", "constrictor"])
@pytest.mark.parametrize("version", [1, 2])
def test_an_older_config_keeps_its_rewards_and_encoder_on_every_ladder(mode, version):
    config = resolve({"version": version, "game": {"mode": mode}})
    assert (config.game.rewards, config.encoder) == (Rewards(), f"features-{version}")
    assert (config.learn.opening, config.learn.gae_lambda) == (0, 0.88 if version == 1 else 0.85)


@pytest.mark.parametrize("snakes", [3, 4, 6])
def test_the_default_recipe_pays_each_snake_its_payoff(snakes):
    game = resolve({"game": {"mode": "constrictor", "snakes": snakes, "size": 7}}).playable()
    batch, rng = started(game, np.arange(200, dtype=np.uint64)), np.random.default_rng(0)
    seating, paid = np.zeros((200, snakes), np.int32), 0
    while not batch.status.over.all():
        moves, _ = choose_moves(batch, {0: Bot("random")}, seating, rng.random(seating.shape))
        paid += batch.step(moves)
    places = rankdata(-batch.status.score, axis=1)
    assert (places % 1).any()
    np.testing.assert_allclose(paid, 1 - 2 * (places - 1) / (snakes - 1), atol=1e-6)


def test_the_settings_show_the_defaults_that_train_has():
    config = resolve({"learn": {"shards": 1}})
    assert (config.learn, config.league) == (LearnSettings(), LeagueSettings())
    assert config.search == SearchSettings()


@pytest.mark.parametrize("start", [{}, {"game": "kuhn"}, {"learn.algorithm": "a2c"}], ids=str)
def test_restating_a_default_changes_nothing(start):
    config = resolve(nested(start))
    for key, value in flattened(as_tree(config)):
        assert resolve(nested(start | {key: value})) == config, key


@pytest.mark.parametrize(
    "league", [{"members": ["random"]}, {"matchmaking": "pfsp"}, {"exploiter_every": 2}], ids=str
)
def test_a_choice_of_opponents_moves_no_share_and_is_warned_of_if_they_are_hardly_met(league):
    settings = resolve({"league": league}).league
    assert settings.self_play == 0.9
    assert f"{next(iter(league))} will have little" in advice.about_settings(settings)["hardly-met"]
    assert not advice.about_settings(resolve({"league": league | {"self_play": 0.5}}).league)


def test_constrictor_warns_that_the_heuristic_leaves_a_member_few_games():
    settings = resolve({"game": {"mode": "constrictor"}, "league": {"members": ["random"]}}).league
    said = advice.about_settings(settings)["hardly-met"]
    assert "only 1% of games are against the pool; lower league.anchor, which is 0.9" in said


def test_train_says_which_defaults_moved_and_what_has_little_effect(command, tmp_path):
    said = command("train", "--out", tmp_path, "--iterations=1", "--member=random", *TINY_FLAGS).err
    assert "Your settings move these defaults: learn.gamma=0.997\n" in said
    assert "league.members will have little effect, as only 10% of games" in said
    said = command("train", "--out", tmp_path / "rps", "--iterations=1", "--game=rps").err
    assert f"defaults. {tmp_path / 'rps/config.toml'} has every value." in said


def test_a_trained_start_has_a_gentle_schedule_unless_one_is_given():
    usual, gentle = (resolve(start).learn for start in ({}, {"init": "champion", "minutes": 0.2}))
    assert gentle.learning_rate.start < usual.learning_rate.start / 10
    assert min(gentle.warmup, gentle.max_kl) > 0
    assert resolve({"init": "x", "learn": {"learning_rate": 0.1}}).learn.learning_rate == 0.1


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"gamma": 0.9}, "unknown setting gamma; did you mean learn.gamma"),
        ({"leage.bots": 0.1}, "did you mean league"),
        ({"learn.gamma": float("nan")}, "learn.gamma"),
        ({"learn.algorithm": "dqn"}, "learn.algorithm: 'dqn' is none of ppo, a2c, reinforce"),
        ({"learn.entropy.shape": "flat"}, "none of linear, cosine, exponential"),
        ({"init": __file__}, "test_config.py has no weights"),
        ({"minutes": 1, "iterations": 1}, "not both"),
        ({"minutes": -1}, "minutes"),
        ({"game.mode": "squad"}, "unknown mode"),
        ({"league.self_play": 0.8, "league.bots": 0.3}, "more than 1"),
        ({"league.bots": 0.3}, "set league.self_play to 0.7 or less"),
        ({"network.kind": "cnn", "encoder": "features-1"}, "needs planes"),
        ({"learn.games": 20_000}, "with learn.overlap"),
        ({"learn.games": 60_000, "learn.horizon": 4000}, "lower learn.games"),
        ({"init": "nowhere"}, "nowhere"),
        ({"init": str(DATA / "run-1"), "network.hidden": [99]}, "network.hidden is"),
        ({"version": 4}, "format version 4"),
    ],
)
def test_bad_settings_are_named_and_leave_no_folder(tmp_path, settings, cause):
    with pytest.raises(SnakeleagueError, match=cause):
        train(tmp_path / "run", settings=settings)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a = ", "not valid TOML"),
        ("a = 1".encode("utf-16"), "not UTF-8"),
        (b"#" * 10**5, "at most"),
    ],
    ids=["syntax", "encoding", "size"],
)
def test_a_bad_file_is_named(tmp_path, content, cause):
    (tmp_path / "c.toml").write_bytes(content)
    with pytest.raises(SnakeleagueError, match=f"c.toml.*{cause}"):
        overrides_of(None, tmp_path / "c.toml", {})


@given(
    key=st.sampled_from([*KEYS, "game", "learn", "learn.entropy"]),
    value=st.sampled_from([-1, 0, 1, 2.5, 10**30, float("inf"), "x", True, [], [0], {"a": 1}]),
)
def test_any_value_is_taken_as_it_is_or_refused(key, value):
    with contextlib.suppress(SnakeleagueError):
        assert dict(flattened(as_tree(resolve(nested({key: value})))))[key] == value
