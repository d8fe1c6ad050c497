"""Exact values in a small game, by its sequence form (Koller, Megiddo and von Stengel, 1996).

A *sequence* is an information state with one of its actions. A *plan* gives, for each seat, the
probability that a player's own choices make each sequence. Gains are linear in plans, so the plan
of a mixture of players is the weighted mean of theirs.
"""

import itertools

import numpy as np
import scipy
from numpy.typing import NDArray

from snakeleague.errors import SnakeleagueError
from snakeleague.games.protocol import GameTree

Floats = NDArray[np.float64]


class SequenceForm:
    """Sequence 0 is the empty one, and `1 + state * actions + action` any other."""

    def __init__(self, tree: GameTree) -> None:
        self._allowed, (states, actions) = tree.allowed, tree.allowed.shape
        self._parents: list[dict[int, int]] = [{}, {}]
        """For each seat, the sequence that leads to each of its states; earlier states first."""
        paths = [(0, 0)] * tree.starts
        for node, turn in enumerate(tree.states.tolist()):
            onward = []
            for state, before, parents in zip(turn, paths[node], self._parents, strict=True):
                if state >= 0 and parents.setdefault(state, before) != before:
                    raise SnakeleagueError("in this game, a seat forgets what it saw or did")
                own = 1 + state * actions + np.flatnonzero(tree.allowed[state])
                onward.append(own.tolist() if state >= 0 else [before])
            if max(turn) >= 0:
                paths += itertools.product(*onward)
            paths += [paths[node]] * int(tree.outcomes[node])
        self._size = 1 + states * actions
        entries = tree.gains * tree.reach, tuple(np.transpose(paths))
        self._gains = scipy.sparse.coo_array(entries, (self._size, self._size)).tocsr()

    def _sequences(self, state: int) -> slice:
        actions = self._allowed.shape[1]
        return slice(1 + state * actions, 1 + (state + 1) * actions)

    def plan(self, policy: Floats) -> Floats:
        """Return the [2, sequences] plan of a policy's [states, actions] probabilities."""
        plan = np.zeros((2, self._size))
        plan[:, 0] = 1
        for own, parents in zip(plan, self._parents, strict=True):
            for state, parent in parents.items():
                own[self._sequences(state)] = own[parent] * policy[state]
        return plan

    def gains(self, plans: Floats) -> Floats:
        """Return [P, P]: what each of P plans gains against each, on average over both seats."""
        as_first = plans[:, 0] @ (self._gains @ plans[:, 1].T)
        return np.asarray((as_first - as_first.T) / 2)

    def exploitability(self, plan: Floats) -> float:
        """Return a best response's mean gain over both seats, which is 0 at an equilibrium."""
        total, worths = 0.0, (self._gains @ plan[1], -(self._gains.T @ plan[0]))
        for worth, parents in zip(worths, self._parents, strict=True):
            for state, parent in reversed(parents.items()):
                worth[parent] += worth[self._sequences(state)][self._allowed[state]].max()
            total += worth[0]
        return float(total / 2)
