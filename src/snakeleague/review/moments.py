"""The moves that decided a game, and whether each was a blunder or a guess that went wrong.

All snakes move at once, so one turn is a matrix game. Its table is filled by searching the
position after each joint move. A move is then judged twice: against what the others did, which is
its cost, and against what they could have done, which is whether it was to blame.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from snakeleague.ratings.elo import Floats
from snakeleague.review.appraisal import Appraisal, appraise
from snakeleague.review.story import Position, safe_moves

LEAST_COST = 0.08
"""In chances of winning. A smaller loss is within the search's own error."""
_MOST_SNAKES = 4
"""Any further snakes keep the move that they played."""
_ROUNDS, _DOUBT = 200, 0.1


class Moment(NamedTuple):
    turn: int
    snake: str
    kind: Literal["blunder", "lost guess"]
    played: str
    better: str
    after_played: float
    after_better: float
    """Its chances after each, given what the others did."""
    guessed: bool
    """The record does not hold the move, and `played` is inferred."""

    @property
    def cost(self) -> float:
        return self.after_better - self.after_played


def suspicions(position: Position, now: Appraisal, then: Appraisal | None) -> dict[str, float]:
    """By snake: how much its move seems to have cost, judged by this position and the next."""
    found = {}
    for snake, move in position.moves.items():
        if snake in now.moves:
            later = then.chances.get(snake, 0) if then else 1
            found[snake] = now.chances[snake] - min(now.moves[snake].get(move, 0), later)
    return found


def _against(table: Floats, mixes: Sequence[Floats], seat: int) -> Floats:
    """The worth of each of one seat's moves, if the others play these mixes."""
    own: Floats = np.moveaxis(table[..., seat], seat, 0)
    for mix in reversed([*mixes[:seat], *mixes[seat + 1 :]]):
        own = own @ mix
    return own


def _sound_mixes(table: Floats) -> list[Floats]:
    """How good players would mix their moves: the mean strategies of regret matching."""
    mixes = [np.full(size, 1 / size) for size in table.shape[:-1]]
    regrets, sums = ([np.zeros_like(mix) for mix in mixes] for _ in range(2))
    for round_ in range(1, _ROUNDS + 1):
        for seat, mix in enumerate(mixes):
            worth = _against(table, mixes, seat)
            regrets[seat] = np.maximum(regrets[seat] + worth - worth @ mix, 1e-12)
            mixes[seat] = regrets[seat] / regrets[seat].sum()
            sums[seat] += round_ * mixes[seat]
    return [(1 - _DOUBT) * each / each.sum() + _DOUBT / len(each) for each in sums]


def judge(table: Floats, played: Sequence[int | None]) -> Iterator[tuple[int, bool, int, Floats]]:
    """For each seat whose move was costly: the seat, whether it is to blame, its better move, and
    its moves' worth against what was played. `table` is [a move for each seat..., seat]."""
    mixes = _sound_mixes(table)
    actual = [
        mix if move is None else np.eye(len(mix))[move]
        for mix, move in zip(mixes, played, strict=True)
    ]
    for seat, move in enumerate(played):
        hindsight, foresight = _against(table, actual, seat), _against(table, mixes, seat)
        if move is None or (cost := hindsight.max() - hindsight[move]) < LEAST_COST:
            continue
        helpful = np.flatnonzero(hindsight - hindsight[move] >= cost / 2)
        better = int(helpful[foresight[helpful].argmax()])
        own = np.moveaxis(table[..., seat], seat, 0)
        never_worse = (own[better] - own[move]).min() > -LEAST_COST
        yield (
            seat,
            bool(never_worse or foresight[better] - foresight[move] > cost / 3),
            better,
            hindsight,
        )


def examine(
    position: Position, now: Appraisal, suspects: dict[str, float], simulations: int, solo: bool
) -> list[Moment]:
    """One turn's costly moves. The `simulations` are shared among its joint moves."""
    board, played = position.board, position.moves
    snakes = sorted(now.moves, key=lambda snake: -suspects.get(snake, 0))[:_MOST_SNAKES]
    usual = {s: max(moves, key=moves.__getitem__) for s, moves in now.moves.items()} | played
    options = [sorted({*safe_moves(board, snake), usual[snake]}) for snake in snakes]
    joints = list(itertools.product(*options))
    rows = []
    for joint in joints:
        after = board.step(usual | dict(zip(snakes, joint, strict=True)), spawn=False)
        chances = appraise(after, max(simulations // len(joints), 1), solo).chances
        rows.append([chances.get(snake, 0) for snake in snakes])
    table = np.reshape(rows, (*map(len, options), len(snakes)))
    picks = [
        own.index(played[s]) if s in played else None
        for s, own in zip(snakes, options, strict=True)
    ]
    return [
        Moment(
            board.turn,
            snake := snakes[seat],
            "blunder" if to_blame else "lost guess",
            played[snake],
            options[seat][better],
            float(worth[picks[seat]]),
            float(worth[better]),
            snake in position.guessed,
        )
        for seat, to_blame, better, worth in judge(table, picks)
    ]
