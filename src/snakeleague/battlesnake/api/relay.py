"""Passing the requests of many games on to one snake, which may hang or crash in any of them."""

import threading
import time
import uuid
from collections import OrderedDict
from collections.abc import Hashable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import NDArray

from snakeleague.battlesnake.api import wire
from snakeleague.battlesnake.api.bodies import Scene, blank_snakes
from snakeleague.battlesnake.api.replies import TIMEOUT, Reply, ask, late_reply
from snakeleague.battlesnake.engine.batch import Simulator
from snakeleague.battlesnake.engine.state import UP
from snakeleague.games import Batch, Indices, Moves
from snakeleague.players.entrant import OnFault
from snakeleague.players.remote.protocol import Channel, DownError, Remote, in_seconds, seconds_to

_HUNG_SECONDS, _WARMING_SECONDS = 1, 15
"""A process that is this much too late is replaced. A new one may still be loading a model."""


@dataclass
class _Slot:
    channel: Future[Channel]
    """It is pending while a process finishes a late answer, or is replaced."""
    asked: int = 0
    """How many requests are waiting for it."""
    used: float = 0
    patience: tuple[int, int] = _WARMING_SECONDS, _HUNG_SECONDS
    """The seconds for its process, and for the next. Only one in a row gets time to warm up."""

    def load(self) -> tuple[bool, int, float]:
        """Return a key that is least for the working channel that has been idle for longest."""
        return not self.channel.done() or bool(self.channel.exception()), self.asked, self.used


@dataclass
class _RelayedGame:
    slot: _Slot
    started: Channel | None = None
    """The channel that has had its /start."""


class Relay:
    """It keeps each game, known by a key, on one of `copies` channels. Any thread may use it."""

    def __init__(self, remote: Remote, copies: int = 1, most_games: int = 2**30) -> None:
        """Past `most_games`, it forgets the one that has been silent for longest."""
        self._remote, self._most_games = remote, most_games
        self._lock, self._repairs = threading.Lock(), ThreadPoolExecutor(copies)
        self._seats = OrderedDict[Hashable, _RelayedGame]()
        self._slots = [_Slot(self._repairs.submit(remote.open, seed)) for seed in range(copies)]
        for slot in self._slots:
            slot.channel.result()

    def _repaired(self, slot: _Slot, old: Future[Channel]) -> Channel:
        if not old.exception():
            if old.result().recovers(in_seconds(slot.patience[0])):
                return old.result()
            self._remote.release(old.result())
        slot.patience = slot.patience[1], _HUNG_SECONDS
        return self._remote.open(0)

    def _seat(self, key: Hashable) -> _RelayedGame:
        with self._lock:
            if key not in self._seats:
                self._seats[key] = _RelayedGame(min(self._slots, key=_Slot.load))
            self._seats.move_to_end(key)
            if len(self._seats) > self._most_games:
                self._seats.popitem(last=False)
            self._seats[key].slot.used = time.perf_counter()
            return self._seats[key]

    def _send(
        self, seat: _RelayedGame, route: str, body: bytes, timeout: int, arrived: float
    ) -> Reply:
        slot, sound = seat.slot, False
        with self._lock:
            opened, slot.asked = slot.channel, slot.asked + 1
        try:
            channel = opened.result(seconds_to(arrived + timeout / 1000) if arrived else None)
            if route == "move" and seat.started is not channel:
                ask(channel, "start", body, timeout, arrived)
            seat.started = channel
            reply = ask(channel, route, body, timeout, arrived)
            sound = not reply.fault
            if reply.move is not None:
                slot.patience = _HUNG_SECONDS, _WARMING_SECONDS
            return reply
        except TimeoutError:
            return late_reply(route, timeout)
        finally:
            with self._lock:
                slot.asked -= 1
                if not sound and slot.channel is opened and opened.done():
                    slot.channel = self._repairs.submit(self._repaired, slot, opened)

    def send(
        self, route: str, key: Hashable, body: bytes, timeout: int = TIMEOUT, arrived: float = 0
    ) -> Reply:
        """Send /start or /move. A process that does not know the game is first sent /start.

        If the request `arrived` at some time by `perf_counter`, all waiting since then counts.
        """
        return self._send(self._seat(key), route, body, timeout, arrived)

    def end(self, key: Hashable, body: bytes) -> None:
        """Send /end for a game that has begun. A snake that is down need not hear of it."""
        with self._lock:
            if not (seat := self._seats.pop(key, None)):
                return
            if all(other.slot is not seat.slot for other in self._seats.values()):
                seat.slot.used = 0
        with suppress(DownError):
            self._send(seat, "end", body, TIMEOUT, time.perf_counter())

    def close(self) -> None:
        """Wait for any process that is being replaced, so that the `Remote` can end it."""
        self._repairs.shutdown()


class RelayAgent:
    """A snake that is sent requests, in a batch. A game gets /end when another replaces it."""

    def __init__(self, remote: Remote, on_fault: OnFault | None) -> None:
        self._relay, self._on_fault = Relay(remote), on_fault
        self._games: dict[int, tuple[Scene, int]] = {}
        """By index in the batch: the last position that was shown, and its turn."""
        self._last: dict[tuple[int, int], int] = {}
        """By game and seat: the move that stands after a late or bad answer, as in the arena."""

    def _end(self, indices: Iterable[int]) -> None:
        for index in indices:
            scene, _ = self._games.pop(index)
            for seat in range(len(scene.snakes)):
                self._last.pop((index, seat), None)
                self._relay.end((index, seat), scene.body(seat))

    def close(self) -> None:
        """End all games."""
        self._end([*self._games])
        self._relay.close()

    def _shown(self, batch: Simulator, index: int) -> Scene:
        turn = int(batch.status.turn[index])
        if index in self._games and turn <= self._games[index][1]:
            self._end([index])
        if index in self._games:
            scene = self._games[index][0]
        else:
            snakes = blank_snakes(f"snake-{seat}" for seat in range(batch.positions.snakes))
            game = wire.game_info(batch.rules, str(uuid.uuid4()), TIMEOUT)
            scene = Scene(batch.rules, game, snakes)
        self._games[index] = scene, turn
        scene.show(batch, index)
        return scene

    def _move(self, scene: Scene, game: int, seat: int) -> int:
        reply = self._relay.send("move", (game, seat), scene.body(seat))
        if reply.move is not None:
            self._last[game, seat] = reply.move
        elif self._on_fault:
            self._on_fault(reply.fault)
        return self._last.get((game, seat), UP)

    def moves(
        self, batch: Batch, games: Indices, seats: Indices, noise: NDArray[np.float64]
    ) -> Moves:
        simulator = cast(Simulator, batch)
        scenes = {game: self._shown(simulator, game) for game in dict.fromkeys(games.tolist())}
        slots = zip(games.tolist(), seats.tolist(), strict=True)
        return np.array([self._move(scenes[game], game, seat) for game, seat in slots], np.int8)
