"""Fresh games for some of a run's snapshots, from which the report learns how they play."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from snakeleague.arena.plan import Fixtures, Plan
from snakeleague.arena.players import Identity
from snakeleague.arena.recorded import ArenaGame
from snakeleague.arena.records import records_of
from snakeleague.battlesnake.batch import Simulator
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.settings import Settings
from snakeleague.games.protocol import Moves
from snakeleague.jit.records import Array
from snakeleague.play import Agent, choose_moves

GAMES, TURN_LIMIT = 32, 500
_POSITIONS, _EVERY = 5000, 8


@dataclass(frozen=True)
class Table:
    """GAMES games for each of some players, all in one batch. Every player gets the same seeds."""

    settings: Settings
    players: int

    @property
    def game(self) -> Battlesnake:
        return Battlesnake(
            replace(self.settings, turn_limit=min(self.settings.turn_limit, TURN_LIMIT))
        )

    @property
    def seeds(self) -> NDArray[np.uint64]:
        return np.tile(np.arange(1, GAMES + 1, dtype=np.uint64), self.players)

    def seating(self) -> NDArray[np.int32]:
        """Each player in all seats of its games."""
        owners = np.arange(self.players, dtype=np.int32).repeat(GAMES)
        return np.tile(owners[:, None], self.settings.seats)

    def start(self) -> Simulator:
        batch = self.game.batch(len(self.seeds))
        batch.reset(np.arange(len(self.seeds)), self.seeds)
        return batch


def turns(
    batch: Simulator, agents: Mapping[int, Agent], seating: NDArray[np.int32]
) -> Iterator[Moves]:
    """Play the games out, pausing before each turn's moves."""
    rng = np.random.default_rng(0)
    while not batch.status.over.all():
        moves = choose_moves(batch, agents, seating, rng.random(seating.shape))[0]
        yield moves
        batch.step(moves)


class SelfPlay(NamedTuple):
    games: dict[str, list[ArenaGame]]
    """By player."""
    positions: Array
    """[N] a sample from all of those games."""
    origins: NDArray[np.intp]
    """[N] the game that each is from."""


def self_play(settings: Settings, players: Mapping[str, Agent]) -> SelfPlay:
    table, rng = Table(settings, len(players)), np.random.default_rng(1)
    batch, seating = table.start(), table.seating()
    history: list[Moves] = []
    positions, origins = [], []
    for moves in turns(batch, dict(enumerate(players.values())), seating):
        due = (np.arange(len(moves)) + len(history)) % _EVERY == 0
        origins.append(np.flatnonzero(due & ~batch.status.over))
        positions.append(batch.states.view(np.uint8).reshape(len(moves), -1)[origins[-1]])
        history.append(moves)
    plan = Plan(
        players=tuple(Identity(name, "network", name) for name in players), game=table.game.settings
    )
    fixtures = Fixtures(list(range(len(seating))), table.seeds, seating, table.seeds)
    games = [ArenaGame(plan, r, "a sample") for r in records_of(fixtures, batch, np.stack(history))]
    kept = np.sort(rng.permutation(sum(map(len, origins)))[:_POSITIONS])
    return SelfPlay(
        {name: games[i * GAMES : (i + 1) * GAMES] for i, name in enumerate(players)},
        np.concatenate(positions)[kept].view(batch.states.dtype).ravel(),
        np.concatenate(origins)[kept],
    )
