import asyncio
import html
import io
import json
import subprocess
import sys

import pytest
from PIL import Image

import snakeleague
from examples.territory import Territory
from recordings import NASTY
from snakeleague import SnakeleagueError
from snakeleague.ratings import Results, fit


class Upward:
    def move(self, body):
        return "up"


def test_every_kind_of_player_works_inside_a_running_loop(tmp_path):
    (file := tmp_path / "up.py").write_text("def move(body):\n    return 'up'\n")
    players = f"{file}:move", Upward, Upward(), lambda body: "up"

    async def cell():
        request = snakeleague.Board.new("duel", seed=1).to_request("snake-0")
        assert snakeleague.Player(players[0]).move(request) == "up"
        env = snakeleague.gym_env("duel", opponents=Upward)
        env.reset(seed=0)
        env.step(0)
        env.close()
        return snakeleague.tournament(
            snakeleague.Player("heuristic"), *players, gauntlet=True, games=2, mode="duel"
        )

    result = asyncio.run(cell())
    assert result.to_frame()["wins"].tolist() == [8, 0, 0, 0, 0]
    assert json.loads(json.dumps(result))["games"] == 8
    assert result._repr_html_().count("<tr>") == 6


def test_what_is_no_player_or_game_is_refused(tmp_path):
    with pytest.raises(SnakeleagueError, match="no method `move`"):
        snakeleague.tournament(Territory, "random", games=2)
    with pytest.raises(SnakeleagueError, match="not a Territory"):
        snakeleague.train(tmp_path / "run", game=Territory())
    with pytest.raises(SnakeleagueError, match="3 players do not fit"):
        snakeleague.play_game("random", "random", "random", mode="duel")


def test_a_game_that_is_defined_anew_takes_the_old_ones_place():
    def local(bots):
        return type("Local", (Territory,), {"bots": bots})

    assert snakeleague.tournament("random", "random", game=local(Territory.bots), games=2)["games"]
    with pytest.raises(SnakeleagueError, match="a bot to anchor"):
        snakeleague.tournament("random", "random", game=local(()), games=2)


def test_tab_completes_the_api_and_loads_nothing():
    code = "import sys, snakeleague as s; print(*dir(s), *dir(s.ratings), 'numpy' in sys.modules)"
    words = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {*snakeleague.__all__, "ratings", "fit", "False"} <= set(words)


def test_a_board_draws_its_own_position():
    board = snakeleague.Board.new("duel", size=(11, 7), seed=1)
    pictures = [Image.open(io.BytesIO(each._repr_png_())) for each in (board, board.step({}))]
    assert pictures[0].width > pictures[0].height
    assert pictures[0].tobytes() != pictures[1].tobytes()


def test_ratings_show_names_as_text_and_need_pandas_only_for_a_frame(monkeypatch):
    results = Results()
    results.add_pair(NASTY, "b", wins=3, losses=1)
    ratings = fit(results, anchor="b")
    assert html.escape(NASTY) in ratings._repr_html_()
    assert ratings.to_frame().loc[NASTY, "elo"] == ratings[NASTY].elo
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(SnakeleagueError, match=r"\[pandas\]"):
        ratings.to_frame()


def test_a_game_plays_in_its_frame(visit, tmp_path):
    game = snakeleague.play_game("heuristic", Upward, size=7)
    assert [board.over for board in game.boards[-2:]] == [False, True]
    assert game.summary.startswith("heuristic won")
    (cell := tmp_path / "cell.html").write_text(
        f"<meta charset=utf-8>{game._repr_html_()}", "utf-8"
    )
    frame = visit(cell).frame_locator("iframe")
    frame.locator("canvas.board").wait_for()
    assert game.summary in frame.locator("main").text_content()


def test_a_run_of_a_local_class_is_a_player_and_has_frames(tmp_path):
    class Local(Territory):
        pass

    settings = {"learn.games": 8, "league.rating_games": 4, "league.gate_games": 4}
    run = snakeleague.train(tmp_path, game=Local, iterations=2, settings=settings)
    assert run.to_frame()["iteration"].tolist() == [1, 2]
    assert set(run.to_frame("players")["name"]) < set(run.ratings.to_frame().index)
    assert html.escape(run.report.read_text("utf-8")) in run._repr_html_()
    assert snakeleague.tournament(run, "random", game=Local, games=2)["games"] == 2
    with pytest.raises(SnakeleagueError, match="tables are"):
        run.to_frame("metrics; --")
