import numpy as np
import pytest

from examples.territory import Boards, Territory
from matrices import ROCK_PAPER_SCISSORS
from snakeleague import SnakeleagueError
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.settings import MODES, Settings
from snakeleague.games import check_game, load_game
from zoo import FACTORIES

GAMES = {mode: Battlesnake(Settings(mode=mode, size=7, turn_limit=60)) for mode in MODES}
GAMES["eight"] = Battlesnake(Settings(snakes=8, turn_limit=60))
GAMES["matrix"] = ROCK_PAPER_SCISSORS
GAMES |= {name: load_game(source) for name, source in FACTORIES.items()}


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_game_keeps_the_contract(game):
    assert check_game(game) is None


@pytest.mark.parametrize(
    ("method", "broken", "promise"),
    [
        ("arrays", lambda self: {"owner": self.owner}, "whole state"),
        (
            "bot_moves",
            lambda self, _, games, *rest: np.random.default_rng().integers(4, size=len(games)),
            "seed",
        ),
    ],
)
def test_a_broken_promise_is_named(monkeypatch, method, broken, promise):
    monkeypatch.setattr(Boards, method, broken)
    with pytest.raises(SnakeleagueError, match=promise):
        check_game(Territory())
