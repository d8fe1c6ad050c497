import numpy as np
import pytest

from snakeleague.battlesnake.champions import Champions, champion_for, champions
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.settings import MODES, Rules, Settings
from snakeleague.play import Bot, play_matches
from snakeleague.training.config import resolve, wishes_of


def test_they_are_small_and_each_has_its_config():
    assert sum(champion.path.stat().st_size for champion in champions()) < 10**7
    for champion in champions():
        config = resolve(wishes_of(None, champion.path.with_suffix(".toml"), {}))
        assert (config.game.rules, config.game.seats) == (champion.rules, champion.snakes)


@pytest.mark.parametrize(
    ("game", "name"),
    [
        *(({"mode": mode}, mode) for mode in sorted(MODES.keys() - {"wrapped-constrictor"})),
        ({"mode": "wrapped-constrictor"}, "constrictor"),
        ({"mode": "constrictor", "snakes": 2}, "constrictor-duel"),
        ({"snakes": 3}, "standard"),
        ({"snakes": 8}, "standard"),
        ({"size": 7}, "standard-7"),
        ({"size": 25}, "standard-19"),
    ],
)
def test_the_rules_choose_the_champion(game, name):
    settings = Settings(**game)
    assert champion_for(settings.rules, settings.seats).path.stem == name


def test_an_unknown_map_with_hazards_is_played_like_royale():
    assert champion_for(Rules(map="unheard-of"), 4, True).path.stem == "royale"


@pytest.mark.parametrize("mode", sorted(MODES))
def test_they_play_every_mode(mode):
    game, rng = Battlesnake(Settings(mode=mode, turn_limit=400)), np.random.default_rng(0)
    (tally,) = play_matches(game, Champions(), [(Bot("random"), 20)], rng)
    assert tally.score > 0.8
