"""Copying one game out of a batch, so that a search can try moves in it."""

from typing import Any

from snakeleague.games.protocol import Batch


def position_of(batch: Batch, game: int) -> Any:
    """Where a game stands. It is good until that game is stepped or reset.

    A batch whose arrays are slow to restore may have a `position_of` and a `set_up` of its own.
    """
    if hasattr(batch, "position_of"):
        return batch.position_of(game)
    games, arrays = len(batch.status.over), (*batch.arrays().values(), *batch.status)
    return [array.reshape(games, -1)[game].copy() for array in arrays]


def set_up(batch: Batch, position: Any) -> None:
    """Make a batch of one game go on from a position, which stays as it is."""
    if hasattr(batch, "set_up"):
        batch.set_up(position)
        return
    for array, stored in zip((*batch.arrays().values(), *batch.status), position, strict=True):
        array[...] = stored.reshape(array.shape)
