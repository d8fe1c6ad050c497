"""How a whole batch of seats gets its moves."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from snakeleague.games import Batch, Indices, Moves, View
from snakeleague.jit import kernel
from snakeleague.jit.records import Array
from snakeleague.players.protocol import Agent, Policy


class Choices(NamedTuple):
    """What one policy saw and did in its N seats."""

    slots: Indices
    """[N] game * seats + seat, ascending."""
    view: View
    action: Moves
    log_probability: NDArray[np.float32]
    """[N] of that action, epsilon included."""
    estimates: NDArray[np.float32]
    """[N, estimates] as in `Network.estimates`."""
    probabilities: NDArray[np.float32]
    """[N, A] of all actions, if the policy samples or searches."""


@kernel
def pick_actions(
    outputs: Array,
    moves: Array,
    epsilon: Array,
    noise: Array,
    action: Array,
    log_probability: Array,
) -> None:
    """Sample from the masked softmax mixed with epsilon; a negative epsilon means greedy.

    The probabilities that are sampled from replace the logits.
    """
    for row in range(len(moves)):
        best, allowed = -1, 0
        for a in range(moves.shape[1]):
            if moves[row, a] >= 0:
                allowed += 1
                if best < 0 or outputs[row, a] > outputs[row, best]:
                    best = a
        action[row], log_probability[row] = best, 0.0
        if epsilon[row] < 0:
            continue
        top, total = outputs[row, best], 0.0
        for a in range(moves.shape[1]):
            outputs[row, a] = math.exp(outputs[row, a] - top) if moves[row, a] >= 0 else 0.0
            total += outputs[row, a]
        left, probability = noise[row], 1.0
        for a in range(moves.shape[1]):
            share = (1 - epsilon[row]) * outputs[row, a] / total + epsilon[row] / allowed
            outputs[row, a] = share = share if moves[row, a] >= 0 else 0.0
            if share > 0 and left >= 0:
                action[row], probability = a, share
                left -= share
        log_probability[row] = math.log(probability)


def _sample(policy: NDArray[np.float32], noise: NDArray[np.float64]) -> Indices:
    bounds = policy.cumsum(1, np.float64)
    return np.asarray((bounds > noise[:, None] * bounds[:, -1:]).argmax(1))


def _play_policies(
    batch: Batch,
    encoder: str,
    group: list[tuple[Policy, Indices]],
    noise: NDArray[np.float64],
    moves: Moves,
) -> Choices:
    """Move for all policies that share an encoder. Their rows follow each other.

    The choices that are returned are the first one's.
    """
    slots = np.concatenate([own for _, own in group])
    view = batch.observe(encoder, *np.divmod(slots, moves.shape[1]))
    actions, first = view.moves.shape[1], group[0][0].network
    outputs = np.empty((len(slots), actions + first.shape.estimates), np.float32)
    stops = np.cumsum([len(own) for _, own in group]).tolist()
    spans = [slice(stop - len(own), stop) for stop, (_, own) in zip(stops, group, strict=True)]
    epsilon = np.empty(len(slots))
    for (policy, _), rows in zip(group, spans, strict=True):
        policy.network.forward(view.features[rows], outputs[rows])
        epsilon[rows] = -1 if policy.greedy else policy.epsilon
    action, log_probability = np.empty(len(slots), np.int16), np.empty(len(slots), np.float32)
    pick_actions(outputs, view.moves, epsilon, noise.take(slots), action, log_probability)
    probabilities, value = outputs[:, :actions], outputs[:, actions]
    for (policy, own), rows in zip(group, spans, strict=True):
        if policy.planner:
            games, seats = np.divmod(own, moves.shape[1])
            found = policy.planner.search(policy.network, batch, games, seats, noise.take(own))
            mix = found.policy if policy.greedy else found.improved(probabilities[rows])
            chosen = found.action if policy.greedy else _sample(mix, noise.take(own))
            probabilities[rows], value[rows], action[rows] = mix, found.value, chosen
            log_probability[rows] = np.log(mix[np.arange(len(own)), chosen])
    moves.put(slots, view.moves[np.arange(len(slots)), action])
    rows = spans[0]
    seen, estimates = View(view.features[rows], view.moves[rows]), first.estimates(outputs[rows])
    return Choices(
        slots[rows], seen, action[rows], log_probability[rows], estimates, probabilities[rows]
    )


def choose_moves(
    batch: Batch,
    agents: Mapping[int, Agent],
    seating: NDArray[np.int32],
    noise: NDArray[np.float64],
    watch: int | None = None,
) -> tuple[Moves, Choices | None]:
    """The [G, S] moves of all acting seats, and the choices of the policy numbered `watch`.

    `seating` is [G, S] keys of `agents`; a seat with any other number is left at move 0.
    `noise` is [G, S] uniform in [0, 1), and the only source of chance.
    """
    moves: Moves = np.zeros(seating.shape, np.int16)
    slots: Indices = batch.status.acting.ravel().nonzero()[0]
    slots = slots[seating.take(slots).argsort(kind="stable")]
    owners = seating.take(slots)
    starts = [0, *((owners[1:] != owners[:-1]).nonzero()[0] + 1).tolist()][: len(slots)]
    groups: dict[str, list[tuple[Policy, Indices]]] = defaultdict(list)
    watched = None
    for owner, start, stop in zip(
        owners[starts].tolist(), starts, [*starts[1:], len(slots)], strict=False
    ):
        agent, own = agents.get(owner), slots[start:stop]
        if agent is None:
            continue
        if not isinstance(agent, Policy):
            games, seats = np.divmod(own, moves.shape[1])
            moves.put(own, agent.moves(batch, games, seats, noise.take(own)))
        elif owner == watch:
            watched = agent.network.encoding.name
            groups[watched].insert(0, (agent, own))
        else:
            groups[agent.network.encoding.name].append((agent, own))
    choices = {
        encoder: _play_policies(batch, encoder, group, noise, moves)
        for encoder, group in groups.items()
    }
    return moves, choices[watched] if watched else None
