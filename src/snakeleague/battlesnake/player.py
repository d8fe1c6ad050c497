"""A champion, a trained network or a built-in bot that answers /move bodies."""

import time
from pathlib import Path
from typing import Any

import numpy as np

from snakeleague.battlesnake import encoders, wire
from snakeleague.battlesnake.batch import Simulator
from snakeleague.battlesnake.board import Board
from snakeleague.battlesnake.champions import CHAMPION, champion_for
from snakeleague.battlesnake.corpses import for_a_move
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.search import Effort, Job, Tree, check_searchable
from snakeleague.battlesnake.search.objective import Objective
from snakeleague.battlesnake.search.tree import searchable
from snakeleague.battlesnake.settings import MAX_SIZE, Settings
from snakeleague.battlesnake.state import MOVES, UP
from snakeleague.errors import SnakeleagueError
from snakeleague.model import load_network
from snakeleague.play import Agent, Policy, choose_moves, load_agent


def home_game(player: str) -> Settings:
    """The game that a checkpoint or run folder was trained on; for others, the standard one."""
    if player in (CHAMPION, *Battlesnake.bots) or not Path(player).exists():
        return Settings()
    return Settings.of_checkpoint(load_network(player).game)


class BoardSizeError(SnakeleagueError):
    """A network on planes was asked about a board of another size than its own."""


class Decision:
    """One snake's choice in one position. It has an answer at any time."""

    def __init__(self, simulator: Simulator, seat: int, agent: Agent) -> None:
        self._simulator, self._seat, self._agent = simulator, seat, agent
        self._safe = simulator.safe_moves(0, seat)
        # The same position gets the same answer.
        self._noise = (int(simulator.status.turn[0]) * 0.6180339887) % 1
        self.tree: Tree | None = None

    def plan(self, effort: Effort, began: float, room: int, earlier: Tree | None) -> Job | None:
        """The search that would improve the answer, if there can be one."""
        simulator, agent = self._simulator, self._agent
        if not (isinstance(agent, Policy) and simulator.status.live[0, self._seat]):
            return None
        rules, position = simulator.rules, simulator.states
        self.tree = Tree(agent.network, rules, position, room, self._noise, earlier, effort.goal)
        return Job(self.tree, effort, began)

    def move(self) -> str:
        """The best move as things stand."""
        if self.tree:
            return self.safe_move(self.tree.best_move(self._seat))
        seating = np.zeros(self._simulator.status.live.shape, np.int32)
        seating[0, self._seat] = 1
        noise = np.full(seating.shape, self._noise)
        moves, _ = choose_moves(self._simulator, {1: self._agent}, seating, noise)
        return self.safe_move(int(moves[0, self._seat]))

    def safe_move(self, wanted: int = UP) -> str:
        """The wanted move, unless that is certain death and another is not."""
        return MOVES[wanted if wanted in self._safe or not self._safe else self._safe[0]]


class Player:
    """Plays the champions, a checkpoint, a run folder's best checkpoint, or a built-in bot.

    A network plays its likeliest move, or searches if it is given time or simulations.
    """

    def __init__(
        self,
        model: str | Path = CHAMPION,
        *,
        think_ms: float = 0,
        simulations: int = 0,
        threads: int = 1,
        objective: Objective = "trained",
        draw: float | None = None,
    ) -> None:
        self._home = home_game(str(model))
        self._effort = Effort(think_ms, simulations, threads, objective, draw)
        agent = None if model == CHAMPION else load_agent(str(model), Battlesnake(self._home))
        self._agent, self._name = agent, str(model)
        self.can_search = agent is None or (isinstance(agent, Policy) and searchable(agent.network))
        if self._effort and not self.can_search:
            raise SnakeleagueError(f"{model} cannot search: only networks on features can")
        if self.can_search and isinstance(agent, Policy):
            check_searchable(agent.network, objective)

    def _fits(self, width: int, height: int) -> bool:
        if not isinstance(self._agent, Policy):
            return True
        encoding = self._agent.network.encoding
        return encoders.encoding(encoding.name, width, height) == encoding

    def _agent_for(self, request: wire.Request) -> Agent:
        board, home = request.board, self._home.rules
        if self._agent is None:
            champion = champion_for(request.rules, len(board.snakes), bool(board.hazards))
            return Policy(champion.network)
        if not self._fits(board.width, board.height):
            raise BoardSizeError(
                f"{Path(self._name).name} plays only on {home.width}x{home.height}, "
                f"and this board is {board.width}x{board.height}"
            )
        return self._agent

    def decision(self, request: wire.Request) -> Decision:
        request = for_a_move(request)
        board = Board.from_request(request, seed=0)
        return Decision(board.simulator(), board.seat(request.asked().id), self._agent_for(request))

    def move(self, body: dict[str, Any] | wire.Request) -> str:
        """The move of the snake `you`: "up", "down", "left" or "right"."""
        began = time.perf_counter()
        decision = self.decision(
            body if isinstance(body, wire.Request) else wire.parse_request(body)
        )
        if self._effort and (job := decision.plan(self._effort, began, self._effort.room, None)):
            job.run()
        return decision.move()

    def warm_up(self, *, search: bool = False) -> None:
        """Compile all that any board will need, so that no move has to wait for it."""
        for size in ((self._home.rules.width, self._home.rules.height), (3, 3), (MAX_SIZE,) * 2):
            if not self._fits(*size):
                continue
            board = Board.new("duel", size=size, seed=0)
            decision = self.decision(wire.parse_request(board.to_request(board.snakes[0].id)))
            for _ in range(2 if search or self._effort else 0):  # The second reuses the first.
                decision.plan(self._effort, 0, 1, decision.tree)
            decision.move()
