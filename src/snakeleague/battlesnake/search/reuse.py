"""Carrying the branch that the game took over into the next turn's tree."""

from snakeleague.battlesnake.search.puct import Nodes, Scratch, play_joint
from snakeleague.battlesnake.state import State, alive, segment
from snakeleague.battlesnake.territory import ACTIONS
from snakeleague.jit import inline, kernel
from snakeleague.jit.records import Array, copy_record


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
def _copy_node(old: Nodes, source: int, new: Nodes, target: int) -> None:
    new.nodes[target] = old.nodes[source]
    for snake in range(new.edges.shape[1]):
        for action in range(ACTIONS):
            new.edges[target, snake, action] = old.edges[source, snake, action]


@inline
def _copy_branch(old: Nodes, branch: int, new: Nodes, room: int) -> None:
    """Breadth first, so that only the deepest nodes are lost if there is no room for all."""
    _copy_node(old, branch, new, 0)
    size, parent = 1, 0
    while parent < size:
        source = new.nodes[parent].child
        new.nodes[parent].child = 0
        while source and size < room:
            _copy_node(old, source, new, size)
            new.nodes[size].sibling, new.nodes[parent].child = new.nodes[parent].child, size
            source, size = old.nodes[source].sibling, size + 1
        parent += 1
    new.size[0] = size


@kernel
def inherit(old: Nodes, new: Nodes, scratch: Scratch, room: int) -> None:
    """If a child of the old root is the new root, fill the new tree with up to `room` nodes."""
    child = old.nodes[0].child
    while child:
        copy_record(scratch.state[0], old.root[0])
        play_joint(scratch.state[0], scratch.walk[0], old.edges[0], old.nodes[child].joint)
        if _same_position(scratch.state[0], new.root[0]):
            copy_record(new.root[0], scratch.state[0])  # The nodes assume its chance events.
            _copy_branch(old, child, new, room)
            return
        child = old.nodes[child].sibling
