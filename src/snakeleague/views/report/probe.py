"""Fresh games for some of a run's snapshots, from which the report learns how they play."""

from collections.abc import Mapping
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from snakeleague.battlesnake.engine.batch import Simulator
from snakeleague.battlesnake.engine.settings import Settings
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.games import Moves, started
from snakeleague.jit.records import Array
from snakeleague.players import Agent, play_out
from snakeleague.players.playout import noise_from
from snakeleague.players.resolver import Identity
from snakeleague.records.arena.games import records_of
from snakeleague.records.arena.plan import Fixtures, Plan
from snakeleague.records.arena.replay import ArenaGame

GAMES, TURN_LIMIT = 32, 500
_POSITIONS, _EVERY = 5000, 8


def probe_games(settings: Settings, players: int) -> tuple[Simulator, NDArray[np.int32]]:
    """GAMES new games for each player, on the same seeds; and a seating with it in all seats."""
    batch = started(Battlesnake(_shortened(settings)), _seeds(players))
    owners = np.arange(players, dtype=np.int32).repeat(GAMES)
    return cast(Simulator, batch), np.tile(owners[:, None], settings.seats)


def _shortened(settings: Settings) -> Settings:
    return settings.for_matches(min(settings.turn_limit, TURN_LIMIT)).resolved()


def _seeds(players: int) -> NDArray[np.uint64]:
    return np.tile(np.arange(1, GAMES + 1, dtype=np.uint64), players)


class SelfPlay(NamedTuple):
    games: dict[str, list[ArenaGame]]
    """By player."""
    positions: Simulator
    """A sample of N positions from all of those games."""
    origins: NDArray[np.intp]
    """[N] the game that each is from."""


def self_play(settings: Settings, players: Mapping[str, Agent]) -> SelfPlay:
    batch, seating = probe_games(settings, len(players))
    rng, seeds = np.random.default_rng(1), _seeds(len(players))
    noise = noise_from(np.random.default_rng(0), seating)
    history: list[Moves] = []
    positions: dict[str, list[Array]] = {name: [] for name in batch.arrays()}
    origins = []
    for moves in play_out(batch, dict(enumerate(players.values())), seating, noise):
        due = (np.arange(len(moves)) + len(history)) % _EVERY == 0
        origins.append(np.flatnonzero(due & ~batch.status.over))
        for name, array in batch.arrays().items():
            positions[name].append(array.reshape(len(moves), -1)[origins[-1]])
        history.append(moves)
    identities = tuple(Identity(name, "network", name) for name in players)
    plan = Plan(players=identities, game=_shortened(settings))
    fixtures = Fixtures(list(range(len(seating))), seeds, seating, seeds)
    records = records_of(fixtures, batch, np.stack(history), plan.stake)
    games = [ArenaGame(plan, r, "a sample") for r in records]
    kept = np.sort(rng.permutation(sum(map(len, origins)))[:_POSITIONS])
    sample = Battlesnake(plan.game).batch(len(kept))
    for name, array in sample.arrays().items():
        array[...] = np.concatenate(positions[name])[kept].reshape(array.shape)
    return SelfPlay(
        {name: games[i * GAMES : (i + 1) * GAMES] for i, name in enumerate(players)},
        sample.resumed(),
        np.concatenate(origins)[kept],
    )
