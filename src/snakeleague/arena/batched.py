"""Games among bots and networks alone, many at a time in the simulator."""

from collections.abc import Mapping
from concurrent.futures import CancelledError
from threading import Event

import numpy as np

from snakeleague.arena.plan import Fixtures
from snakeleague.arena.records import Record, records_of
from snakeleague.games import Game
from snakeleague.games.protocol import Moves
from snakeleague.play import Agent, Opening, choose_moves


class Stop(Event):
    """Abandons the batches of this process. A worker's copy is never set."""

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Stop, ()


def play_batch(
    game: Game, agents: Mapping[int, Agent], steps: int | None, stop: Stop, fixtures: Fixtures
) -> list[Record]:
    """Play these games to their ends, unless `stop` is set first. The first `steps` are random."""
    batch = game.batch(len(fixtures.numbers))
    opening = None if steps is None else Opening(game, batch, fixtures.seeds, steps)
    if opening is None:
        batch.reset(np.arange(len(fixtures.numbers)), fixtures.seeds.copy())
    history: list[Moves] = []
    while not batch.status.over.all():
        if stop.is_set():
            raise CancelledError
        moves, _ = choose_moves(batch, agents, fixtures.seating, fixtures.noise(len(history)))
        history.append(moves)
        batch.step(moves)
    records = records_of(fixtures, batch, np.array(history))
    if opening:
        for record, (start, course) in zip(records, opening.fingerprints(history), strict=True):
            record.trace = f"{start:012x}-{course:012x}"
    return records


def warm_up(game: Game, agents: Mapping[int, Agent]) -> None:
    """Compile all that these players need, so that it does not happen on another snake's time."""
    batch = game.batch(1)
    batch.reset(np.arange(1), np.zeros(1, np.uint64))
    shape = batch.status.acting.shape
    for player in [*agents] * 2:  # The second time, a search reuses its tree.
        choose_moves(batch, agents, np.full(shape, player, np.int32), np.zeros(shape))
    batch.step(np.zeros(shape, np.int8))
