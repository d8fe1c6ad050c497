import json

import pytest

from boards import request
from snakeleague import Board, SnakeleagueError
from snakeleague.battlesnake.api.wire import parse_request
from snakeleague.coach.judgement import Judgement
from snakeleague.coach.lines import play_line
from snakeleague.coach.position import Position, completed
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
def test_a_mistake_is_wrong_and_its_line_punishes_it(kind):
    body, move, end = MISTAKES[kind]
    judgement = Judgement(parse_request(body), 500)
    assert move not in judgement.acceptable
    assert judgement.better_than(move)[0] in judgement.acceptable
    line = play_line(judgement.board, "0", judgement.options[move].punishment, 500)
    assert line.moves[0]["0"] == move
    assert line.end == end or (line.end and not end)


def test_neither_a_near_tie_nor_a_guess_is_wrong():
    open_board = parse_request(request([ME, FAR[:4]]))
    assert Judgement(open_board, 200).acceptable == ["up", "right", "left"]
    # Both ways out lie next to the longer head, which can take only one of them.
    guess = request([[(5, 5), (4, 5), (4, 4), (5, 4), (5, 3), (5, 2)], LONGER])
    assert {"up", "right"} <= set(Judgement(parse_request(guess), 200).acceptable)


def test_every_side_of_a_royale_zone_is_tried_as_the_one_that_shrinks():
    for turn in 24, 49, 74:
        settings = {"royale": {"shrinkEveryNTurns": 25}}
        body = request([ME, FAR], map="royale", settings=settings, turn=turn)
        draws = Judgement(parse_request(body), 1)._draws
        assert len({tuple(draw.step({}).hazards) for draw in draws}) == 4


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
    assert found["moves"]["right"]["worst"] > 0.3 > 0.1 > found["moves"]["left"]["worst"]
    assert "left   wrong" in command("analyse", path, "--simulations=100").out
    with pytest.raises(SnakeleagueError, match="one position"):
        command("analyse", path, "--out", tmp_path / "page.html")
