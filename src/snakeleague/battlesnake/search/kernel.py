"""The search in compiled code: the rules and the quantised network at each new leaf.

Nodes hold no position: replaying the moves from the root is cheaper than storing it.
"""

import math
from typing import NamedTuple

import numpy as np

from snakeleague.battlesnake.engine.maps import random_cell, shrink_zone, shrinks_now
from snakeleague.battlesnake.engine.rewards import RewardTable, turn_reward
from snakeleague.battlesnake.engine.rules import decided, enterable, play_turn, safe_moves
from snakeleague.battlesnake.engine.state import State, add, alive, survivors
from snakeleague.battlesnake.engine.territory import ACTIONS
from snakeleague.battlesnake.search.chances import saving_food
from snakeleague.battlesnake.search.rivals import far_snakes, prior_temperature
from snakeleague.jit import inline, kernel
from snakeleague.jit.atomic import fetch_add
from snakeleague.jit.calls import call_at
from snakeleague.jit.records import Array, copy_record
from snakeleague.model.quantised import Activations, QuantisedStack, evaluate
from snakeleague.search.node import (
    DRAWN,
    FOUR_WAYS,
    OPEN,
    RARE_EVENT,
    Node,
    clear,
    give_choice,
    leave_to_chance,
    leave_to_rare_event,
)
from snakeleague.search.simulation import Nodes, back_up, descend, link

PLANNED_TURNS = 64


class Evaluator(NamedTuple):
    """A network, and what the snakes play for."""

    stack: QuantisedStack
    seat: int
    """The searcher's, or EVERYBODY."""
    own: RewardTable
    rivals: RewardTable
    gains: Array
    critic: bool
    """Both are as in `SearchRewards`."""
    plans: Array
    """[PLANNED_TURNS, seats] 4 * head + move of a far snake, which does the same in every line."""


class Scratch(NamedTuple):
    """One thread's working memory. `walk` and `state` have one record each."""

    encoder: int
    """The address of the encoder's kernel."""
    work: Activations
    walk: Array
    state: Array
    notes: Array
    rows: Array
    """[1, seats] as for the encoder."""
    features: Array
    """[seats, inputs]"""
    moves: Array
    """[seats, ACTIONS]"""
    played: Array
    lengths: Array
    """[seats] each snake's last move, and its length before it."""


@inline
def _value(outputs: Array, gains: Array, critic: bool) -> float:
    """The critic's value, moved by what the predicted outcomes gain under the search's rewards."""
    gain, total, top = np.float32(0), np.float32(1e-30), np.float32(-math.inf)
    for outcome in range(len(gains)):
        top = max(top, outputs[ACTIONS + 1 + outcome])
    for outcome in range(len(gains)):
        odds = np.exp(outputs[ACTIONS + 1 + outcome] - top)
        gain, total = gain + odds * gains[outcome], total + odds
    return float((outputs[ACTIONS] if critic else np.float32(0)) + gain / total)


@inline
def _likeliest(moves: Array, logits: Array) -> int:
    best = -1
    for action in range(ACTIONS):
        if moves[action] >= 0 and (best < 0 or logits[action] > logits[best]):
            best = action
    return int(moves[best])


@inline
def _still_holds(g: State, snake: int, plan: int) -> bool:
    safe = safe_moves(g, snake, enterable(g))
    return bool(plan >> 2 == g.head[snake] and safe >> (plan & 3) & 1)


@inline
def _expand(leaf: Node, parent: Node, scale: np.float32, ev: Evaluator, scratch: Scratch) -> None:
    """Ask the network for the priors and value of each living snake that has no plan."""
    g, outputs = scratch.state[0], scratch.work.outputs
    plans = ev.plans[g.turn % PLANNED_TURNS]
    far = far_snakes(g, ev.seat)
    scratch.rows[0, :], leaf.partial = -1, far != 0
    for snake in range(g.snakes):
        plan = plans[snake]
        if far >> snake & 1 and _still_holds(g, snake, plan):
            leaf.move[0, snake], leaf.estimate[snake] = plan & 3, parent.estimate[snake]
        elif alive(g, snake):
            scratch.rows[0, snake], scratch.features[snake, :] = snake, 0
    arrays = scratch.state, scratch.notes, scratch.rows, scratch.features, scratch.moves
    call_at(scratch.encoder, arrays)
    for snake in range(g.snakes):
        if scratch.rows[0, snake] >= 0:
            evaluate(ev.stack, scratch.features[snake], scratch.work)
            leaf.estimate[snake] = _value(outputs, ev.gains[snake], ev.critic)
            if far >> snake & 1:
                move = leaf.move[0, snake] = _likeliest(scratch.moves[snake], outputs)
                plans[snake] = 4 * g.head[snake] + move
            else:
                temperature = prior_temperature(g, ev.seat, snake)
                give_choice(leaf, snake, scratch.moves[snake], outputs, scale, temperature)


@inline
def play_joint(node: Node, joint: Array, scratch: Scratch) -> None:
    """New food and a royale zone's shrinking come in a chance node that follows the turn."""
    g = scratch.state[0]
    if node.chance == FOUR_WAYS:
        shrink_zone(g, int(joint[0] + 2 * joint[1]))
    elif node.chance == RARE_EVENT:
        if joint[0]:
            add(g.food, node.move[1, 0])
    else:
        for snake in range(g.snakes):
            scratch.played[snake] = node.move[np.uint32(joint[snake]), snake]
            scratch.lengths[snake] = g.length[snake]
        royale, g.royale = g.royale, False
        play_turn(g, scratch.played, False)
        g.royale = royale


@inline
def _note_turn(leaf: Node, ev: Evaluator, scratch: Scratch, before: int) -> None:
    """What the last turn paid, and whether it ended the game."""
    g = scratch.state[0]
    after, ended = survivors(g), decided(g)
    leaf.proof = DRAWN if ended else OPEN
    for snake in range(g.snakes):
        table = ev.own if snake == ev.seat else ev.rivals
        grew = g.length[snake] > scratch.lengths[snake]
        leaf.reward[snake] = turn_reward(table, g, snake, before, after, grew)
        if ended and alive(g, snake):
            leaf.proof = snake


@inline
def _leave_to_food(leaf: Node, g: State, index: int) -> None:
    """If new food could save a snake, let it appear in one such cell. Each node draws its own."""
    cells, chance = saving_food(g)
    if chance > 0:
        g.random += np.uint64(index)
        leave_to_rare_event(leaf, chance, random_cell(g, cells))


@kernel
def simulate(tree: Nodes, root: Array, ev: Evaluator, scratch: Scratch, simulations: int) -> bool:
    """Grow the tree, and say whether it has room for more. One thread must make the root."""
    g, walk = scratch.state[0], scratch.walk[0]
    for _ in range(simulations):
        depth, new = descend(tree, walk) if tree.size[0] else (-1, True)
        proven = not new
        if new:
            index = fetch_add(tree.size, 1)
            if index >= len(tree.nodes):
                return False
            leaf, parent, before = tree.nodes[index], tree.nodes[0], 0
            clear(leaf)
            copy_record(g, root[0])
            for level in range(depth + 1):
                joint = tree.nodes[walk.path[level + 1]].joint if level < depth else walk.joint
                parent, before = tree.nodes[walk.path[level]], survivors(g)
                play_joint(parent, joint, scratch)
            moved = index > 0 and not parent.chance
            if moved:
                _note_turn(leaf, ev, scratch, before)
            proven = leaf.proof != OPEN
            if not proven:
                shrinking = moved and shrinks_now(g)
                g.turn -= shrinking  # The network is to see that the shrink is still to come.
                _expand(leaf, parent, tree.scale, ev, scratch)
                if shrinking:
                    leave_to_chance(leaf)
                elif moved:
                    _leave_to_food(leaf, g, index)
            if index:
                link(tree, walk, depth, index)
        back_up(tree, walk, depth, proven)
    return True
