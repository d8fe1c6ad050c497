"""Who sits in a seat, and how a whole batch of seats gets its moves."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from snakeleague.errors import SnakeleagueError
from snakeleague.games import Batch, Game, View
from snakeleague.games.protocol import Indices, Moves
from snakeleague.jit import kernel
from snakeleague.jit.records import Array
from snakeleague.model import Network, load_network


class Mover(Protocol):
    """An agent that works out its moves by itself."""

    def moves(
        self, batch: Batch, games: Indices, seats: Indices, noise: NDArray[np.float64]
    ) -> Moves:
        """As `Batch.bot_moves`."""


@dataclass(frozen=True)
class Bot:
    """One of a game's built-in players."""

    name: str

    def moves(
        self, batch: Batch, games: Indices, seats: Indices, noise: NDArray[np.float64]
    ) -> Moves:
        return batch.bot_moves(self.name, games, seats, noise)


class Planner(Protocol):
    """A search, which turns a network's first impression into a better one."""

    def improve(
        self,
        network: Network,
        batch: Batch,
        slots: tuple[Indices, Indices],
        noise: NDArray[np.float64],
        outputs: NDArray[np.float32],
    ) -> None:
        """Overwrite the logits and values among the outputs for these (games, seats), in order."""


@dataclass(frozen=True)
class Policy:
    """A network, and how it picks among its actions."""

    network: Network
    greedy: bool = True
    """Take the likeliest action instead of sampling."""
    epsilon: float = 0.0
    """When sampling: the chance of picking uniformly among the unmasked actions."""
    planner: Planner | None = None


Agent = Policy | Mover


class Choices(NamedTuple):
    """What one policy saw and did in its N seats."""

    slots: Indices
    """[N] game * seats + seat, ascending."""
    view: View
    action: Moves
    log_chance: NDArray[np.float32]
    """[N] of that action, epsilon included."""
    estimates: NDArray[np.float32]
    """[N, estimates] as in `Network.estimates`."""
    chances: NDArray[np.float32]
    """[N, A] of all actions, if the policy samples."""


def check_fit(network: Network, game: Game, label: str) -> None:
    """Refuse a network that cannot read this game."""
    theirs, ours = network.game.get("name"), game.describe()["name"]
    if theirs != ours:
        raise SnakeleagueError(f"{label} plays {theirs}, not {ours}")
    if network.encoding.name not in game.encoders:
        raise SnakeleagueError(f"{label} needs the unknown encoder {network.encoding.name!r}")
    offered = game.encoding(network.encoding.name)
    if offered != network.encoding:
        raise SnakeleagueError(
            f"{label} reads observations of shape {network.encoding.shape}, "
            f"and this game's have shape {offered.shape}"
        )


def load_agent(player: str, game: Game, *, greedy: bool = True) -> Agent:
    """A built-in bot by name, a checkpoint, or a run folder's best checkpoint."""
    if player in game.bots:
        return Bot(player)
    if not Path(player).exists():
        raise SnakeleagueError(
            f"{player!r} is neither a built-in player ({', '.join(game.bots)}) "
            "nor a checkpoint or run folder that exists"
        )
    network = load_network(player)
    check_fit(network, game, player)
    return Policy(network, greedy)


@kernel
def _pick(
    outputs: Array, moves: Array, epsilon: Array, noise: Array, action: Array, log_chance: Array
) -> None:
    """Sample from the masked softmax mixed with epsilon; a negative epsilon means greedy.

    The chances that are sampled from replace the logits.
    """
    for row in range(len(moves)):
        best, allowed = -1, 0
        for a in range(moves.shape[1]):
            if moves[row, a] >= 0:
                allowed += 1
                if best < 0 or outputs[row, a] > outputs[row, best]:
                    best = a
        action[row], log_chance[row] = best, 0.0
        if epsilon[row] < 0:
            continue
        top, total = outputs[row, best], 0.0
        for a in range(moves.shape[1]):
            outputs[row, a] = math.exp(outputs[row, a] - top) if moves[row, a] >= 0 else 0.0
            total += outputs[row, a]
        left, chance = noise[row], 1.0
        for a in range(moves.shape[1]):
            share = (1 - epsilon[row]) * outputs[row, a] / total + epsilon[row] / allowed
            outputs[row, a] = share = share if moves[row, a] >= 0 else 0.0
            if share > 0 and left >= 0:
                action[row], chance = a, share
                left -= share
        log_chance[row] = math.log(chance)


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
    epsilon = np.empty(len(slots))
    start = 0
    for policy, own in group:
        rows = slice(start, start + len(own))
        policy.network.forward(view.features[rows], outputs[rows])
        if policy.planner:
            places = np.divmod(own, moves.shape[1])
            policy.planner.improve(policy.network, batch, places, noise.take(own), outputs[rows])
        epsilon[rows] = -1 if policy.greedy else policy.epsilon
        start = rows.stop
    action, log_chance = np.empty(len(slots), np.int16), np.empty(len(slots), np.float32)
    _pick(outputs, view.moves, epsilon, noise.take(slots), action, log_chance)
    moves.put(slots, view.moves[np.arange(len(slots)), action])
    rows = slice(len(group[0][1]))
    seen, estimates = View(view.features[rows], view.moves[rows]), first.estimates(outputs[rows])
    return Choices(
        slots[rows], seen, action[rows], log_chance[rows], estimates, outputs[rows, :actions]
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
