"""The memory of a snake that is sent fogged requests, and not stepped by the simulator."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from snakeleague.battlesnake.api import wire
from snakeleague.battlesnake.api.coordinates import record_of
from snakeleague.battlesnake.api.wire import points_of
from snakeleague.battlesnake.engine.batch import Simulator
from snakeleague.battlesnake.engine.positions import copied
from snakeleague.battlesnake.engine.settings import Rules
from snakeleague.battlesnake.engine.state import STARVED
from snakeleague.battlesnake.fog.batch import Fog, FoggedSimulator
from snakeleague.jit.records import Array


class Past(NamedTuple):
    """What one snake has seen of one game."""

    rules: Rules
    ids: tuple[int, ...]
    """A hash of each snake's id, by seat. The dead keep their seats, though requests drop them."""
    before: Array
    after: Array
    """Its `Recollection` before and after its last look, each as an array of one."""


def _looked_at(request: wire.Request, past: Past | None) -> tuple[FoggedSimulator, int, Past]:
    """Return a batch of one game in which `you` has had its look, its seat, and its new past.

    Without a past that fits, as after a restart, the snake knows only what this request shows.
    """
    you, rules = request.asked(), request.rules
    listed = [you if each.id == you.id else each for each in request.with_you().board.snakes]
    by_id, ids = {hash(each.id): each for each in listed}, tuple(hash(each.id) for each in listed)
    if past and past.rules == rules and len(by_id) == len(ids) and by_id.keys() <= set(past.ids):
        gone = [wire.SnakeBody(id=f"{id_}", health=0, body=[None]) for id_ in past.ids]
        ids, listed = past.ids, [*map(by_id.get, past.ids, gone)]
    else:
        past = None
    states, seat = record_of(request.with_snakes(listed), rules), ids.index(hash(you.id))
    states["cause"][0, [index for index, id_ in enumerate(ids) if id_ not in by_id]] = STARVED
    fog = Fog.blank(rules, len(ids), 1)
    fog.memories["radius"][0, np.arange(len(ids)) != seat] = 0
    own = fog.memories[0, seat : seat + 1]
    if past:
        again = past.after["turn"][0] == request.turn  # It replaces that turn's earlier request.
        own.view(np.uint8)[:] = (past.before if again else past.after).view(np.uint8)
    before, position = copied(own), FoggedSimulator(rules, states, fog=fog).resumed()
    position.look()
    return position, seat, Past(rules, ids, before, copied(own))


def _head_key(request: wire.Request, turns_ago: int = 0) -> Hashable:
    """hisss draws a new game id for each request. Its snakes are told by where their heads were."""
    you = request.asked()
    return hash((you.id, request.turn - turns_ago, *points_of(you.body[turns_ago:][:1])))


class Pasts:
    """The pasts of many snakes. Beyond the `most`, it forgets the one silent for longest."""

    def __init__(self, most: int = 2048) -> None:
        self._most, self._lock = most, threading.Lock()
        self._by_game = OrderedDict[Hashable, Past]()
        self._by_head = OrderedDict[Hashable, Past]()

    def position_of(self, request: wire.Request) -> tuple[Simulator, int]:
        """Return any request's position as a batch of one game, and the seat of `you`.

        A fogged one is added to its snake's past.
        """
        if not (rules := request.rules).view_radius:
            request = request.with_you()
            seat = [snake.id for snake in request.board.snakes].index(request.asked().id)
            return Simulator(rules, record_of(request, rules)).resumed(), seat
        from_hisss = request.game.source == "hisss"
        with self._lock:
            past = self._by_game.get(request.key)
            if from_hisss and not past:
                past = self._by_head.get(_head_key(request, 1))
            position, seat, past = _looked_at(request, past)
            self._keep(self._by_game, request.key, past)
            if from_hisss:
                self._keep(self._by_head, _head_key(request), past)
        return position, seat

    def _keep(self, pasts: OrderedDict[Hashable, Past], key: Hashable, past: Past) -> None:
        pasts[key] = past
        pasts.move_to_end(key)
        if len(pasts) > self._most:
            pasts.popitem(last=False)

    def forget(self, request: wire.Request) -> None:
        with self._lock:
            self._by_game.pop(request.key, None)
