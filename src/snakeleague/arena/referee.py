"""One game in which some snakes are sent requests, run as the official engine runs it."""

from collections import Counter
from collections.abc import Mapping
from concurrent.futures import CancelledError, Executor
from contextlib import ExitStack
from dataclasses import dataclass
from threading import Event

import numpy as np

from snakeleague.battlesnake.api.bodies import Scene
from snakeleague.battlesnake.api.replies import Reply, ask, looks_in
from snakeleague.battlesnake.engine.state import UP
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.games import Moves
from snakeleague.players import Agent, choose_moves
from snakeleague.players.remote.protocol import Channel, DownError, Remote
from snakeleague.records.arena.games import Record, Seat, records_of
from snakeleague.records.arena.plan import Fixtures, Plan


class _Conversation:
    """The requests to one snake in one game, and how it answered them."""

    def __init__(self, channel: Channel, timeout: int) -> None:
        self._channel, self._timeout = channel, timeout
        self.move, self.replies, self.faults = UP, list[Reply](), Counter[str]()
        self.down: DownError | None = None

    def send(self, route: str, body: bytes) -> None:
        """After a late or bad answer to "move", the previous move stands."""
        try:
            reply = ask(self._channel, route, body, self._timeout)
        except DownError as error:
            reply, self.down = Reply(), self.down or error
        if reply.fault:
            self.faults[reply.fault] += 1
        if route == "move":
            self.move = self.move if reply.move is None else reply.move
            self.replies.append(reply)

    def sign(self, seat: Seat) -> None:
        """Add to a seat's record what the simulator does not know."""
        letters = zip(seat.moves, self.replies, strict=True)
        seat.moves = "".join(each.upper() if reply.fault else each for each, reply in letters)
        seat.latency = tuple(reply.milliseconds for reply in self.replies)
        seat.timeouts = sum(reply.late for reply in self.replies)
        seat.faults = dict(self.faults) or None


@dataclass(frozen=True)
class Referee:
    """It plays any game of a plan, on any thread. Players are keyed by their number."""

    plan: Plan
    agents: Mapping[int, Agent]
    remotes: Mapping[int, Remote]
    askers: Executor | None
    """Its threads ask a game's snakes together. Without it they are asked one after another."""
    stop: Event
    """It abandons all games."""

    def _send(self, lines: Mapping[int, _Conversation], route: str, scene: Scene) -> None:
        bodies = [scene.body(seat, asking=route == "move") for seat in lines]
        each = self.askers.map if self.askers and len(lines) > 1 else map
        list(each(lambda line, body: line.send(route, body), lines.values(), bodies))

    def _run(self, fixture: Fixtures, lines: Mapping[int, _Conversation]) -> Record:
        players = fixture.seating[0].tolist()
        looks = {player: looks_in(remote.about) for player, remote in self.remotes.items()}
        scene = self.plan.scene(fixture.numbers[0], players, looks)
        history: list[Moves] = []
        batch = Battlesnake(self.plan.game).batch(1)
        batch.reset(np.arange(1), fixture.seeds)
        scene.show(batch)
        try:
            self._send(lines, "start", scene)
            while not (batch.status.over[0] or any(line.down for line in lines.values())):
                if self.stop.is_set():
                    raise CancelledError
                asked = {seat: line for seat, line in lines.items() if batch.status.acting[0, seat]}
                moves: Moves = np.zeros(fixture.seating.shape, np.int8)
                if len(asked) < batch.status.acting.sum():
                    noise = fixture.noise(len(history))
                    moves, _ = choose_moves(batch, self.agents, fixture.seating, noise)
                self._send(asked, "move", scene)
                for seat, line in asked.items():
                    moves[0, seat] = line.move
                    scene.set_latency(seat, line.replies[-1].milliseconds)
                history.append(moves)
                batch.step(moves)
                scene.show(batch)
        finally:  # also for a game that is abandoned, so that servers can forget it
            self._send(lines, "end", scene)
        for line in lines.values():
            if line.down:
                raise line.down
        for player in {players[seat] for seat, line in lines.items() if line.faults}:
            self.remotes[player].check(self.stop)
        return records_of(fixture, batch, np.stack(history), self.plan.stake)[0]

    def play(self, number: int) -> Record:
        """Play the game with this number. If a snake was down, that is a `DownError`."""
        fixture, lines = self.plan.fixtures([number]), {}
        with ExitStack() as stack:
            for seat, player in enumerate(fixture.seating[0].tolist()):
                if remote := self.remotes.get(player):
                    channel = remote.open(int(fixture.keys[0, seat]))
                    stack.callback(remote.release, channel)
                    lines[seat] = _Conversation(channel, self.plan.timeout)
            record = self._run(fixture, lines)
        for seat, line in lines.items():
            line.sign(record.seats[seat])
        return record
