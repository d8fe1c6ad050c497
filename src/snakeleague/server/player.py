"""Any player as something that answers /move bodies."""

import contextlib
import dataclasses
import functools
import random
import time
import weakref
from pathlib import Path
from typing import Any, cast

import msgspec
import numpy as np

from snakeleague.battlesnake import encoders
from snakeleague.battlesnake.api import wire
from snakeleague.battlesnake.api.board import Board
from snakeleague.battlesnake.api.relay import Relay
from snakeleague.battlesnake.api.replies import TIMEOUT, Reply, profile_in
from snakeleague.battlesnake.champions import CHAMPION
from snakeleague.battlesnake.compiling import compiling_searches
from snakeleague.battlesnake.engine.batch import Simulator
from snakeleague.battlesnake.engine.settings import MAX_SIZE, MAX_SNAKES
from snakeleague.battlesnake.engine.state import ALIVE, MOVES
from snakeleague.battlesnake.fog.requests import Pasts
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.players import home_game
from snakeleague.battlesnake.search import new_tree
from snakeleague.errors import SnakeleagueError, check_range
from snakeleague.players import Agent, Effort, Policy, resolve_player
from snakeleague.players.resolver import Source
from snakeleague.players.seating import moves_by
from snakeleague.search.effort import PAYOFF, Objective
from snakeleague.search.jobs import Job
from snakeleague.search.tree import Tree
from snakeleague.server.evaluation import Evaluation, evaluations

MAX_PROCESSES = 64
MAX_GAMES = 2048
"""Past this, the game that has been silent for longest is forgotten."""
_LAYOUTS = (3, 3, 2), (11, 11, MAX_SNAKES), (MAX_SIZE, MAX_SIZE, 2)
"""A width, a height and a number of snakes for each variant that the kernels are compiled in."""


class BoardSizeError(SnakeleagueError):
    """A network on planes was asked about a board of another size than its own."""


class Decision:
    """One snake's choice in one position. It has an answer at any time."""

    def __init__(self, position: Simulator, seat: int, agent: Agent, policy: Policy | None) -> None:
        """If the agent is a bare `policy`, a search can improve on it."""
        self._position, self._seat, self._agent, self._policy = position, seat, agent, policy
        self._alive = position.states["cause"][0, seat] == ALIVE
        # The same position gets the same answer, but from a network that samples.
        turn = int(position.states["turn"][0])
        self._noise = random.random() if policy and not policy.greedy else turn * 0.6180339887 % 1
        self.tree: Tree | None = None

    @functools.cached_property
    def _known(self) -> Simulator:
        return self._position.known_to(0, self._seat)

    def plan(self, effort: Effort, began: float, room: int, earlier: Tree | None) -> Job | None:
        """Return the search that would improve the answer, if there can be one."""
        if not ((policy := self._policy) and self._alive):
            return None
        if not effort.simulations:  # A mixed strategy works only if its draw cannot be foreseen.
            self._noise = random.random()
        terms = room, self._noise, earlier, effort.goal, self._seat
        self.tree = new_tree(policy.network, self._known.rules, self._known.states, *terms)
        return Job(self.tree, effort, began)

    def evaluations(self, *, bare: bool) -> dict[str, Evaluation]:
        """Return what the search, which must have run, makes of each move."""
        network = self._policy.network if bare and self._policy else None
        return evaluations(cast(Tree, self.tree), self._position, self._seat, network)

    def move(self) -> str:
        """Return the best move so far, unless that is certain death and another is not."""
        slot = np.array([0]), np.array([self._seat])
        if self.tree:
            wanted, _ = self.tree.best(self._seat, self._noise)
        else:
            noise = np.array([self._noise])
            wanted = int(moves_by(lambda _: self._agent, 0, self._position, *slot, noise)[0])
        safe = self._known.safe_moves(0, self._seat) if self._alive else []
        return MOVES[safe[0] if safe and wanted not in safe else wanted]


class Player:
    """Plays a champion, a checkpoint, a run folder, a bot, a Python file, a callable or a URL.

    A network plays its likeliest move, or searches if it is given time or simulations. A Python
    file runs in so many `processes`, each of which answers one move at a time.
    """

    def __init__(
        self,
        model: Source = CHAMPION,
        *,
        think_ms: float = 0,
        simulations: int = 0,
        threads: int = 1,
        objective: Objective = PAYOFF,
        draw: float | None = None,
        processes: int = 1,
    ) -> None:
        effort = Effort(think_ms, simulations, threads, objective, draw)
        self.entrant = entrant = resolve_player(model, Battlesnake(), effort=effort)
        self.effort = entrant.effort
        if effort and not entrant.networks:
            raise SnakeleagueError(f"{entrant.identity.source} cannot search: only networks can")
        check_range("the number of processes", processes, 1, MAX_PROCESSES)
        self._home = home_game(entrant).for_matches(1)
        self._pasts = Pasts(MAX_GAMES)
        self.profile: dict[str, str] = {}
        """The author, looks and version that the snake itself states."""
        stack = contextlib.ExitStack()
        weakref.finalize(self, stack.close).atexit = False
        if entrant.batched:
            self._agent = entrant.agent_for(Battlesnake(self._home))
        else:
            remote = stack.enter_context(entrant.connect())
            self._relay = Relay(remote, processes, MAX_GAMES)
            self.profile = profile_in(remote.about)
            stack.callback(self._relay.close)

    def _check_size(self, policy: Policy, board: wire.BoardBody) -> None:
        encoding, home = policy.network.encoding, self._home.rules
        if encoders.encoding(encoding.name, board.width, board.height) != encoding:
            raise BoardSizeError(
                f"{Path(self.entrant.identity.source).name} plays only on "
                f"{home.width}x{home.height}, and this board is {board.width}x{board.height}"
            )

    def decision(self, request: wire.Request) -> Decision:
        """Begin the move of a batched player. Its search is ours to run, and so to cut short."""
        position, seat = self._pasts.position_of(request)
        if policy := self.entrant.policy_at(position, request.key % 2**32 / 2**32):
            self._check_size(policy, request.board)
        return Decision(position, seat, policy or self._agent, policy)

    def pass_on(self, route: str, request: wire.Request, arrived: float = 0) -> Reply:
        """Send /start or /move to a player that is not batched, as `Relay.send` does."""
        body, timeout = msgspec.json.encode(request), request.game.timeout or TIMEOUT
        return self._relay.send(route, request.key, body, timeout, arrived)

    def move(self, body: dict[str, Any] | wire.Request) -> str:
        """Return the move of the snake `you`: "up", "down", "left" or "right"."""
        began = time.perf_counter()
        request = body if isinstance(body, wire.Request) else wire.parse_request(body)
        if not self.entrant.batched:
            if (reply := self.pass_on("move", request)).move is None:
                raise SnakeleagueError(
                    f"{self.entrant.identity.name} gave no move at {reply.fault}"
                )
            return MOVES[reply.move]
        decision = self.decision(request)
        if self.effort and (job := decision.plan(self.effort, began, self.effort.room, None)):
            job.run()
        return decision.move()

    def evaluate(self, body: dict[str, Any]) -> dict[str, Evaluation]:
        """Return the probability and value of each move of `you` that is not ruled out.

        A network that does not search gives its policy, and the values of 1,000 simulations.
        """
        if not self.entrant.networks:
            raise SnakeleagueError(f"only networks evaluate, not {self.entrant.identity.source}")
        effort = self.effort or dataclasses.replace(self.effort, simulations=1000)
        began, decision = time.perf_counter(), self.decision(wire.parse_request(body))
        if not (job := decision.plan(effort, began, effort.room, None)):
            raise SnakeleagueError("the snake `you` is dead, and has no moves")
        job.run()
        return decision.evaluations(bare=not self.effort)

    def end(self, request: wire.Request) -> None:
        """Forget a game. A player that is sent requests is passed the /end."""
        self._pasts.forget(request)
        if not self.entrant.batched:
            self._relay.end(request.key, msgspec.json.encode(request))

    def _rehearse(self, width: int, height: int, snakes: int, search: bool) -> None:
        board = Board.new("standard", size=(width, height), snakes=snakes, seed=0)
        request = wire.parse_request(board.to_request(board.snakes[0].id))
        decisions, (position, _) = [self.decision(request)], self._pasts.position_of(request)
        kinds = {(each.encoding, bool(each.trunk)): each for each in self.entrant.networks}
        for policy in map(Policy, kinds.values() if len(kinds) > 1 else ()):  # as in a mixture
            self._check_size(policy, request.board)
            decisions.append(Decision(position, 0, policy, policy))
        for decision in decisions:
            decision.move()  # A dead snake gets the bare policy's move, as does a failed search.
            for _ in range(2 if search else 0):  # The second tree reuses the first.
                if decision.plan(self.effort, 0, 1, decision.tree) and decision.tree:
                    decision.tree.grow(1)
                    decision.move()
        self._rehearse_fog(width, height, snakes)

    def _rehearse_fog(self, width: int, height: int, snakes: int) -> None:
        board = Board.new(size=(width, height), snakes=snakes, seed=0, view_radius=1)
        request = wire.parse_request(board.to_request(board.snakes[0].id))
        self.decision(request).move()
        self.end(request)

    def warm_up(self, *, search: bool = False) -> None:
        """Compile all that any board will need, so that no move has to wait for it."""
        if not self.entrant.batched:
            return
        rules, search = self._home.rules, search or bool(self.effort)
        home, *others = boards = [(rules.width, rules.height, 2), *_LAYOUTS]
        searched = {
            each.encoding.name for each in self.entrant.networks if search and not each.trunk
        }
        with compiling_searches(boards[::-1], searched):  # The other cores begin at the far end.
            self._rehearse(*home, search)
            for board in others:
                with contextlib.suppress(SnakeleagueError):  # It need not play every size.
                    self._rehearse(*board, search)
