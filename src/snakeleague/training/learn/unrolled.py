"""A quicker way to the rollouts of `rollout.py`, for a game that can play many turns in one call.

Nothing here is needed to understand how the network learns.
"""

import numpy as np

from snakeleague.games import View
from snakeleague.model import Network
from snakeleague.model.outcomes import outcomes_of
from snakeleague.players import Policy
from snakeleague.players.moves import Choices
from snakeleague.players.turns import Chance, Decisions, History
from snakeleague.training.learn.rollout import (
    LEARNER,
    Actors,
    Episodes,
    Lineup,
    Play,
    Rollout,
    Shard,
    Step,
)


def _choices(made: Decisions, network: Network) -> list[Choices]:
    outputs, actions = made.outputs, network.encoding.actions
    estimates = network.estimates(outputs.reshape(-1, outputs.shape[2]))
    estimates = np.ascontiguousarray(estimates).reshape(*made.slots.shape, -1)
    choices = []
    for turn, count in enumerate(made.counts.tolist()):
        rows = turn, slice(count)
        view = View(made.features[rows], made.moves[rows])
        played = made.action[rows], made.log_probability[rows], estimates[rows]
        choices.append(Choices(made.slots[rows], view, *played, outputs[rows][:, :actions]))
    return choices


def _rollout(shard: Shard, network: Network, made: Decisions, history: History) -> Rollout[Step]:
    rewards = np.zeros((*history.rewards.shape, network.shape.estimates), np.float32)
    rewards[..., 0] = history.rewards
    if network.shape.outcomes:
        turns, games, seats = (history.acted & ~history.live).nonzero()
        rewards[turns, games, seats, 1:] = outcomes_of(history.score[turns, games], seats)

    going_on = history.live & (history.seating == LEARNER)
    ended, nothing = ~going_on.any(2), np.zeros_like(rewards[0])
    steps = []
    for turn, choices in enumerate(_choices(made, network)):
        (stopped,) = ended[turn].nonzero()
        steps.append(Step(choices, rewards[turn], stopped, nothing[: len(stopped)]))
    everything = np.arange(len(nothing))
    bootstrap = shard.bootstrap(network, everything, going_on[-1], nothing)
    steps[-1] = steps[-1]._replace(stopped=everything, bootstrap=bootstrap)
    episodes = Episodes(history.seating[ended], history.score[ended], history.turn[ended])
    return Rollout(steps, episodes, int(np.count_nonzero(history.acted)))


class UnrolledActors(Actors):
    """They use the game's `Unroller` for each rollout that it can play."""

    def how_to_play(self, learner: Policy, lineup: Lineup, horizon: int) -> Play:
        turn_by_turn = super().how_to_play(learner, lineup, horizon)
        if not horizon:
            return turn_by_turn
        if not (unroller := self.game.unroller({LEARNER: learner, **lineup.agents})):
            return turn_by_turn
        # Every further shard would cost time in Python, so spare cores share a shard's kernel.
        threads = 1 if self.workers.remote else max(self.workers.cores // len(self._shards), 1)
        opening = self.opening  # A remote worker is sent all that the function refers to.

        def play(shard: Shard, rng: np.random.Generator) -> Rollout[Step]:
            shape = horizon, *shard.seating.shape
            deals = lineup.deal(rng, horizon * len(shard.seating)).reshape(shape)
            players = np.append(shard.seating[shard.playing], deals)
            if not unroller.can_play(shard.batch, players, horizon):
                return turn_by_turn(shard, rng)
            seeds = rng.integers(2**64, size=shape[:2], dtype=np.uint64)
            chance = Chance(deals, seeds, rng.random(shape), shard.openings(opening))
            played = unroller.play(shard.batch, shard.seating, shard.playing, chance, threads)
            return _rollout(shard, learner.network, *played)

        return play
