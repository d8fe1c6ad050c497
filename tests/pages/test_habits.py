"""Each measure must tell a scripted player that has its habit from one that plainly lacks it."""

import numpy as np
import pytest

from snakeleague.battlesnake.api.coordinates import body_of, food_of
from snakeleague.battlesnake.engine.settings import Settings
from snakeleague.players import Bot
from snakeleague.ratings.shares import Share
from snakeleague.views.report.habits import Quiz, against_heuristic
from snakeleague.views.report.probe import self_play

DUEL = Settings(mode="duel", size=9, food_spawn_chance=40)
STEPS = (0, 1), (1, 0), (0, -1), (-1, 0)


def apart(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


class Script:
    """Takes the safe move that `liking(cell, own body, rival's body, nearest food)` puts first."""

    def __init__(self, liking):
        self.liking = liking

    def moves(self, batch, games, seats, noise):
        moves = []
        for game, seat, luck in zip(games, seats, noise, strict=True):
            me, rival = (body_of(batch.states[game], snake) for snake in (seat, 1 - seat))
            food = min(food_of(batch.states[game]), key=lambda cell: apart(cell, me[0]))
            likings = [
                (
                    self.liking((me[0][0] + STEPS[m][0], me[0][1] + STEPS[m][1]), me, rival, food),
                    (luck * 7 * (m + 1)) % 1,
                    m,
                )
                for m in batch.safe_moves(game, seat) or [0]
            ]
            moves.append(max(likings)[2])
        return np.int8(moves)


def patient(cell, me, rival, food):
    first = (apart(me[0], food), -len(me)) < (apart(rival[0], food), -len(rival))
    return apart(cell, food) * (-1 if first else 1)


def sated(cell, me, rival, food):
    return apart(cell, food) * (1 if len(me) + len(rival) > 17 else -1)


GREEDY = Script(lambda cell, me, rival, food: -apart(cell, food))
ASCETIC = Script(lambda cell, me, rival, food: apart(cell, food))
SHY = Script(lambda cell, me, rival, food: apart(cell, rival[0]))
BOLD = Script(lambda cell, me, rival, food: -apart(cell, rival[0]))


@pytest.fixture(scope="module")
def quiz():
    played = self_play(DUEL, {"heuristic": Bot("heuristic")})
    return Quiz(played.positions, played.origins)


def test_tracking(quiz):
    shy, bold = quiz.put_to(SHY), quiz.put_to(BOLD)
    assert (shy["dodges"].value, shy["strikes"].value) == (1, 0)
    assert (bold["dodges"].value, bold["strikes"].value) == (0, 1)


def test_patience_and_endgame_sense_are_neither_greed_nor_indifference(quiz):
    for player in GREEDY, ASCETIC:
        found = quiz.put_to(player)
        assert abs(found["patience"].value) < 0.1
        assert abs(found["endgame"].value) < 0.1
    assert quiz.put_to(Script(patient))["patience"].value > 0.7
    assert quiz.put_to(Script(sated))["endgame"].value > 0.7
    aimless = quiz.put_to(Bot("random"))["patience"]
    assert abs(aimless.value) < aimless.margin < 0.2


def test_space_and_head_to_heads():
    def central(cell, me, rival, food):
        return -max(abs(cell[0] - 4), abs(cell[1] - 4))

    def careful(cell, me, rival, food):
        return (apart(cell, rival[0]) == 1) * (100 if len(me) > len(rival) else -100) - apart(
            cell, food
        )

    players = Script(central), Script(lambda *seen: -central(*seen)), BOLD, Script(careful)
    centre, rim, bold, hunter = against_heuristic(DUEL, players)
    assert centre["centre"].value > 0.8 > 0.1 > rim["centre"].value
    assert centre["territory"].value > rim["territory"].value + 0.15
    assert bold["head_to_heads"].value < 0.3
    assert not hunter["head_to_heads"].value < 0.5


def test_a_repeated_game_narrows_no_interval():
    hits, cases = np.array([3.0, 9.0, 5.0]), np.full(3, 10.0)
    once, thrice = Share.of(hits, cases), Share.of(hits.repeat(3), cases.repeat(3), np.full(9, 3))
    assert (thrice.value, thrice.margin) == pytest.approx((once.value, once.margin))
