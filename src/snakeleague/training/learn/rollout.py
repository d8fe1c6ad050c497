"""Playing games with the learner in some of the seats, and noting what happens to it."""

from collections.abc import Callable, Mapping
from itertools import chain
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from snakeleague.games import Game, Indices, Moves
from snakeleague.model import Network
from snakeleague.model.outcomes import outcomes_of
from snakeleague.players import Agent, Policy, choose_moves
from snakeleague.players.moves import Choices
from snakeleague.training.learn.columns import joined
from snakeleague.workers import Workers

LEARNER = -1
"""The learner's number in a seating. Opponents have numbers from 0."""
_OPENER = -2
"""Who plays all seats of a game until its random opening is over."""

Turn = TypeVar("Turn")


class Lineup(NamedTuple):
    """The learner's opponents."""

    agents: Mapping[int, Agent]
    """By number. It must hold all who still sit in a game."""
    deal: Callable[[np.random.Generator, int], NDArray[np.int32]]
    """Draws [games, seats] numbers for so many new games, each with a LEARNER in it."""


class Step(NamedTuple):
    """One turn of G games with S seats. E is the number of the network's estimates."""

    choices: Choices | None
    """The learner's, if any of its seats had to move."""
    rewards: NDArray[np.float32]
    """[G, S, E] the reward; then, if E > 1, the outcome of a seat that has just gone out."""
    stopped: Indices
    """The games of which nothing follows in this rollout."""
    bootstrap: NDArray[np.float32]
    """[stopped, S, E] the value of what would follow: the critic's guess, or 0 for a seat that
    has won or lost."""


class Episodes(NamedTuple):
    """E games that are over for the learner."""

    seating: NDArray[np.int32]
    """[E, S]"""
    score: NDArray[np.float32]
    """[E, S] as in `Status`."""
    turns: NDArray[np.int32]
    """[E]"""


class Rollout(NamedTuple, Generic[Turn]):
    steps: list[Turn]
    """What happened in each turn, or what is to be learned from it."""
    episodes: Episodes
    decisions: int
    """Moves chosen, by the learner and by its opponents."""


class Shard:
    """Some games that one thread plays. They go on from one rollout to the next."""

    def __init__(self, game: Game, games: int) -> None:
        self._game, self.batch = game, game.batch(games)
        self.seating = np.full((games, game.seats), LEARNER, np.int32)
        self.playing = np.zeros(games, np.bool_)

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Return the whole state. Writing to these arrays restores it."""
        own = {"seating": self.seating, "playing": self.playing}
        return {**self.batch.arrays(), **self.batch.status._asdict(), **own}

    def __reduce__(self) -> tuple[Any, ...]:
        """It travels to a worker and back as its arrays."""
        return Shard, (self._game, len(self.playing)), self.arrays()

    def __setstate__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        for name, array in self.arrays().items():
            array[...] = arrays[name]

    def openings(self, most: int) -> Indices:
        """Return how many random turns begin the games in each place."""
        return np.arange(len(self.playing)) % (most + 1)

    def _start_games(self, lineup: Lineup, rng: np.random.Generator) -> None:
        (games,) = (~self.playing).nonzero()
        if len(games):
            self.seating[games], self.playing[games] = lineup.deal(rng, len(games)), True
            self.batch.reset(games, rng.integers(2**64, size=len(games), dtype=np.uint64))

    def bootstrap(
        self,
        network: Network,
        games: Indices,
        going_on: NDArray[np.bool_],
        last: NDArray[np.float32],
    ) -> NDArray[np.float32]:
        """Ask the critic. It never sees a seat that waits, so that keeps its `last` value."""
        status, bootstrap = self.batch.status, np.where(going_on[games, :, None], last[games], 0)
        seen = status.acting[games] | status.over[games, None]
        rows, seats = (going_on[games] & seen).nonzero()
        if len(rows):
            view = self.batch.observe(network.encoding.name, games[rows], seats)
            bootstrap[rows, seats] = network.estimates(network.outputs(view.features))
        return bootstrap

    def _step(self, moves: Moves, estimates: int) -> NDArray[np.float32]:
        status = self.batch.status
        rewards, was_live = np.zeros((*moves.shape, estimates), np.float32), status.live.copy()
        rewards[..., 0] = self.batch.step(moves)
        games, seats = (was_live & ~status.live).nonzero()
        if estimates > 1 and len(games):
            rewards[games, seats, 1:] = outcomes_of(status.score[games], seats)
        return rewards

    def roll_out(
        self,
        learner: Policy,
        lineup: Lineup,
        horizon: int,
        rng: np.random.Generator,
        opening: int = 0,
    ) -> Rollout[Step]:
        """Play `horizon` turns, replacing games as they end; with 0, one game in each place.

        Games begin with 0 to `opening` random turns, which are not the learner's choices.
        """
        opener = Policy(learner.network, greedy=False, epsilon=1.0)
        agents, status = {**lineup.agents, LEARNER: learner, _OPENER: opener}, self.batch.status
        openings = self.openings(opening)
        steps: list[Step] = []
        episodes: list[Episodes] = []
        decisions, estimates = 0, learner.network.shape.estimates
        values = np.zeros((*self.seating.shape, estimates), np.float32)
        while len(steps) < horizon if horizon else not steps or self.playing.any():
            if horizon or not steps:
                self._start_games(lineup, rng)
            decisions += int(np.count_nonzero(status.acting))
            noise = rng.random(self.seating.shape)
            seating = np.where((status.turn < openings)[:, None], _OPENER, self.seating)
            moves, choices = choose_moves(self.batch, agents, seating, noise, LEARNER)
            rewards = self._step(moves, estimates)
            if choices:
                values.reshape(-1, estimates)[choices.slots] = choices.estimates

            going_on = status.live & (self.seating == LEARNER)
            (ended,) = (self.playing & (status.over | ~going_on.any(1))).nonzero()
            if len(ended) or not episodes:
                self.playing[ended] = False
                episodes.append(
                    Episodes(self.seating[ended], status.score[ended], status.turn[ended])
                )
            stopped = np.arange(len(moves)) if len(steps) + 1 == horizon else ended
            bootstrap = self.bootstrap(learner.network, stopped, going_on, values)
            steps.append(Step(choices, rewards, stopped, bootstrap))
        return Rollout(steps, joined(episodes), decisions)


Play = Callable[[Shard, np.random.Generator], Rollout[Step]]


class Actors:
    """All games of a trainer, in shards that the workers play side by side."""

    def __init__(self, game: Game, games: int, shards: int, workers: Workers, opening: int) -> None:
        self.game, self.workers, self.opening = game, workers, opening
        self._shards = [Shard(game, len(part)) for part in np.array_split(range(games), shards)]

    def how_to_play(self, learner: Policy, lineup: Lineup, horizon: int) -> Play:
        opening = self.opening  # A remote worker is sent all that the function refers to.
        return lambda shard, rng: shard.roll_out(learner, lineup, horizon, rng, opening)

    def collect(
        self,
        learner: Policy,
        lineup: Lineup,
        horizon: int,
        targets: Callable[[list[Step], np.random.Generator], list[Turn]],
        rng: np.random.Generator,
    ) -> Rollout[Turn]:
        """Play on. Each worker turns its own steps into `targets`, which are far smaller."""
        play = self.how_to_play(learner, lineup, horizon)

        def work(job: tuple[Shard, np.random.Generator]) -> tuple[Shard, Rollout[Turn]]:
            shard, rng = job
            steps, episodes, decisions = play(shard, rng)
            return shard, Rollout(targets(steps, rng), episodes, decisions)

        jobs = list(zip(self._shards, rng.spawn(len(self._shards)), strict=True))
        played = self.workers.map(work, jobs)
        self._shards = [shard for shard, _ in played]
        steps, episodes, decisions = zip(*(rollout for _, rollout in played), strict=True)
        return Rollout(list(chain(*steps)), joined(episodes), sum(decisions))

    def seated(self) -> set[int]:
        """Return the opponents that sit in some game."""
        numbers = np.concatenate([shard.seating.ravel() for shard in self._shards])
        return set(np.unique(numbers).tolist()) - {LEARNER}

    def arrays(self) -> dict[str, NDArray[Any]]:
        shards = enumerate(self._shards)
        return {f"shard{i}/{name}": a for i, shard in shards for name, a in shard.arrays().items()}
