"""What the server remembers of the games in progress. Any of it may be lost at any time."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable

from snakeleague.battlesnake.api import wire
from snakeleague.search.tree import Tree
from snakeleague.server.clock import Clock
from snakeleague.server.player import MAX_GAMES, Player
from snakeleague.workers.threads import stall_ms

TREE_SECONDS = 2.0
"""How long a search tree waits for the next turn."""


class Memory:
    """One of our snakes in one game."""

    def __init__(self, player: Player, timeout: int) -> None:
        self.player, self.clock = player, Clock(timeout, stall_ms())
        self.refused = False
        self._trees: dict[int, Tree] = {}

    def keep_tree(self, turn: int, tree: Tree) -> None:
        self._trees = {turn: tree}
        asyncio.get_running_loop().call_later(TREE_SECONDS, self.take_tree, turn)

    def take_tree(self, turn: int) -> Tree | None:
        return self._trees.pop(turn, None)

    def drop_tree(self) -> None:
        self._trees = {}


class Memories:
    """`newest` gives the player for a game that is met for the first time."""

    def __init__(self, newest: Callable[[], Player]) -> None:
        self._newest = newest
        self._games: OrderedDict[int, Memory] = OrderedDict()

    def recall(self, request: wire.Request) -> Memory:
        key = request.key
        memory = self._games.pop(key, None) or Memory(self._newest(), request.game.timeout)
        self._games[key] = memory
        if len(self._games) > MAX_GAMES:
            self._games.popitem(last=False)
        return memory

    def forget(self, request: wire.Request) -> Memory | None:
        if memory := self._games.pop(request.key, None):
            memory.drop_tree()
        return memory
