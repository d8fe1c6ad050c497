"""Wins, losses and draws that are certain. A proven node is not searched any further."""

from snakeleague.jit import inline
from snakeleague.jit.records import Array
from snakeleague.search.node import ENDED, MASKED, OPEN, Node, Work

_SURE_VISITS = 100


@inline
def _options(node: Node, seat: int) -> int:
    count = 0
    for action in range(len(node.prior)):
        count += node.prior[action, seat] != MASKED
    return count


@inline
def _play_sure_win(node: Node, wins: Array, seat: int, replies: int) -> bool:
    """If some actions win against every reply, give all of the seat's visits to the quickest."""
    best = -1
    for action in range(len(node.prior)):
        better = best < 0 or node.mean[action, seat] > node.mean[best, seat]
        if wins[action, seat] == replies and better:
            best = action
    for action in range(len(node.prior) * (best >= 0)):
        node.visits[action, seat] = max(node.count, _SURE_VISITS) * (action == best)
    return best >= 0


@inline
def prove(nodes: Array, node: Node, work: Work) -> int:
    """The node's `proof`: a seat with a sure win, or the end that all joint actions share."""
    if node.partial:
        return OPEN
    wins, index, alike, joints = work.total, node.child[0], 0, 1
    wins[:, :], first = 0, nodes[index].proof
    while index:
        child = nodes[index]
        alike += child.proof == first
        if child.proof >= 0:
            wins[int(child.joint[child.proof]), child.proof] += 1
        index = child.sibling
    for seat in range(len(node.q)):
        joints *= _options(node, seat)
    for seat in range(len(node.q)):
        if not node.chance and _play_sure_win(node, wins, seat, joints // _options(node, seat)):
            return seat
    return int(first) if alike == joints and first != ENDED else OPEN
