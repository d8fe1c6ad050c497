"""The networks that ship in this folder, each beside the config that trains it."""

import dataclasses
import functools
import math
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from snakeleague.agents import Policy, choose_moves
from snakeleague.battlesnake.batch import Simulator
from snakeleague.battlesnake.settings import Rules, Settings
from snakeleague.games import Batch, Indices, Moves
from snakeleague.model import Network, load_network
from snakeleague.search.planner import Planner


class Champion(NamedTuple):
    path: Path
    network: Network
    rules: Rules
    snakes: int
    """The game that it was trained on."""


@functools.cache
def champions() -> list[Champion]:
    found = []
    for path in sorted(Path(__file__).parent.glob("*.safetensors")):
        network = load_network(path)
        home = Settings.of_checkpoint(network.game)
        found.append(Champion(path, network, home.rules, home.seats))
    return found


@functools.lru_cache(256)
def champion_for(rules: Rules, snakes: int, hazards: bool = False) -> Champion:
    """The one whose own game is most like a position with so many living snakes.

    For the `hazards` of an unknown map, that is royale.
    """
    royale = rules.royale or (hazards and not rules.snail)

    def difference(champion: Champion) -> tuple[float, ...]:
        own = champion.rules
        return (
            (champion.snakes == 1) != (snakes == 1),
            own.constrictor != rules.constrictor,
            own.wrapped != rules.wrapped,
            own.snail != rules.snail,
            own.royale != royale,
            champion.snakes < min(snakes, 4),
            abs(math.log(own.width * own.height / (rules.width * rules.height))),
            champion.snakes,
        )

    return min(champions(), key=difference)


@dataclasses.dataclass(frozen=True)
class Champions:
    """An agent that plays each position with the champion for it."""

    greedy: bool = True
    planner: Planner | None = None

    def network_for(self, game: Any) -> Network:
        """The one that starts the games of this `Battlesnake`."""
        return champion_for(game.rules, game.seats).network

    def moves(
        self, batch: Batch, games: Indices, seats: Indices, noise: NDArray[np.float64]
    ) -> Moves:
        rules, live = cast(Simulator, batch).rules, batch.status.live
        living, noises = np.zeros(live.shape, np.int32), np.zeros(live.shape)
        living[games, seats], noises[games, seats] = live[games].sum(1), noise
        policies = {
            snakes: Policy(champion_for(rules, snakes).network, self.greedy, planner=self.planner)
            for snakes in set(living[games, seats].tolist())
        }
        return choose_moves(batch, policies, living, noises)[0][games, seats]
