"""One seat's statistics in one node: PUCT's selection and backup, and the policy that results.

With simultaneous moves each seat keeps its own, and picks as if it were alone.
"""

import math
from typing import Annotated

import numpy as np

from snakeleague.jit import inline, kernel
from snakeleague.jit.records import Array, Int, record_type

C_PUCT = 0.3
"""The weight of an action's prior against its mean value."""
UNIFORM_PRIOR = 0.12
"""The share of each prior that is spread evenly, so that no action is ruled out unseen."""
TEMPERATURE = 0.15
"""An action that is this much worse than the most visited one has its share cut by a factor e."""
MASKED = -1.0

Real = Annotated[float, "f4"]


class Edge:
    """One action of one seat in one node."""

    prior: Real
    """Or MASKED."""
    visits: Int
    mean: Real
    """Of the values that followed it; until it is tried, the network's value of the node."""
    move: Int


EDGE = record_type(Edge)


@inline
def open_edges(edges: Array, actions: int, moves: Array, logits: Array, value: float) -> None:
    """Start from what the network says. `moves` is a row of a `View`'s."""
    top, total, allowed = -math.inf, 0.0, 0
    for action in range(actions):
        if moves[action] >= 0:
            top, allowed = max(top, logits[action]), allowed + 1
    for action in range(actions):
        edges[action].prior = math.exp(logits[action] - top) if moves[action] >= 0 else 0.0
        total += edges[action].prior
    for action in range(actions):
        edge = edges[action]
        prior = (1 - UNIFORM_PRIOR) * edge.prior / total + UNIFORM_PRIOR / allowed
        edge.prior = prior if moves[action] >= 0 else MASKED
        edge.visits, edge.mean, edge.move = 0, value, moves[action]


@inline
def exploration_at(visits: int) -> np.float32:
    return np.float32(np.float32(C_PUCT) * np.sqrt(np.float32(visits)))


@inline
def select(edges: Array, actions: int, exploration: np.float32) -> int:
    """The action to try. Its visit is counted at once, which steers other threads elsewhere.

    In single precision, and with no branch: a processor cannot guess the outcome.
    """
    best, best_score = 0, np.float32(-math.inf)
    for action in range(actions):
        edge = edges[action]
        score = edge.mean + exploration * edge.prior / np.float32(1 + edge.visits)
        score = score if edge.prior != MASKED else np.float32(-math.inf)
        best += (action - best) * int(score > best_score)
        best_score = max(best_score, score)
    edges[best].visits += 1
    return best


@inline
def back_up(edge: Edge, value: float) -> None:
    edge.mean += (value - edge.mean) / np.float32(edge.visits)  # type: ignore[assignment]


@kernel
def root_policy(edges: Array, policy: Array) -> float:
    """Fill in softmax(log visits - regret / temperature), and return the mean value under it."""
    best, total, value, scale = 0, 0.0, 0.0, 0.0
    for action in range(len(edges)):
        if edges[action].visits + edges[action].prior > edges[best].visits + edges[best].prior:
            best = action
    for action in range(len(edges)):
        edge = edges[action]
        regret = max(edges[best].mean - edge.mean, 0)
        weight = max(edge.visits + edge.prior, 0) * np.exp(-regret / TEMPERATURE)
        policy[action] = np.log(weight + 1e-12)
        total, value = total + weight, value + weight * edge.mean
    top = policy[best]
    for action in range(len(edges)):
        policy[action] = math.exp(policy[action] - top) if edges[action].prior != MASKED else 0.0
        scale += policy[action]
    for action in range(len(edges)):
        policy[action] /= scale
    return value / total
