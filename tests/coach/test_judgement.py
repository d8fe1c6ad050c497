import json

import pytest

from boards import request
from snakeleague import Board, SnakeleagueError
from snakeleague.coach.judgement import Judgement
from snakeleague.coach.position import Position, completed
from snakeleague.coach.punishment import punish
from snakeleague.coach.story import cast_of, deaths_in

FAR = [(8, 8), (8, 7), (8, 6), (8, 5), (8, 4)]
POCKET = [(2, 0), (2, 1), (1, 1), (0, 1), *((0, y) for y in range(2, 9))]
ME = [(5, 5), (5, 4), (5, 3), (5, 2)]
LONGER = [(6, 6), (7, 6), (8, 6), (9, 6), (9, 5), (9, 4), (9, 3)]
HOOKED = [(8, 10), (8, 9), (9, 9), (10, 9), (10, 10)]
OUTSIDE = [(8, 8), *((7, y) for y in range(8, 2, -1))]
MISTAKES = {
    "dead-end": (request([POCKET, FAR]), "left", "trapped"),
    "head-to-head": (request([ME, [(7, y) for y in range(5, 10)]]), "right", "head-collision"),
    "starved": (request([ME, FAR], food=[(3, 5)], health=[2, 90]), "right", "out-of-health"),
    "crash": (request([ME, FAR]), "down", "snake-self-collision"),
    "cut-off": (request([HOOKED, OUTSIDE]), "right", ""),
}


@pytest.mark.parametrize("kind", MISTAKES)
def test_a_mistake_is_wrong_and_named_by_its_punishment(kind):
    body, move, end = MISTAKES[kind]
    judgement = Judgement.of(board := Board.from_request(body, seed=0), "0", 500)
    assert move not in judgement.acceptable
    assert judgement.safest in judgement.acceptable
    found = punish(board, "0", judgement.options[move].punishment, 500)
    assert (found.kind, found.line[0]["0"]) == (kind, move)
    assert found.end == end or (found.end and not end)


def test_neither_a_near_tie_nor_a_guess_is_wrong():
    open_board = Board.from_request(request([ME, FAR[:4]]), seed=0)
    assert Judgement.of(open_board, "0", 200).acceptable == ["up", "right", "left"]
    # Both ways out lie next to the longer head, which can take only one of them.
    guess = request([[(5, 5), (4, 5), (4, 4), (5, 4), (5, 3), (5, 2)], LONGER])
    assert {"up", "right"} <= set(Judgement.of(Board.from_request(guess), "0", 200).acceptable)


@pytest.mark.parametrize("known", [{}, {"0": "left"}, {"0": "up"}])
def test_a_snake_with_no_way_out_was_trapped(known):
    board = Board.from_request(request([[(0, 0), (1, 0), *POCKET], FAR]))
    after = board.step({"0": "left", "1": "up"} | known)
    real = after if known else Board.from_request(after.to_request("1"))
    (death,) = deaths_in(completed(Position(board, known), real), cast_of([board]))
    assert death.text == "was trapped"


def test_analyse_judges_one_position(command, tmp_path):
    (path := tmp_path / "position.json").write_text(json.dumps(MISTAKES["dead-end"][0], indent=2))
    found = json.loads(command("analyse", path, "--json", "--simulations=100").out)
    assert found["acceptable"] == ["right"]
    assert found["moves"]["right"]["probability"] > 0.9 > 0.1 > found["moves"]["left"]["worst"]
    assert "left   wrong" in command("analyse", path, "--simulations=100").out
    with pytest.raises(SnakeleagueError, match="one position"):
        command("analyse", path, "--out", tmp_path / "page.html")
