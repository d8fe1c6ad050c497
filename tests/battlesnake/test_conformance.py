"""The rules against games that the official engine resolved."""

from collections import Counter, defaultdict
from itertools import pairwise

import pytest
from scipy import stats

from boards import frame_request, traces
from snakeleague import Board

OWN_SPAWN_RULES = ("arcade_maze", "hz_islands_bridges")


def cells(points):
    return sorted(map(tuple, points))


def eligible(board):
    taken = set(board.food)
    for snake in board.snakes:
        if not snake.cause:
            x, y = snake.body[0]
            taken |= {*snake.body, (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)}
    return {(x, y) for x in range(board.width) for y in range(board.height)} - taken


def check_hazards(game, before, moves, after, frame):
    expected = cells(frame["hazards"])
    if "royale" in (game["ruleset"], game["map"]):
        shrunk = (Board.from_request(before, seed=seed).step(moves) for seed in range(60))
        assert any(cells(board.hazards) == expected for board in shrunk)
    elif game["map"] in ("standard", "snail_mode"):
        assert cells(after.hazards) == expected


def check_game(game):
    for frame, following in pairwise(game["frames"]):
        before = frame_request(game, frame)
        moves = {str(i): move for i, move in enumerate(frame["moves"]) if move is not None}
        after = Board.from_request(before).step(moves, spawn=False)
        assert after.turn == following["turn"]
        for snake in after.snakes:
            true = following["snakes"][int(snake.id)]
            killer = None if true["by"] is None else str(true["by"])
            assert (snake.health, snake.cause, snake.killer) == (
                true["health"],
                true["cause"],
                killer,
            )
            assert snake.body == [tuple(cell) for cell in true["body"]]
        assert cells(after.food + following["spawned"]) == cells(following["food"])
        check_hazards(game, before, moves, after, following)
        missing = game["settings"]["minimumFood"] - len(after.food)
        if game["map"] not in OWN_SPAWN_RULES and (following["spawned"] or missing > 0):
            ours = set(Board.from_request(before, seed=1).step(moves).food) - set(after.food)
            assert ours | set(cells(following["spawned"])) <= eligible(after)
            assert missing <= 0 or len(ours) == len(following["spawned"])
    return len(game["frames"]) - 1


def test_sampled_traces():
    assert sum(map(check_game, traces())) > 1000


def test_reference_traces(shared, stride):
    files = [f for f in (shared / "conformance").glob("*.gz") if f.name != "starts.jsonl.gz"]
    turns = 0
    for file in files:
        for index, game in enumerate(traces(file)):
            turns += len(game["frames"]) - 1
            if index % stride == 0:
                check_game(game)
    assert turns == 90_839


def start_facts(heads, food):
    """Counts that pin down the distribution of starts, one sample of each per board."""
    (x, y), (last_x, last_y) = heads[0], heads[-1]
    return {
        "first head": (x, y),
        "last head": (last_x, last_y),
        "gap": abs(x - last_x) + abs(y - last_y),
        "food count": len(food),
        "nearest food": min([(abs(a - x) + abs(b - y), a - x, b - y) for a, b in food] or [()]),
    }


def test_starts_agree_with_the_official_engine(shared):
    setups = defaultdict(list)
    for game in traces(shared / "conformance" / "starts.jsonl.gz"):
        frame = game["frames"][0]
        setups[game["ruleset"], game["width"], game["height"], len(frame["snakes"])].append(
            start_facts([snake["body"][0] for snake in frame["snakes"]], frame["food"])
        )
    assert len(setups) == 14
    for (mode, *size, snakes), theirs in setups.items():
        boards = [Board.new(mode, size=size, snakes=snakes, seed=seed) for seed in range(900)]
        ours = [start_facts([snake.body[0] for snake in b.snakes], b.food) for b in boards]
        for fact in ours[0]:
            counts = [Counter(sample[fact] for sample in side) for side in (theirs, ours)]
            table = [[count[key] for key in counts[0] + counts[1]] for count in counts]
            assert stats.chi2_contingency(table).pvalue > 1e-4, (mode, size, snakes, fact)


@pytest.mark.parametrize(("chance", "rate"), [(0, 0), (1, 0), (15, 0.14), (100, 0.99)])
def test_food_appears_at_the_official_rate_on_uniform_cells(chance, rate):
    body = Board.new("duel", size=7, seed=0, food_spawn_chance=chance).to_request("snake-0")
    plain = Board.from_request(body).step({}, spawn=False)
    spawned = Counter()
    for seed in range(3000):
        spawned.update(set(Board.from_request(body, seed=seed).step({}).food) - set(plain.food))
    assert stats.binomtest(spawned.total(), 3000, rate).pvalue > 1e-3
    if rate:
        assert set(spawned) == eligible(plain)
        assert stats.chisquare(list(spawned.values())).pvalue > 1e-3
