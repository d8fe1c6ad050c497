"""What a request may hold besides the position, and who in it counts as dead."""

import copy
import functools
import json
import operator

import msgspec
import pytest

from boards import request
from snakeleague import Board, Player, SnakeleagueError, observe
from snakeleague.battlesnake.api import corpses, wire
from snakeleague.battlesnake.api.replies import looks_in
from snakeleague.records.positions import board_of
from strange import JUNK

CORNERED = [(0, 0), (0, 1), (0, 2)]
RIVAL = [(5, 5), (5, 4), (5, 3), (5, 2)]
BODY = Board.from_request(request([CORNERED, RIVAL], food=[(7, 7)])).to_request("0")
OF_A_SNAKE = "name latency head length shout squad customizations head.x customizations.color"
UNUSED = [
    *(f"{at}.{name}" for at in ("you", "board.snakes.1") for name in OF_A_SNAKE.split()),
    *(f"game.ruleset.settings.{name}" for name in ("hazardMap", "hazardMapAuthor", "squad")),
    "game.ruleset.settings.squad.sharedHealth",
    "game.ruleset.version",
    "game.source",
    "board.food.0.spawn_turn",
    "you.customizations.tail",
    "unheard-of",
]


def changed(path, value):
    *keys, last = (int(key) if key.isdigit() else key for key in path.split("."))
    body = copy.deepcopy(BODY)
    functools.reduce(operator.getitem, keys, body)[last] = value
    return body


@pytest.mark.parametrize("path", UNUSED)
def test_a_field_that_no_move_needs_may_hold_anything(path):
    player = Player("heuristic")
    for value in [*JUNK, [255, 0, 0], float("nan"), 10**400]:
        body = changed(path, value)
        sent = wire.parse_request(json.dumps(body).encode())
        assert player.move(body) == player.move(sent) == "right"
        assert Board.from_request(body).snakes[1].body == RIVAL
        assert wire.parse_request(msgspec.json.encode(sent)).board.food == sent.board.food


def test_an_odd_field_costs_nothing_but_itself():
    you = wire.parse_request(changed("you.customizations", {"color": [1, 2, 3], "head": "a"})).you
    assert (you.customizations.head, you.length) == ("a", 3)


@pytest.mark.parametrize(
    "path", ["game", "game.id", "game.timeout", "game.ruleset", "game.ruleset.settings.minimumFood"]
)
def test_a_field_that_is_null_takes_its_default(path):
    parsed = wire.parse_request(changed(path, None))
    assert (parsed.rules, parsed.game.timeout) == (wire.parse_request(BODY).rules, 500)


@pytest.mark.parametrize("path", ["you.id", "board.snakes.1.health", "board.width", "game.timeout"])
def test_a_field_that_a_move_needs_is_still_checked(path):
    with pytest.raises(SnakeleagueError, match=f"not a Battlesnake request.*{path.split('.')[-1]}"):
        wire.parse_request(changed(path, [1]))


@pytest.mark.parametrize("name", ["apiversion", "author", "color", "head", "tail", "version"])
def test_a_snakes_greeting_may_hold_anything(name):
    for value in [*JUNK, [255, 0, 0]]:
        looks = looks_in({name: value})
        assert {type(look) for look in msgspec.structs.astuple(looks)} == {str}


@pytest.mark.parametrize("mark", ["elimination", "elimination_event"])
@pytest.mark.parametrize("remains", [{}, {"body": []}, {"body": [None], "health": None}])
def test_a_snake_that_is_marked_as_dead_is_left_out(mark, remains):
    clean, body = request([CORNERED, RIVAL]), request([CORNERED, RIVAL, [(1, 0), (2, 0), (3, 0)]])
    body["board"]["snakes"][1][mark] = None
    body["board"]["snakes"][2] |= {mark: {"cause": "head-collision", "turn": 4}, **remains}
    assert Board.from_request(body).snakes == Board.from_request(clean).snakes
    assert (observe(body)[0] == observe(clean)[0]).all()
    assert Player().move(body) == "right"


def test_nobody_is_taken_for_dead_in_a_live_request():
    """The rival has not moved, and has no latency, as the dead once had on the ladder."""
    player, rival = Player("heuristic"), [(1, 0), (2, 0), (3, 0), (4, 0)]
    for turn, ours in (5, [(0, 1), (0, 2), (0, 3)]), (6, CORNERED):
        body = request([ours, rival], turn=turn)
        body["game"]["ruleset"]["version"], body["you"]["latency"] = "v1.0.0", "40"
        unmarked = request([ours, rival], turn=turn)
        assert [snake.cause for snake in Board.from_request(body).snakes] == ["", ""]
        assert (observe(body)[0] == observe(unmarked)[0]).all()
        assert player.decision(wire.parse_request(body))._position.positions.alive.sum() == 2


@pytest.mark.parametrize(
    "corpse",
    [
        [(-1, 8), (0, 8), (1, 8)],
        [(8, 8), (8, 9), (9, 9), (9, 8), (8, 8)],
        [(5, 4), (6, 4), (7, 4)],
        [(5, 5), (6, 5), (7, 5)],
        [(1, 1), (0, 1), (0, 2)],
    ],
    ids=["wall", "own body", "other body", "lost head-to-head", "under our body"],
)
def test_a_dead_snake_is_known_in_one_stored_request(corpse):
    asked = wire.parse_request(request([CORNERED, RIVAL, corpse]))
    assert [snake.id for snake in corpses.living(asked)] == ["0", "1"]
    assert [snake.id for snake in board_of(asked).snakes] == ["0", "1"]
