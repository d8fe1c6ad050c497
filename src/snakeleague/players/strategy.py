"""The probabilities that a trained network or mixture gives its actions, in any game."""

import math
import os
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from snakeleague.errors import SnakeleagueError, located
from snakeleague.games import Game, game_name, load_game
from snakeleague.games.classics import CLASSICS
from snakeleague.games.exact import Floats, SequenceForm
from snakeleague.games.loading import OPENSPIEL
from snakeleague.games.protocol import GameTree
from snakeleague.players.networks import MixtureEntrant, load_networks
from snakeleague.players.protocol import Policy

Decision = tuple[ArrayLike, Iterable[int], int]
"""An observation, the actions that were allowed, and the one that was taken."""


def action_probabilities(
    policy: Policy, features: NDArray[Any], allowed: NDArray[np.bool_]
) -> Floats:
    """Return [N, A]: how likely a policy that does not search is to take each action."""
    logits = policy.network.outputs(features)[:, : allowed.shape[1]].astype(float)
    logits[~allowed] = -np.inf
    if policy.greedy:
        return np.asarray(np.arange(allowed.shape[1]) == logits.argmax(1)[:, None], float)
    return np.asarray(scipy.special.softmax(logits, 1))


class Strategy:
    """A checkpoint, a run folder or a mixture, as probabilities of actions.

    A mixture draws one member for a whole game. So each member counts by its weight, times the
    probability that it would have made the seat's earlier choices.
    """

    def __init__(self, model: str | os.PathLike[str], game: Any = None) -> None:
        """`game` is needed only by `table` and `exploitability`, and only for one of your own."""
        self._entrant = entrant = load_networks(os.fspath(model))
        self._source, self._encoding = game_name(game), entrant.networks[0].encoding
        mixture = entrant.mixture if isinstance(entrant, MixtureEntrant) else None
        self._weights = mixture.weights if mixture else np.ones(1)
        greedy = bool(mixture and mixture.greedy)
        self._members = [Policy(network, greedy) for network in entrant.networks]

    def _game(self) -> Game:
        """A checkpoint's name for its game is used only if it imports nothing."""
        name = str(self._entrant.networks[0].game.get("name"))
        if not (self._source or name in CLASSICS or name.startswith(OPENSPIEL)):
            raise SnakeleagueError(
                f"this needs a small game or one of OpenSpiel's, and the model plays {name}. If "
                "that is such a game of your own, give it as `game`"
            )
        self._entrant.agent_for(game := load_game(self._source or name))
        return game

    def _row(self, observation: ArrayLike, actions: Iterable[int]) -> tuple[Any, Any]:
        count, size = self._encoding.actions, math.prod(self._encoding.shape)
        with located("bad observation or actions", TypeError, ValueError):
            features, legal = np.asarray(observation, np.float32).ravel(), set(actions)
        if len(features) != size or not np.isfinite(features).all():
            raise SnakeleagueError(f"an observation of this model is {size:,} finite numbers")
        if not legal or not legal <= set(range(count)):
            raise SnakeleagueError(f"the actions must be some of 0 to {count - 1}, not {legal}")
        return features / np.float32(self._encoding.scale), [a in legal for a in range(count)]

    def probabilities(
        self, observation: ArrayLike, actions: Iterable[int], earlier: Sequence[Decision] = ()
    ) -> dict[int, float]:
        """Return each allowed action's probability. A mixture needs the `earlier` choices."""
        rows = [self._row(seen, legal) for seen, legal, _ in (*earlier, (observation, actions, 0))]
        features, allowed = map(np.array, zip(*rows, strict=True))
        taken = [action for _, _, action in earlier]
        if not all(a in np.flatnonzero(row) for a, row in zip(taken, allowed, strict=False)):
            raise SnakeleagueError("an earlier action is not among those that were allowed")
        each = np.array([action_probabilities(one, features, allowed) for one in self._members])
        weights = self._weights * each[:, range(len(taken)), taken].prod(1)
        mixed = np.average(each[:, -1], 0, weights if weights.any() else self._weights)
        return {int(action): float(mixed[action]) for action in np.flatnonzero(allowed[-1])}

    def _solved(self) -> tuple[GameTree, SequenceForm, Floats, Floats]:
        """The game's tree and sequence form, our plan in it, and the members' mean policy."""
        if not (tree := (game := self._game()).game_tree):
            raise SnakeleagueError(
                f"{game.describe()['name']} is not written out whole: that takes a small zero-sum "
                "game for two, in which no seat forgets"
            )
        form = SequenceForm(tree)
        each = [action_probabilities(one, tree.features, tree.allowed) for one in self._members]
        plan = np.average([form.plan(policy) for policy in each], 0, self._weights)
        return tree, form, plan, np.average(each, 0, self._weights)

    def table(self) -> dict[Hashable, dict[int, float]]:
        """Return the probabilities in every information state of a small game."""
        tree, _, plan, unreached = self._solved()
        reach = plan[:, 1:].sum(0).reshape(tree.allowed.shape)
        odds = np.where(reach.any(1, keepdims=True), reach, unreached)
        odds /= odds.sum(1, keepdims=True)
        return {
            knows: {int(action): float(row[action]) for action in np.flatnonzero(allowed)}
            for knows, row, allowed in zip(tree.knows, odds, tree.allowed, strict=True)
        }

    def exploitability(self) -> float:
        """Return what a best response gains against it in a small game, on average over seats."""
        _, form, plan, _ = self._solved()
        return form.exploitability(plan)

    def to_openspiel(self) -> Any:
        """Return it as an `open_spiel.python.policy.Policy`, whose `game` is the one it plays."""
        if not (name := str(self._entrant.networks[0].game.get("name"))).startswith(OPENSPIEL):
            raise SnakeleagueError(f"the model plays {name}; train it with --game {OPENSPIEL}NAME")
        game: Any = self._game()
        from snakeleague.games.spiel.policy import SpielPolicy

        return SpielPolicy(game.rules, self.probabilities, recalls=len(self._members) > 1)
