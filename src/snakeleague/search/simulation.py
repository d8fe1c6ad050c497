"""One simulation: `descend` to a joint action not yet tried, `link` its node, and `back_up`.

Threads share a tree without locks. Visits are counted atomically, and a node is complete before it
is linked in. A backup works every value out anew from the children, so the next one mends whatever
a race has spoiled.
"""

from typing import Annotated, NamedTuple

import numpy as np

from snakeleague.jit import inline
from snakeleague.jit.atomic import compare_and_swap
from snakeleague.jit.lanes import Lanes, lanes, put, same
from snakeleague.jit.records import Array
from snakeleague.search.node import (
    OPEN,
    Node,
    PerSeat,
    Work,
    count_visit,
    pick,
    sample,
    solve,
    toss,
)
from snakeleague.search.proofs import prove

MAX_DEPTH = 128
SAMPLE_EVERY = 8
"""Seats that pick in step would only ever try some of the joint actions, so some visits sample."""


class Nodes(NamedTuple):
    """A tree with room for N nodes. The root is node 0."""

    size: Array
    """[1] how many nodes have been handed out, which may be a few more than N."""
    nodes: Array
    """[N] Node"""
    gamma: np.float32
    scale: np.float32
    """Half the gap between a win and a loss. The search's constants are in this unit."""
    shared: bool = False
    """Whether several threads may be growing it."""


class Walk(Work):
    path: Annotated[Array, "u4", MAX_DEPTH + 1]
    """The nodes from the root down."""
    joint: PerSeat
    """What to try in the last of them."""


@inline
def _child(nodes: Array, parent: Node, joint: Lanes) -> np.uint32:
    index = np.uint32(parent.child[0])
    while index and not same(lanes(nodes[index].joint, 0), joint):
        index = np.uint32(nodes[index].sibling)
    return index


@inline
def descend(tree: Nodes, walk: Walk) -> tuple[int, bool]:
    """The depth of the path's last node, and whether `walk.joint` is new in it."""
    walk.path[0] = 0
    for depth in range(MAX_DEPTH):
        node = tree.nodes[walk.path[depth]]
        visit = count_visit(node, tree.shared)
        if node.chance:
            joint = toss(node, walk, int(walk.path[depth]), visit)
        elif visit % SAMPLE_EVERY:
            joint = pick(node, walk, tree.scale, tree.shared)
        else:
            joint = sample(node, walk)
        child = walk.path[depth + 1] = _child(tree.nodes, node, joint)
        if not child or tree.nodes[child].proof != OPEN:
            put(walk.joint, 0, joint)
            return depth, not child
    return MAX_DEPTH - 1, False


@inline
def link(tree: Nodes, walk: Walk, depth: int, index: int) -> None:
    """Make a new node the child for `walk.joint`, unless another thread was quicker."""
    leaf, parent = tree.nodes[index], tree.nodes[walk.path[depth]]
    joint = lanes(walk.joint, 0)
    put(leaf.joint, 0, joint)
    put(leaf.q, 0, lanes(leaf.reward, 0) + lanes(leaf.estimate, 0) * tree.gamma)
    while True:
        leaf.sibling = parent.child[0]
        if _child(tree.nodes, parent, joint) or compare_and_swap(parent.child, leaf.sibling, index):
            return


@inline
def back_up(tree: Nodes, walk: Walk, depth: int, proven: bool) -> None:
    """Solve the path's nodes again, deepest first. `proven` is whether it ended in a proof."""
    for level in range(depth, -1, -1):
        node = tree.nodes[walk.path[level]]
        if proven:
            node.proof = prove(tree.nodes, node, walk)
            proven = node.proof != OPEN
        solve(tree.nodes, node, walk, tree.gamma)
