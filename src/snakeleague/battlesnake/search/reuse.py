"""Carrying the branch that the game took over into the next turn's tree."""

from snakeleague.battlesnake.engine.rules import decided
from snakeleague.battlesnake.engine.state import State, alive, segment
from snakeleague.battlesnake.search.kernel import Scratch, play_joint
from snakeleague.jit import inline, kernel
from snakeleague.jit.records import Array, copy_record
from snakeleague.search.node import RARE_EVENT
from snakeleague.search.simulation import Nodes


@inline
def _equal(a: Array, b: Array) -> bool:
    same = True
    for index in range(len(a)):
        same &= a[index] == b[index]
    return same


@inline
def _same_position(a: State, b: State) -> bool:
    for snake in range(a.snakes):
        if alive(a, snake) != alive(b, snake):
            return False
        if alive(a, snake):
            if a.health[snake] != b.health[snake] or a.length[snake] != b.length[snake]:
                return False
            for index in range(a.length[snake]):
                if segment(a, snake, index) != segment(b, snake, index):
                    return False
    return a.turn == b.turn and _equal(a.food, b.food) and _equal(a.hazards, b.hazards)


@inline
def _copy_branch(old: Nodes, branch: int, new: Nodes, room: int) -> None:
    """Breadth first, so that only the deepest nodes are lost if there is no room for all."""
    copy_record(new.nodes[0], old.nodes[branch])
    size, parent = 1, 0
    while parent < size:
        source = new.nodes[parent].child[0]
        new.nodes[parent].child[0] = 0
        while source and size < room:
            copy_record(new.nodes[size], old.nodes[source])
            new.nodes[size].sibling, new.nodes[parent].child[0] = new.nodes[parent].child[0], size
            source, size = old.nodes[source].sibling, size + 1
        parent += 1
    new.size[0] = size


@inline
def _without_event(tree: Nodes, index: int) -> int:
    """Return the node itself, or if it is for a rare event the child in which none came, or 0."""
    if tree.nodes[index].chance != RARE_EVENT:
        return index
    child = int(tree.nodes[index].child[0])
    while child and tree.nodes[child].joint[0]:
        child = tree.nodes[child].sibling
    return child


@kernel
def inherit(
    old: Nodes, old_root: Array, new: Nodes, root: Array, scratch: Scratch, room: int
) -> None:
    """Copy up to `room` nodes into the new tree, if its root is a child of the old root."""
    child = old.nodes[0].child[0]
    while child:
        copy_record(scratch.state[0], old_root[0])
        play_joint(old.nodes[0], old.nodes[child].joint, scratch)
        branch = _without_event(old, child)
        usable = branch and not (old.nodes[branch].chance or decided(root[0]))
        if usable and _same_position(scratch.state[0], root[0]):
            _copy_branch(old, branch, new, room)
            return
        child = old.nodes[child].sibling
