"""The kinds of player that move by networks: a checkpoint and a mixture."""

import dataclasses
import functools
import hashlib
import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from snakeleague.errors import SnakeleagueError, located
from snakeleague.games import Batch, Game
from snakeleague.games.protocol import encoding_of, is_for
from snakeleague.model import Network, load_network
from snakeleague.model.checkpoint import checkpoint_file, checksum
from snakeleague.model.mixture import BEST_MIXTURE, SUFFIX
from snakeleague.players.entrant import Entrant, Identity
from snakeleague.players.mixture import Mixture
from snakeleague.players.protocol import Agent, Policy
from snakeleague.search.effort import Effort
from snakeleague.search.planner import Planner, planner_for, with_objective


@functools.cache
def _search_code(planner: type) -> bytes:
    """The code of a planner, of the shared search, and of the networks' arithmetic in it."""
    own = Path(inspect.getfile(planner))
    folders = [Path(inspect.getfile(each)).parent for each in (Effort, Network)]
    folders += [own.parent] if own.name == "__init__.py" else []
    files = [own, *(file for folder in folders for file in sorted(folder.glob("*.py")))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()


def searching_checksum(weights: str, planner: type) -> str:
    """Return the checksum of weights that search, which changes whenever the search's code does."""
    return hashlib.sha256(weights.encode() + _search_code(planner)).hexdigest()


def identity_of(source: str, *weights: Mapping[str, Any]) -> Identity:
    """Return the identity of a greedy player with these weights."""
    return Identity(source, "network", source, checksum(*weights), "greedy")


@dataclass(frozen=True, kw_only=True)
class NetworkEntrant(Entrant):
    """A player whose networks may play greedily, sample or search."""

    greedy: bool = True
    planner: Planner | None = None

    def with_search(self, game: Game, sample: bool, effort: Effort) -> Self:
        if sample and effort:
            raise SnakeleagueError(f"{self.identity.name} can sample or search, but not both")
        effort = with_objective(effort, game)
        own = self.networks if self.trained_on else ()
        if effort.objective == "win" and not all(network.shape.outcomes for network in own):
            raise SnakeleagueError(
                "the objective win needs a network trained with network.outcomes"
            )
        if not effort:
            greedy = "greedy" in self.options.split(",") or (self._greedy_in(game) and not sample)
            player = dataclasses.replace(self, greedy=greedy, effort=effort)
            return player.known_as(play="greedy" if greedy else "sampled")
        planner = planner_for(game, effort)
        digest = searching_checksum(self.identity.sha256, type(planner))
        player = dataclasses.replace(self, greedy=True, effort=effort, planner=planner)
        return player.known_as(play="searched", effort=effort, sha256=digest)

    def _greedy_in(self, game: Game) -> bool:
        """Whether it takes its likeliest move unless it is told otherwise."""
        return self.greedy and not game.needs_mixing

    def _check_fit(self, game: Game) -> None:
        network, label = self.networks[0], self.identity.source
        if not is_for(network.game, game):
            theirs, ours = network.game.get("name"), game.describe()["name"]
            raise SnakeleagueError(f"{label} plays {theirs}, not {ours}")
        with located(label):
            offered = encoding_of(game, network.encoding.name)
        if offered != network.encoding:
            raise SnakeleagueError(
                f"{label} reads observations of shape {network.encoding.shape}, "
                f"and this game's have shape {offered.shape}"
            )


@dataclass(frozen=True)
class CheckpointEntrant(NetworkEntrant):
    """A single network."""

    network: Network

    @property
    def networks(self) -> Sequence[Network]:
        return [self.network]

    @property
    def trained_on(self) -> dict[str, Any]:
        return self.network.game

    @property
    def checkpoint(self) -> Path:
        return checkpoint_file(self.identity.source)

    @property
    def main_network(self) -> str:
        return self.identity.source

    def agent_for(self, game: Game) -> Agent:
        return Policy(self.network_for(game), self.greedy, planner=self.planner)

    def network_for(self, game: Game) -> Network:
        self._check_fit(game)
        return self.network

    def policy_at(self, batch: Batch, draw: float) -> Policy:
        return Policy(self.network, self.greedy)


@dataclass(frozen=True)
class MixtureEntrant(NetworkEntrant):
    """Several networks, of which one is drawn for each game."""

    mixture: Mixture

    @property
    def networks(self) -> Sequence[Network]:
        return self.mixture.networks

    @property
    def trained_on(self) -> dict[str, Any]:
        return self.networks[0].game

    @property
    def main_network(self) -> str:
        return str(self.mixture.files[np.argsort(self.mixture.weights, kind="stable")[-1]])

    def _greedy_in(self, game: Game) -> bool:
        return self.greedy  # as its file says

    def agent_for(self, game: Game) -> Agent:
        self._check_fit(game)
        return dataclasses.replace(self.mixture, greedy=self.greedy, planner=self.planner)

    def network_for(self, game: Game) -> Network:
        raise self._clone_it("is a mixture, and not one network")

    def policy_at(self, batch: Batch, draw: float) -> Policy:
        return Policy(self.networks[int(self.mixture.drawn(draw))], self.greedy)


def load_networks(source: str) -> Entrant:
    """Load a checkpoint, a mixture or a run folder."""
    if (file := Path(source, "" if source.endswith(SUFFIX) else BEST_MIXTURE)).is_file():
        mixture = Mixture.load(file)
        weights = *(each.weights for each in mixture.networks), {"": mixture.weights}
        return MixtureEntrant(identity_of(source, *weights), mixture, greedy=mixture.greedy)
    network = load_network(source)
    return CheckpointEntrant(identity_of(source, network.weights), network)
