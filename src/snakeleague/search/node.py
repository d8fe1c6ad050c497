"""A node is a matrix game, solved a little further at each visit.

Each child holds the value of one joint action. At a visit, each seat adds one to the visits of its
best action by PUCT, where an action's mean is taken against the other seats' mix so far. That is
fictitious play, so the mixes near an equilibrium. A mix is in proportion to squared visits, which
keeps the actions that were only explored from weighing on the node's value.

All seats are worked on at once, as `Lanes`.
"""

import functools
import math
from typing import Annotated

import numpy as np

from snakeleague.jit import inline
from snakeleague.jit.atomic import add_float, increment
from snakeleague.jit.lanes import Lanes, lanes, product, put, where
from snakeleague.jit.random import scramble
from snakeleague.jit.records import Array, Int, record_type

C_PUCT = np.float32(0.3)
"""The weight of an action's prior against its mean value."""
PRIOR_TEMPERATURE = np.float32(4)
"""A policy that was trained to win is too sure of itself to guide a search."""
UNIFORM_PRIOR = np.float32(0.08)
"""The share of each prior that is spread evenly, so that no action is ruled out unseen."""
FIRST_PLAY_REDUCTION = np.float32(0.1)
"""An untried action counts as up to so much worse than the position, the less likely the more."""
PRIOR_VISITS, ESTIMATE_VISITS = np.float32(0.3), np.float32(1.5)
"""How many visits the evaluator's priors, and its value, count for."""
VIRTUAL_LOSS = np.float32(0.3)
"""What a visit counts as until it is backed up, which steers other threads elsewhere."""
MASKED = -1.0
OPEN, DRAWN, ENDED = -1, -2, -3
"""A node's `proof`, unless that is the seat which wins. ENDED proves nothing for its parent."""
FOUR_WAYS, RARE_EVENT = 1, 2
"""The kinds of chance node. In one, the first two lanes toss a coin each, for one of four events.
In the other, action 1 of the first lane is an unlikely event, and action 0 is that none happens."""
RARE_EVERY = 6
"""The unlikely event gets one in so many visits, whatever its chance."""

PerSeat = Annotated[Array, "f4", "seats"]
PerAction = Annotated[Array, "f4", "actions", "seats"]


class Node:
    """A joint action, and the position that it leads to."""

    joint: PerSeat
    """Each seat's action."""
    q: PerSeat
    """The joint action's reward, and the discounted value of the position."""
    count: Int
    """The number of visits."""
    child: Annotated[Array, "i4", 1]
    sibling: Int
    """Its first child and its parent's next one, or 0."""
    proof: Int
    chance: Int
    """0 if the seats choose here, and else FOUR_WAYS or RARE_EVENT."""
    partial: Int
    """1 if not all that can happen here is among its actions, so that nothing can be proven."""
    reward: PerSeat
    estimate: PerSeat
    """The evaluator's value of the position."""

    prior: PerAction
    """Or MASKED. A seat with no choice to make has only action 0."""
    visits: PerAction
    mean: PerAction
    """The action's value against the other seats' mix."""
    move: Annotated[Array, "i2", "actions", "seats"]


class Work:
    """One thread's working memory in a node."""

    noise: PerSeat
    share: PerAction
    total: PerAction
    mass: PerAction


@functools.cache
def sized_for(fields: type, seats: int, actions: int) -> np.dtype[np.void]:
    """The record type of `fields`, with 4 lanes or 8."""
    return record_type(fields, seats=4 if seats <= 4 else 8, actions=actions)


@inline
def _zeros(node: Node) -> Lanes:
    return where(lanes(node.joint, 0), 0, 0)


@inline
def _no_choices(node: Node) -> None:
    for action in range(len(node.prior)):
        put(node.prior, action, _zeros(node) + (MASKED if action else 1))
        put(node.visits, action, _zeros(node))
        put(node.mean, action, _zeros(node))
        node.move[action, :] = 0


@inline
def clear(node: Node) -> None:
    """Leave every seat without a choice, a reward or a value."""
    node.count, node.child[0], node.proof, node.chance, node.partial = 0, 0, OPEN, 0, 0
    node.reward[:] = node.estimate[:] = 0
    _no_choices(node)


@inline
def leave_to_chance(node: Node) -> None:
    _no_choices(node)
    node.prior[:2, :2], node.chance, node.partial = 0.5, FOUR_WAYS, 0


@inline
def leave_to_rare_event(node: Node, chance: float, move: int) -> None:
    """The event stands for many like it. Its prior is a root, as mixes go by squared visits."""
    _no_choices(node)
    node.prior[0, 0], node.prior[1, 0] = math.sqrt(max(1 - chance, 1e-6)), math.sqrt(chance)
    node.move[1, 0], node.chance, node.partial = move, RARE_EVENT, 1


@inline
def count_visit(node: Node, shared: bool) -> int:
    """Return the visit's number. Counting takes longer in a tree that is `shared` by threads."""
    if shared:
        return int(increment(node, "count"))
    node.count += 1
    return node.count


@inline
def toss(node: Node, work: Work, index: int, visit: int) -> Lanes:
    """Return the event for a visit to the chance node `index`. Events keep their weights."""
    work.noise[:] = 0
    if node.chance == RARE_EVENT:
        work.noise[0] = visit % RARE_EVERY == RARE_EVERY // 2
    else:
        work.noise[0], work.noise[1] = (index + visit) & 1, (index + visit) >> 1 & 1
    for action in range(len(node.prior)):
        for seat in range(len(work.noise)):
            if node.prior[action, seat] > 0:
                add_float(node.visits[action], seat, node.prior[action, seat])
    return lanes(work.noise, 0)


@inline
def give_choice(
    node: Node, seat: int, moves: Array, logits: Array, scale: np.float32, temperature: np.float32
) -> None:
    """Open a seat's actions, once its estimate is known. `moves` is a row of a `View`'s."""
    top, total, allowed = np.float32(-math.inf), np.float32(0), 0
    for action in range(len(node.prior)):
        if moves[action] >= 0:
            top, allowed = max(top, logits[action]), allowed + 1
    for action in range(len(node.prior)):
        odds = math.exp((logits[action] - top) / temperature) if moves[action] >= 0 else 0.0
        node.prior[action, seat], total = odds, total + np.float32(odds)
    for action in range(len(node.prior)):
        odds = node.prior[action, seat]
        prior = (1 - UNIFORM_PRIOR) * odds / total + UNIFORM_PRIOR / allowed
        node.prior[action, seat] = prior if moves[action] >= 0 else MASKED
        node.mean[action, seat] = node.estimate[seat] - scale * FIRST_PLAY_REDUCTION * (1 - odds)
        node.move[action, seat] = moves[action]


@inline
def pick(node: Node, work: Work, scale: np.float32, shared: bool) -> Lanes:
    """Choose each seat's best action by PUCT, and count its visit at once."""
    exploration = C_PUCT * scale * np.sqrt(np.float32(node.count))
    best, top = _zeros(node), _zeros(node) - math.inf
    for action in range(len(node.prior)):
        prior, visits = lanes(node.prior, action), lanes(node.visits, action)
        score = lanes(node.mean, action) + prior * exploration / (visits + 1)
        better = where(prior, score, -math.inf) > top
        best, top = where(better, action, best), where(better, score, top)
    loss = VIRTUAL_LOSS * scale / np.float32(node.count)
    for action in range(len(node.prior)):
        put(node.mean, action, lanes(node.mean, action) - (best == action) * loss)
    if shared:
        put(work.noise, 0, best)
        for seat in range(len(work.noise)):
            add_float(node.visits[np.uint32(work.noise[seat])], seat, 1)
    else:
        for action in range(len(node.prior)):
            put(node.visits, action, lanes(node.visits, action) + (best == action))
    return best


@inline
def sample(node: Node, work: Work) -> Lanes:
    """An action for each seat, in proportion to its visits and independent of the others'."""
    bits = np.int64(scramble(np.uint64(node.count)))
    for seat in range(len(work.noise)):
        work.noise[seat] = ((bits >> 8 * seat & 255) + 0.5) / 256
    total = chosen = passed = _zeros(node)
    for action in range(len(node.prior)):
        total += lanes(node.visits, action)
    for action in range(len(node.prior)):
        passed += lanes(node.visits, action)
        chosen += lanes(work.noise, 0) * total > passed
    return chosen


@inline
def note_mixes(node: Node, work: Work) -> None:
    """Fill in `work.share`, up to a factor for each seat."""
    unit = np.float32(1) / np.float32(node.count + 1)
    for action in range(len(node.prior)):
        prior = lanes(node.prior, action)
        share = where(prior, (lanes(node.visits, action) + prior * PRIOR_VISITS) * unit, 0)
        put(work.share, action, share * share)


@inline
def weight_of(child: Node, work: Work) -> Lanes:
    """Return a joint action's probability under the seats' mixes, in every lane."""
    shares = _zeros(child)
    for action in range(len(work.share)):
        shares = where(lanes(child.joint, 0) == action, lanes(work.share, action), shares)
    return product(shares)


@inline
def solve(nodes: Array, node: Node, work: Work, gamma: np.float32) -> None:
    """Work out the node's means and value anew from the joint actions that have been tried."""
    note_mixes(node, work)
    for action in range(len(node.prior)):
        put(work.total, action, _zeros(node))
        put(work.mass, action, _zeros(node))
    index, total, mass = np.uint32(node.child[0]), _zeros(node), _zeros(node)
    while index:
        child = nodes[index]
        weight, q = weight_of(child, work), lanes(child.q, 0)
        total, mass = total + weight * q, mass + weight
        for action in range(len(node.prior)):
            own = where(lanes(child.joint, 0) == action, weight, 0)
            put(work.total, action, lanes(work.total, action) + own * q)
            put(work.mass, action, lanes(work.mass, action) + own)
        index = np.uint32(child.sibling)
    for action in range(len(node.prior)):
        tried, before = lanes(work.mass, action), lanes(node.mean, action)
        put(node.mean, action, where(tried, lanes(work.total, action) / tried, before))
    doubt = ESTIMATE_VISITS * (node.proof == OPEN) / (np.float32(node.count) + ESTIMATE_VISITS)
    estimate = lanes(node.estimate, 0)
    value = estimate * doubt + where(mass, total / mass, estimate) * (1 - doubt)
    put(node.q, 0, lanes(node.reward, 0) + value * gamma)
