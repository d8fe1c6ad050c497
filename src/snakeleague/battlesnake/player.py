"""A trained network or a built-in bot that answers /move bodies."""

import random
from pathlib import Path
from typing import Any

import numpy as np

from snakeleague.battlesnake import encoders, wire
from snakeleague.battlesnake.board import Board
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.settings import MAX_SIZE, Settings
from snakeleague.battlesnake.state import MOVES, UP
from snakeleague.errors import SnakeleagueError
from snakeleague.model import load_network
from snakeleague.play import Agent, Bot, Policy, choose_moves, load_agent


def home_game(player: str) -> Settings:
    """The game that a checkpoint or run folder was trained on; for a bot, the standard one."""
    if player in Battlesnake.bots or not Path(player).exists():
        return Settings()
    return Settings.of_checkpoint(load_network(player).game)


class Player:
    """Plays a checkpoint's likeliest move, a run folder's best checkpoint, or a built-in bot."""

    def __init__(self, model: str | Path) -> None:
        self._home = home_game(str(model))
        self._agent = load_agent(str(model), Battlesnake(self._home))

    def _agent_for(self, board: Board) -> Agent:
        """A network on planes knows one board size. On any other, the heuristic stands in."""
        if isinstance(self._agent, Policy):
            encoding = self._agent.network.encoding
            if encoders.encoding(encoding.name, board.width, board.height) != encoding:
                return Bot("heuristic")
        return self._agent

    def move(self, body: dict[str, Any] | wire.Request) -> str:
        """The move of the snake `you`: "up", "down", "left" or "right"."""
        request = body if isinstance(body, wire.Request) else wire.parse_request(body)
        if request.you is None:
            raise SnakeleagueError("not a Battlesnake request: `you` is missing")
        board = Board.from_request(request, seed=0)
        mine = np.array([[snake.id == request.you.id for snake in request.board.snakes]], np.int32)
        if not mine.any():
            return MOVES[UP]
        noise = np.full(mine.shape, random.random())
        moves, _ = choose_moves(board.simulator(), {1: self._agent_for(board)}, mine, noise)
        return MOVES[int(moves[0, mine.argmax()])]

    def warm_up(self) -> None:
        """Compile everything that any board will need, so that no move has to wait for it."""
        for size in ((self._home.rules.width, self._home.rules.height), (3, 3), (MAX_SIZE,) * 2):
            board = Board.new("duel", size=size, seed=0)
            self.move(board.to_request(board.snakes[0].id))
