"""The networks that ship in this folder, and which of them plays a position."""

import dataclasses
import functools
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self, cast

import numpy as np
from numpy.typing import NDArray

from snakeleague.battlesnake.api.coordinates import hazards_of
from snakeleague.battlesnake.engine.batch import Simulator
from snakeleague.battlesnake.engine.settings import Rules, Settings
from snakeleague.games import Batch, Indices, Moves
from snakeleague.model import Network, load_network
from snakeleague.players import Policy
from snakeleague.players.networks import NetworkEntrant, identity_of
from snakeleague.players.seating import moves_by
from snakeleague.search.planner import Planner

CHAMPION = "champion"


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
    """Return the champion whose own game is most like a position with so many living snakes.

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
            bool(own.view_radius) != bool(rules.view_radius),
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

    def moves(
        self, batch: Batch, games: Indices, seats: Indices, noise: NDArray[np.float64]
    ) -> Moves:
        def policy(snakes: int) -> Policy:
            champion = champion_for(cast(Simulator, batch).rules, snakes)
            return Policy(champion.network, self.greedy, planner=self.planner)

        return moves_by(policy, batch.status.live[games].sum(1), batch, games, seats, noise)


class ChampionEntrant(NetworkEntrant):
    """All champions as one player."""

    @classmethod
    def load(cls, source: Any) -> Self | None:
        if source != CHAMPION:
            return None
        return cls(identity_of(CHAMPION, *(each.network.weights for each in champions())))

    @property
    def networks(self) -> Sequence[Network]:
        return [each.network for each in champions()]

    def networks_in(self, game: Any) -> Sequence[Network]:
        living = range(min(game.seats, 2), game.seats + 1)
        return [champion_for(game.rules, snakes).network for snakes in living]

    @property
    def main_network(self) -> str:
        return CHAMPION

    def agent_for(self, game: Any) -> Champions:
        """An encoder that is needed only once snakes have died is compiled now, not in a game."""
        first, nobody = self.network_for(game).encoding.name, np.zeros(0, np.intp)
        for encoder in {network.encoding.name for network in self.networks_in(game)} - {first}:
            game.batch(1).observe(encoder, nobody, nobody)
        return Champions(self.greedy, self.planner)

    def network_for(self, game: Any) -> Network:
        """Return the champion that starts the games of this `Battlesnake`."""
        return champion_for(game.rules, game.seats).network

    def policy_at(self, batch: Batch, draw: float) -> Policy:
        position = cast(Simulator, batch)
        living, hazards = int(position.positions.alive.sum()), hazards_of(position.states[0])
        return Policy(champion_for(position.rules, living, bool(hazards)).network, self.greedy)
