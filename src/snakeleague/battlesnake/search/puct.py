"""Decoupled PUCT: tree search for simultaneous moves, guided by a network.

In each node every snake picks an action by its own statistics, as if alone, and the joint action
leads to a child. A new leaf is valued by the network, once for each snake. Nodes hold no position:
replaying the moves from the root is cheaper than storing it.

Threads share a tree without locks. A node is complete before it is linked in, so a race can lose
an update or a node, but never exposes a half-written one.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from snakeleague.battlesnake.encoders.compiled import encode
from snakeleague.battlesnake.rewards import RewardTable, turn_reward
from snakeleague.battlesnake.rules import decided, play_turn
from snakeleague.battlesnake.state import MAX_SNAKES, State, alive, survivors
from snakeleague.battlesnake.territory import ACTIONS
from snakeleague.jit import inline, kernel, paste
from snakeleague.jit.atomic import fetch_add
from snakeleague.jit.records import Array, Int, copy_record
from snakeleague.model.dense import MAX_WIDTH, evaluate
from snakeleague.search.node import back_up, exploration_at, open_edges, select

MAX_DEPTH = 128
_DEAD = 3
"""A snake's two bits in a joint action, if it has none."""


class Node:
    joint: Int
    """The actions that lead here, two bits for each snake."""
    visits: Int
    child: Int
    sibling: Int
    """Its first child and its parent's next one, or 0."""


class Nodes(NamedTuple):
    """A tree with room for N nodes, in a game of S snakes."""

    root: Array
    """[1] the position of node 0."""
    size: Array
    """[1] how many nodes have been handed out, which may be a few more than N."""
    nodes: Array
    """[N] Node"""
    edges: Array
    """[N, S, ACTIONS] Edge"""


class Evaluator(NamedTuple):
    """A network, and the rewards that the search plays for."""

    weights: Array
    widths: Array
    rewards: RewardTable
    gamma: float
    gains: Array
    """As from `search_rewards`."""


class Walk:
    """What one simulation notes on its way."""

    work: Annotated[Array, "f4", 2, MAX_WIDTH]
    active: Annotated[Array, "u4", MAX_WIDTH]
    values: Annotated[Array, "f4", MAX_SNAKES]
    """Of the leaf, for each snake."""
    lengths: Annotated[Array, "i2", MAX_SNAKES]
    path: Annotated[Array, "i4", MAX_DEPTH]
    joints: Annotated[Array, "i4", MAX_DEPTH]
    """Its nodes, and the joint action in each."""
    rewards: Annotated[Array, "f4", MAX_DEPTH, MAX_SNAKES]
    moves: Annotated[Array, "i1", MAX_SNAKES]


class Scratch(NamedTuple):
    """One thread's working memory. The first three have one record each."""

    state: Array
    walk: Array
    notes: Array
    rows: Array
    """[1, seats] as for `encode`."""
    features: Array
    inputs: Array
    """[seats, bytes] of `features`, as numbers."""
    moves: Array
    """[seats, ACTIONS]"""


@inline
def _value(outputs: Array, gains: Array) -> float:
    """The critic's value, moved by what the predicted outcomes gain under the search's rewards."""
    gain, total, top = 0.0, 1e-30, -math.inf
    for outcome in range(len(gains)):
        top = max(top, outputs[ACTIONS + 1 + outcome])
    for outcome in range(len(gains)):
        odds = math.exp(outputs[ACTIONS + 1 + outcome] - top)
        gain, total = gain + odds * gains[outcome], total + odds
    return float(outputs[ACTIONS] + gain / total)


@paste
def _expand(edges: Array, evaluator: Evaluator, scratch: Scratch, g: State) -> None:
    """Ask the network for each living snake's priors and value."""
    w = scratch.walk[0]
    scratch.rows[0, :] = -1
    for snake in range(g.snakes):
        if alive(g, snake):
            scratch.rows[0, snake], scratch.inputs[snake, :] = snake, 0
    encode(scratch.state, scratch.notes, scratch.rows, scratch.features, scratch.moves)
    for snake in range(g.snakes):
        if alive(g, snake):
            evaluate(evaluator.weights, evaluator.widths, scratch.inputs[snake], w.work, w.active)
            w.values[snake] = _value(w.work[1], evaluator.gains[snake])
            open_edges(edges[snake], ACTIONS, scratch.moves[snake], w.work[1], w.values[snake])


@inline
def _choose(node: Node, edges: Array, g: State) -> int:
    """The joint action."""
    node.visits += 1
    joint, exploration = 0, exploration_at(node.visits)
    for snake in range(g.snakes):
        action = select(edges[snake], ACTIONS, exploration) if alive(g, snake) else _DEAD
        joint |= action << (2 * snake)
    return joint


@paste
def play_joint(g: State, w: Walk, edges: Array, joint: int) -> None:
    for snake in range(g.snakes):
        if alive(g, snake):
            w.moves[snake] = edges[snake, (joint >> (2 * snake)) & 3].move
        w.lengths[snake] = g.length[snake]
    play_turn(g, w.moves, False)


@inline
def _note_rewards(g: State, w: Walk, rewards: Array, table: RewardTable, before: int) -> None:
    after = survivors(g)
    for snake in range(g.snakes):
        grew = g.length[snake] > w.lengths[snake]
        rewards[snake] = turn_reward(table, g, snake, before, after, grew)


@inline
def _child(nodes: Array, node: int, joint: int) -> int:
    child = nodes[node].child
    while child and nodes[child].joint != joint:
        child = nodes[child].sibling
    return int(child)


@inline
def _back_up(edges: Array, w: Walk, depth: int, gamma: float) -> None:
    for level in range(depth - 1, -1, -1):
        for snake in range(edges.shape[1]):
            action = (w.joints[level] >> (2 * snake)) & 3
            if action != _DEAD:
                w.values[snake] = w.rewards[level, snake] + np.float32(gamma) * w.values[snake]
                back_up(edges[w.path[level], snake, action], w.values[snake])


@kernel
def simulate(tree: Nodes, evaluator: Evaluator, scratch: Scratch, simulations: int) -> bool:
    """Grow the tree, and say whether it has room for more. One thread must make the root."""
    g, w = scratch.state[0], scratch.walk[0]
    for _ in range(simulations):
        copy_record(g, tree.root[0])
        node = joint = depth = 0
        w.values[:] = 0
        while tree.size[0]:
            joint, before = _choose(tree.nodes[node], tree.edges[node], g), survivors(g)
            w.path[depth], w.joints[depth] = node, joint
            play_joint(g, w, tree.edges[node], joint)
            _note_rewards(g, w, w.rewards[depth], evaluator.rewards, before)
            depth += 1
            child = _child(tree.nodes, node, joint)
            if not child:
                break
            node = child
        if not depth or not decided(g):
            leaf = fetch_add(tree.size, 1)
            if leaf >= len(tree.nodes):
                return False
            _expand(tree.edges[leaf], evaluator, scratch, g)
            new, parent = tree.nodes[leaf], tree.nodes[node]
            new.joint, new.visits, new.child = joint, 0, 0
            if 0 < depth < MAX_DEPTH:
                new.sibling = parent.child
                fetch_add(tree.size, 0)  # No thread sees the link before the node.
                parent.child = leaf
        _back_up(tree.edges, w, depth, evaluator.gamma)
    return True
