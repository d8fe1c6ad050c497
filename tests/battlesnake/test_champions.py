import re
from pathlib import Path

import numpy as np
import pytest

from snakeleague import Board, Player
from snakeleague.battlesnake.api import wire
from snakeleague.battlesnake.champions import Champions, champion_for, champions
from snakeleague.battlesnake.engine.settings import MODES, Settings
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.games.protocol import started
from snakeleague.players import Bot, Policy, choose_moves, play_matches, play_out
from snakeleague.players.playout import noise_from
from snakeleague.training.recipes.config import overrides_of
from snakeleague.training.recipes.start import first_network


def test_they_are_small_and_the_manual_says_how_each_was_made():
    assert sum(champion.path.stat().st_size for champion in champions()) < 10**7
    manual = (Path(__file__).parents[2] / "docs/champions.md").read_text("utf-8")
    made = re.findall(r"^\| `(\S+)` \|", manual.partition("## How each was made")[2], re.MULTILINE)
    assert sorted(made) == sorted(champion.path.stem for champion in champions())


@pytest.mark.parametrize("ladder", ["standard", "duel", "royale", "constrictor", "blackout"])
def test_each_ladders_recipe_needs_nothing_and_makes_a_network_like_its_champion(ladder):
    config, made = first_network(overrides_of(None, None, {"game.mode": ladder}))
    shipped = champion_for(config.game.rules, config.game.seats).network
    assert (config.init, config.league.members) == (None, ())
    assert (made.shape, made.encoding) == (shipped.shape, shipped.encoding)


@pytest.mark.parametrize(
    ("game", "name"),
    [
        *(({"mode": mode}, mode) for mode in sorted(MODES.keys() - {"wrapped-constrictor"})),
        ({"mode": "wrapped-constrictor"}, "constrictor"),
        ({"mode": "constrictor", "snakes": 2}, "constrictor-duel"),
        ({"mode": "wrapped", "snakes": 2}, "wrapped-duel"),
        ({"mode": "royale", "snakes": 2}, "royale-duel"),
        ({"snakes": 3}, "standard"),
        ({"snakes": 8}, "standard"),
        ({"view_radius": 3, "snakes": 2}, "blackout"),
        ({"mode": "royale", "view_radius": 3}, "royale"),
        ({"mode": "blackout", "view_radius": 0}, "standard-19"),
        ({"size": 7}, "standard-7"),
        ({"size": 25}, "standard-19"),
    ],
)
def test_the_rules_choose_the_champion(game, name):
    settings = Settings(**game)
    assert champion_for(settings.rules, settings.seats).path.stem == name


def test_an_unknown_map_with_hazards_is_played_like_royale():
    body = Board.new("standard", seed=0).to_request("snake-0")
    body["game"]["map"], body["board"]["hazards"] = "unheard-of", [{"x": 0, "y": 0}]
    chosen = Player().decision(wire.parse_request(body))._policy.network
    assert [each.path.stem for each in champions() if each.network is chosen] == ["royale"]


@pytest.mark.parametrize("champion", champions(), ids=lambda champion: champion.path.stem)
def test_each_clearly_beats_the_heuristic_in_its_own_game(champion):
    """In solo that is to outlive it."""
    home = Settings.of_checkpoint(champion.network.game)
    game = Battlesnake(home.for_matches(3000 if home.seats == 1 else 600))
    rng = np.random.default_rng(0)
    (match,) = play_matches(game, Policy(champion.network), [(Bot("heuristic"), 256)], rng)
    assert match.interval[0] > 0.55


def test_champion_changes_its_network_as_snakes_die():
    game = Battlesnake(Settings(turn_limit=300))
    seating, rng = np.zeros((16, 4), np.int32), np.random.default_rng(0)
    seating[:, 2:], batch, duels = 1, started(game, np.arange(16, dtype=np.uint64)), 0
    duel = Policy(champion_for(game.rules, 2).network)
    for moves in play_out(
        batch, {0: Champions(), 1: Bot("random")}, seating, noise_from(rng, seating)
    ):
        two = batch.status.acting & (batch.status.live.sum(1, keepdims=True) == 2) & (seating == 0)
        expected = choose_moves(batch, {0: duel}, seating, np.zeros(seating.shape))[0]
        assert (moves[two] == expected[two]).all()
        duels += two.sum()
    assert duels > 100
