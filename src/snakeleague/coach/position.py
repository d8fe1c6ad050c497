"""One turn of a recorded game, with the moves and deaths that the record leaves out inferred."""

import itertools
from collections.abc import Collection, Mapping
from typing import NamedTuple

from snakeleague.battlesnake.api.board import Board, Snake
from snakeleague.battlesnake.engine.state import MOVES
from snakeleague.records.recorded import Lapse, heading, move_between

_MOST_GUESSES = 256
OF_HEALTH = "out-of-health", "hazard"
TRAPPED, UNKNOWN = "trapped", "unknown"
"""Causes of death beside the official ones."""


class Fate(NamedTuple):
    """How a snake died."""

    ends: list[tuple[str, str | None]]
    """Each likely cause, with its killer. Empty if the rules do not explain the death."""
    sure: bool
    """Nothing else fits the record."""
    trapped: bool = False
    """It had no safe move, so what it ran into is beside the point."""

    @property
    def cause(self) -> str:
        return TRAPPED if self.trapped else self.ends[0][0] if self.ends else UNKNOWN


class Position(NamedTuple):
    board: Board
    moves: Mapping[str, str]
    """By snake id: the moves that were played, as far as they are known or can be inferred."""
    guessed: frozenset[str] = frozenset()
    """The snakes whose move is only the likeliest of several that fit."""
    lapses: Mapping[str, Lapse] = {}
    """The snakes whose last move was repeated for them."""
    fates: Mapping[str, Fate] = {}
    """The fate of each snake that these moves kill."""
    unheard: frozenset[str] = frozenset()
    """Snakes that went straight on into certain death, and may not have answered at all."""


class _Fit(NamedTuple):
    """Moves that would explain the deaths."""

    oddness: int
    guess: dict[str, str]
    after: Board

    def end(self, snake: str) -> tuple[str, str | None]:
        dead = self.after.snakes[self.after.seat(snake)]
        return dead.cause, dead.killer


def alive(board: Board) -> dict[str, Snake]:
    return {snake.id: snake for snake in board.snakes if not snake.cause}


def safe_moves(board: Board, snake: str) -> list[str]:
    return [MOVES[move] for move in board.simulator().safe_moves(0, board.seat(snake))]


def _oddness(board: Board, snake: Snake) -> dict[str, int]:
    """Rank each move: 0 if it may be safe, else 1, and 2 for turning back. Ahead comes first."""
    safe, ahead = safe_moves(board, snake.id), heading(board.rules, snake)
    back = move_between(board.rules, snake.body[0], snake.body[:2][-1])
    moves = sorted(MOVES, key=lambda move: move != ahead)
    return {move: (move not in safe) + (move == back) for move in moves}


def _fits(board: Board, known: dict[str, str], dead: set[str], real: Board | None) -> list[_Fit]:
    """The likeliest first. The `real` next position also tells who lived, and what was eaten."""
    unknown = {id_: _oddness(board, it) for id_, it in alive(board).items() if id_ not in known}

    def oddness(moves: tuple[str, ...]) -> int:
        return sum(own[move] for own, move in zip(unknown.values(), moves, strict=True))

    fits = []
    for moves in sorted(itertools.product(*unknown.values()), key=oddness)[:_MOST_GUESSES]:
        guess = dict(zip(unknown, moves, strict=True))
        after = board.step(known | guess, spawn=False)
        if alive(after).keys() == alive(real).keys() if real else dead.isdisjoint(alive(after)):
            fits.append(_Fit(oddness(moves), guess, after))
    if real:
        uneaten = set(board.food) & set(real.food)
        return [fit for fit in fits if set(fit.after.food) == uneaten] or fits
    return fits


def _fate(board: Board, snake: str, likely: list[_Fit], fits: list[_Fit]) -> Fate:
    """A snake that is out of health dies of any move but the best, so that is always likely."""
    possible = dict.fromkeys(fit.end(snake) for fit in fits)
    ends = [end for end in possible if end[0] in OF_HEALTH] + [fit.end(snake) for fit in likely]
    ends = list(dict.fromkeys(ends))
    trapped = not (safe_moves(board, snake) or any(cause in OF_HEALTH for cause, _ in ends))
    return Fate(ends, len(ends) == len(possible), trapped)


def completed(
    seen: Position, real: Board | None, doomed: Collection[str] = (), lagging: Collection[str] = ()
) -> Position:
    """Fill in the moves that a record does not show.

    `real` is the next turn's position. Without it, the `doomed` are known to die of this turn.

    The `lagging` timed out a turn ago. If one vanishes, it has probably done so again.
    """
    board, before, lapses = seen.board, alive(seen.board), dict(seen.lapses)
    ahead = {id_: heading(board.rules, snake) for id_, snake in before.items()}
    moves = {snake: ahead[snake] for snake in lapses} | dict(seen.moves)
    for snake in real.snakes if real else ():
        if snake.id in before and (
            move := move_between(board.rules, before[snake.id].body[0], snake.body[0])
        ):
            moves[snake.id] = move
    dead = before.keys() - alive(real).keys() if real else set(doomed)
    if board.sent or not (dead and (fits := _fits(board, moves, dead, real))):
        return Position(board, moves, lapses=lapses, fates=dict.fromkeys(dead, Fate([], True)))
    stuck = dead.intersection(lagging) - moves.keys()
    again = [fit for fit in fits if all(fit.guess[snake] == ahead[snake] for snake in stuck)]
    for lapsed in stuck if again else ():
        lapses[lapsed] = "timeout"
    best = (again or fits)[0]
    likely = [fit for fit in again or fits if fit.oddness == best.oddness]
    guess = best.guess
    if not real:  # Of the others' moves, only that of a head which was met leaves a trace.
        met = {killer for cause, killer in map(best.end, dead) if cause == "head-collision"}
        guess = {snake: move for snake, move in guess.items() if snake in met}
    guessed = frozenset(s for s in guess if any(fit.guess[s] != guess[s] for fit in fits))
    fates = {snake: _fate(board, snake, likely, fits) for snake in dead}
    unheard = frozenset(
        snake
        for snake in dead - seen.moves.keys() - lapses.keys()
        if guess.get(snake) == ahead[snake] and ahead[snake] not in safe_moves(board, snake)
    )
    return Position(board, moves | guess, guessed, lapses, fates, unheard)
