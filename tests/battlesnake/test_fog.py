"""Fog: nobody peeks, requests are those of hisss, and a server remembers as the simulator does."""

import gzip
import json
from pathlib import Path

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import snakeleague
from snakeleague import Board, SnakeleagueError
from snakeleague.battlesnake.api import wire
from snakeleague.battlesnake.api.bodies import Scene, blank_snakes
from snakeleague.battlesnake.api.coordinates import body_of, food_of, record_of
from snakeleague.battlesnake.encoders import COMPILED, ENCODERS
from snakeleague.battlesnake.engine.settings import MODES, Rules, Settings
from snakeleague.battlesnake.engine.state import ALIVE, MOVES, ROW, STARVED
from snakeleague.battlesnake.fog.requests import Pasts
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.search.objective import rewards_for
from snakeleague.games import started
from snakeleague.players import Bot, choose_moves, play_out, resolve_player
from snakeleague.players.playout import noise_from
from snakeleague.search.effort import Goal
from snakeleague.training.recipes.config import overrides_of
from snakeleague.training.recipes.start import first_network

HISSS = Path(__file__).parents[1] / "data" / "hisss-blackout.json.gz"
BLACKOUT = Battlesnake(Settings(mode="blackout"))
IDS = [f"snake-{seat}" for seat in range(4)]
FIRST = np.zeros(1, np.intp)


def fogged(mode, radius=3, **rules):
    return Battlesnake(Settings(mode=mode, view_radius=radius, **rules))


def turns_of(game, seed, turns=150, games=1):
    """Yield one batch on each turn of games between `heuristic`s."""
    batch = started(game, np.arange(seed, seed + games, dtype=np.uint64))
    seating = np.zeros((games, game.seats), np.int32)
    noise = noise_from(np.random.default_rng(seed), seating)
    for _ in zip(range(turns), play_out(batch, {0: Bot("heuristic")}, seating, noise)):  # noqa: B905
        yield batch


def seen(batch, seat, encoder="fog-1"):
    view = batch.observe(encoder, FIRST, np.array([seat]))
    return view.features.tolist(), view.moves.tolist()


def request_to(batch, seat):
    snakes = blank_snakes(IDS[: batch.positions.snakes])
    scene = Scene(batch.rules, wire.game_info(batch.rules, "game"), snakes)
    scene.show(batch)
    return json.loads(scene.body(seat))


def put(batch, turn, snakes, food):
    """Write a position over a batch's one game, and let all look. A snake is (body, health)."""
    bodies = [
        wire.SnakeBody(id=name, health=health, body=[wire.Point(*cell) for cell in body])
        for name, (body, health) in zip(IDS, snakes, strict=False)
    ]
    rules = msgspec.structs.replace(batch.rules, view_radius=0)
    board = wire.BoardBody(rules.height, rules.width, bodies, [wire.Food(*cell) for cell in food])
    record = record_of(wire.Request(turn=turn, board=board), rules)
    record["cause"][0, : len(snakes)] = [ALIVE if health else STARVED for _, health in snakes]
    batch.states.view(np.uint8)[:] = record.view(np.uint8)
    batch.resumed().look()


def otherwise(batch, seat, known_food, rng):
    """Return a batch's position with all that the seat cannot see drawn anew."""
    g, rules = batch.states[0], batch.rules
    own = body_of(g, seat)
    cells = [(x, y) for x in range(rules.width) for y in range(rules.height)]
    (x, y), radius = own[0], rules.view_radius
    hidden = {(a, b) for a, b in cells if abs(a - x) + abs(b - y) > radius}
    spare = sorted(hidden - {*own, *known_food, *food_of(g)})
    rng.shuffle(spare)
    snakes = []
    for other in range(g["snakes"]):
        body, health = [], int(rng.integers(1, 101))
        for cell in dict.fromkeys(body_of(g, other)):
            if cell not in hidden:
                body.append(cell)
            elif not body or body[-1] not in hidden:
                body += [spare.pop() for _ in range(rng.integers(1, 4))]
        body += body[-1:] * int(rng.integers(2))
        if other == seat:
            body, health = own, int(g["health"][seat])
        snakes.append((body, health) if g["cause"][other] == ALIVE else ([spare.pop()], 0))
    # Food out of view may have been eaten or not. None can appear, as all would see that.
    food, logged = food_of(g), batch.fog.logs["spawned"][0]
    shown = [c for c in food if c not in hidden or logged[(c[1] + 1) * ROW + c[0] + 1] == g["turn"]]
    return snakes, shown, [cell for cell in known_food if cell in hidden and rng.random() < 0.5]


@pytest.fixture(scope="module")
def players():
    names = "champion", "champion,simulations=20", "heuristic", "random", "level-8"
    return [resolve_player(name, BLACKOUT).agent_for(BLACKOUT) for name in names]


def played_by(agent, batch, seat):
    seating = np.where(np.arange(4) == seat, 0, -1).astype(np.int32)[None]
    return choose_moves(batch, {0: agent}, seating, np.full((1, 4), 0.3))[0][0, seat]


@settings(max_examples=8)
@given(st.integers(0, 2**32), st.integers(0, 3), st.integers(1, 5))
def test_a_seat_does_the_same_whatever_it_has_never_seen(players, seed, seat, radius):
    game, rng = fogged("blackout", radius), np.random.default_rng(seed)
    twin, known_food, differences = game.batch(1), set(), 0
    for turn, batch in enumerate(turns_of(game, seed, 80)):
        if not batch.status.acting[0, seat]:
            break
        snakes, shown, unseen = otherwise(batch, seat, sorted(known_food), rng)
        old = [cell for cell in unseen if cell not in shown]
        twin.fog.logs.view(np.uint8)[:] = batch.fog.logs.view(np.uint8)
        for x, y in old:
            twin.fog.logs["food"][0, y + 1] |= 2 << x
            twin.fog.logs["spawned"][0, (y + 1) * ROW + x + 1] = -1
        put(twin, turn, snakes, shown + old)
        known_food |= set(shown)
        differences += (twin.positions.length != batch.positions.length).any()
        assert request_to(twin, seat) == request_to(batch, seat)
        for encoder in ENCODERS if turn % 8 == 0 else ["fog-1"]:
            assert seen(twin, seat, encoder) == seen(batch, seat, encoder)
        for agent in players if turn % 8 == 0 else ():
            assert played_by(agent, twin, seat) == played_by(agent, batch, seat)
    assert differences


@pytest.mark.parametrize("mode", [mode for mode in MODES if mode != "blackout"])
def test_requests_build_the_memory_that_the_simulator_does(mode):
    pasts, compared = Pasts(), 0
    for batch in turns_of(fogged(mode, shrink_every=10), seed=1, turns=70):
        for seat in batch.status.acting[0].nonzero()[0].tolist():
            position, found = pasts.position_of(wire.parse_request(request_to(batch, seat)))
            assert (found, seen(position, found)) == (seat, seen(batch, seat))
            compared += 1
    assert compared > 10


@pytest.mark.parametrize("mode", ["standard", "constrictor", "wrapped"])
@pytest.mark.parametrize("radius", [1, 4])
def test_what_a_seat_is_sure_of_is_true(mode, radius):
    for batch in turns_of(fogged(mode, radius), seed=2, turns=250, games=16):
        acting, memories = batch.status.acting, batch.fog.memories
        rivals = acting[:, :, None] & acting[:, None] & ~np.eye(4, dtype=bool)
        assert (memories["least"][..., :4] <= batch.positions.length[:, None])[rivals].all()
        now = memories["head_seen"][..., :4] == batch.status.turn[:, None, None]
        assert (memories["head"] == batch.states["head"][:, None])[..., :4][rivals & now].all()


def test_a_radius_that_covers_the_board_leaves_only_health_to_guess():
    for batch in turns_of(fogged("standard", 20), seed=3):
        seat = int(batch.status.acting[0].argmax())
        guess, living = batch.known_to(0, seat).states[0], batch.status.acting[0].nonzero()[0]
        assert food_of(guess) == food_of(batch.states[0])
        assert [body_of(guess, s) for s in living] == [body_of(batch.states[0], s) for s in living]


def test_a_seat_remembers_food_and_how_long_a_rival_must_be():
    batch = fogged("duel", 2).batch(1)
    rival = [(7 - index, 1) for index in range(7)]
    for turn in range(4):
        own = [(5, 2 + turn)] * 3
        put(batch, 10 + turn, [(own, 90), (rival, 90)], [(4, 3)])
        rival = [(min(rival[0][0] + 1, 10), 1), *rival[:-1]]
    guess = batch.known_to(0, 0).states[0]
    assert food_of(guess) == [(4, 3)]
    assert batch.fog.memories["least"][0, 0, 1] == 5  # Three were seen, with more at each end.
    assert not request_to(batch, 0)["board"]["food"]


def as_we_write(request):
    """Return a request of hisss with null for its hidden runs, and without its dead."""
    snakes = [each for each in request["board"]["snakes"] if "elimination" not in each]
    return {
        "turn": request["turn"],
        "radius": request["game"]["ruleset"]["settings"]["viewRadius"],
        "food": sorted(tuple(each.values()) for each in request["board"]["food"]),
        "snakes": [
            [each["id"], each["health"], each["length"], len(each["customizations"]["color"])]
            + [cell if cell and cell["x"] >= 0 else None for cell in (each["head"], *each["body"])]
            for each in (*snakes, request["you"])
        ],
    }


def compare_with_hisss(games):
    """Return how many requests agree with ours, and give the simulator's observation."""
    count = 0
    for turns in games:
        batch = BLACKOUT.batch(1)
        for turn, told in enumerate(turns):
            snakes = dict.fromkeys(IDS, ([(0, 0)], 0))
            for snake in told["whole"]["snakes"]:
                body = [(cell["x"], cell["y"]) for cell in snake["body"]]
                body += body[-1:] * (snake["length"] - len(body))
                snakes[snake["id"]] = body, snake["health"]
            food = [(cell["x"], cell["y"]) for cell in told["whole"]["food"]]
            put(batch, turn, [*snakes.values()], food)
            for request in told["requests"]:
                seat = IDS.index(request["you"]["id"])
                assert as_we_write(request_to(batch, seat)) == as_we_write(request)
                observation, _, _ = snakeleague.observe(request, "fog-1")
                assert [(32 * observation).tolist()] == seen(batch, seat)[0]
                count += 1
    return count


def test_requests_agree_with_hisss_which_gives_each_one_a_new_game_id():
    assert compare_with_hisss(json.loads(gzip.decompress(HISSS.read_bytes()))) > 200


def test_a_player_that_joins_late_or_misses_turns_moves_safely_and_catches_up():
    steady, restarted, agreed = snakeleague.Player(), snakeleague.Player(), []
    for turn, batch in enumerate(turns_of(BLACKOUT, seed=5, turns=120)):
        assert batch.status.acting[0, 0]
        wanted = steady.move(body := request_to(batch, 0))
        if turn >= 60 and turn % 7:
            move = restarted.move(body)
            assert restarted.move(body) == move  # A request that is sent again changes nothing.
            assert MOVES.index(move) in batch.safe_moves(0, 0)
            agreed.append(move == wanted)
    assert np.mean(agreed) > 0.6


def test_another_position_on_the_same_turn_is_not_taken_for_the_first():
    last = [[*turns_of(BLACKOUT, seed, turns=20)][-1] for seed in (1, 2)]
    one, other = (request_to(batch, 0) for batch in last)
    alone = snakeleague.observe(other | {"game": other["game"] | {"id": "alone"}}, "fog-1")
    snakeleague.observe(one, "fog-1")
    np.testing.assert_equal(snakeleague.observe(other, "fog-1"), alone)


@given(st.data())
def test_any_fogged_request_gets_a_move_or_a_clear_error(data):
    cell = st.fixed_dictionaries({"x": st.integers(-1, 14), "y": st.integers(0, 14)})
    pasts, body = Pasts(), Board.new("blackout", seed=0).to_request("snake-0")
    for _ in range(4):
        body["turn"] = data.draw(st.integers(0, 4) | st.integers(0, 10**6))
        body["game"]["ruleset"]["settings"]["viewRadius"] = data.draw(st.integers(1, 40))
        for snake in body["board"]["snakes"][1:]:
            snake["body"] = data.draw(st.lists(cell | st.none(), min_size=1, max_size=12))
        try:
            position, seat = pasts.position_of(wire.parse_request(body))
        except SnakeleagueError as error:
            assert "off the board" in str(error)  # noqa: PT017
        else:
            assert max(seen(position, seat)[1][0]) >= 0


def test_hidden_cells_without_a_radius_are_refused_and_not_taken_for_deaths():
    body = Board.new("blackout", seed=0).to_request("snake-0")
    del body["game"]["ruleset"]["settings"]["viewRadius"]
    with pytest.raises(SnakeleagueError, match=r"snake-1.*hidden.*viewRadius"):
        snakeleague.Player().move(body)


def test_a_network_that_never_met_fog_can_start_a_run_with_its_encoder():
    settings = {"game.mode": "royale", "game.view_radius": 3, "init": "champion"}
    (_, plain), (config, wide) = (
        first_network(overrides_of(None, None, settings | more))
        for more in ({}, {"encoder": "fog-1"})
    )
    *_, batch = turns_of(config.playable(), seed=0, turns=30)
    views = [batch.observe(n.encoding.name, *batch.status.acting.nonzero()) for n in (plain, wide)]
    assert (plain.encoding.name, wide.encoding.name) == ("features-3", "fog-1")
    outputs = plain.outputs(views[0].features), wide.outputs(views[1].features)
    np.testing.assert_allclose(*outputs, atol=1e-4)


def test_only_the_fog_encoder_has_its_width():
    widths = [encoder.features.itemsize for encoder in COMPILED.values()]
    assert widths.count(COMPILED["fog-1"].features.itemsize) == 1


def test_a_search_plays_for_the_contests_points_but_shuns_a_draw():
    network = resolve_player("champion", BLACKOUT).network_for(BLACKOUT)
    _, own, rivals, *_ = rewards_for(network, (True,) * 4, Goal("ladder"), 0)
    assert (own.win, own.second, own.third, own.loss) == (1, 0, -1, -1)
    assert (own.draw, rivals.draw) == (-0.5, 0.5)
    assert rewards_for(network, (True,) * 4, Goal("ladder", 0.5), 0).own.draw == 0.5


def test_blackout_is_the_contests_game_and_pays_its_points():
    assert BLACKOUT.rules == Rules(width=15, height=15, view_radius=5)
    *_, batch = turns_of(BLACKOUT, seed=0, turns=2000, games=24)
    last = np.where(batch.positions.alive, 10**6, batch.states["died"][:, :4])
    for scores, turns in zip(batch.status.score + 0.75, last, strict=True):
        by_place = np.array([2, 1, 0, 0])
        wanted = [by_place[(turns > own).sum() : (turns >= own).sum()].mean() for own in turns]
        assert scores.tolist() == pytest.approx(wanted)
