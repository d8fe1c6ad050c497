"""A position as a network of somebody else's sees it."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from snakeleague.battlesnake import encoders
from snakeleague.battlesnake.api import wire
from snakeleague.battlesnake.encoders import Encoder
from snakeleague.battlesnake.engine.batch import Simulator
from snakeleague.battlesnake.engine.state import MOVES
from snakeleague.battlesnake.fog.requests import Pasts
from snakeleague.games import Encoding, Indices
from snakeleague.system import plugins

_PASTS = Pasts()


class Sight(NamedTuple):
    """What N seats with A actions see. One that has won or lost sees zeros, and no mask."""

    observations: NDArray[np.float32]
    masks: NDArray[np.int8]
    """[N, A] 0 for an action that is certain death, unless all are."""
    moves: NDArray[np.int8]
    """[N, A] what each action plays, masked or not."""


def look(batch: Simulator, encoding: Encoding, games: Indices, seats: Indices) -> Sight:
    live = batch.status.live[games, seats]
    view = batch.observe(encoding.name, games[live], seats[live])
    features = np.zeros((len(games), math.prod(encoding.shape)), view.features.dtype)
    offered = np.zeros((len(games), encoding.actions), np.int8)
    features[live], offered[live] = view
    if encoding.name in (encoders.FEATURES, encoders.PLANES):  # Clockwise, and masked by -1.
        known = offered.argmax(1)[:, None]
        moves = (np.take_along_axis(offered, known, 1) + np.arange(encoding.actions) - known) % 4
    else:
        moves = np.where(offered < 0, ~offered, offered)
    seen = np.multiply(features, encoding.scale, dtype=np.float32)
    return Sight(
        seen.reshape(-1, *encoding.shape), (offered >= 0).astype(np.int8), moves.astype(np.int8)
    )


def observe(
    body: dict[str, Any], encoder: str | Encoder = encoders.FEATURES
) -> tuple[NDArray[np.float32], NDArray[np.int8], list[str]]:
    """Return a /move body's observation, its action mask, and the move of each action.

    Under fog, the observation includes what the same snake's earlier bodies of that game showed.
    """
    batch, seat = _PASTS.position_of(wire.parse_request(body))
    encoding = encoders.encoding(plugins.load(encoder), batch.rules.width, batch.rules.height)
    seen, masks, moves = look(batch, encoding, np.arange(1), np.array([seat]))
    return seen[0], masks[0], [MOVES[move] for move in moves[0]]
