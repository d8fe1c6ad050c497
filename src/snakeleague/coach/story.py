"""A recorded game with its gaps filled in: every move, and how each snake died."""

import functools
import itertools
import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from snakeleague.battlesnake.api.board import Board
from snakeleague.coach.position import TRAPPED, Position, alive, completed
from snakeleague.errors import SnakeleagueError
from snakeleague.records.archive import RecordedGame
from snakeleague.records.arena.plan import MAX_TURNS
from snakeleague.records.recorded import AT_LIMIT, UNDECIDED, can_be_won
from snakeleague.system.text import plural

PALETTE = "#2a9d8f", "#e76f51", "#6c8ae4", "#e0a82e", "#b56bd6", "#58b849", "#e2679f", "#9a7b5b"
MAX_TEXT = 256
"""The most characters that are shown of a name or a shout."""

_ENDS = {
    "hazard": ("was worn down by a hazard", "would be worn down by a hazard"),
    "out-of-health": ("starved", "would starve"),
    "wall-collision": ("hit a wall", "would hit a wall"),
    "snake-self-collision": ("ran into itself", "would run into itself"),
    "snake-collision": ("ran into {}", "would run into {}"),
    "head-collision": ("met {} head-on", "would meet {} head-on"),
    TRAPPED: ("was trapped", "would be trapped"),
}
"""Each is told as it happened, and as a search imagines it."""
_LAPSES = {"timeout": "timed out", "bad answer": "gave a bad answer"}


class Role(NamedTuple):
    """A snake as it is shown. Its name and its colour are those of no other."""

    name: str
    color: str


class Death(NamedTuple):
    snake: str
    turn: int
    """The first on which it is gone."""
    text: str
    """What happened, to follow its name."""


def cast_of(boards: list[Board]) -> dict[str, Role]:
    """Describe the snakes by id. Each keeps its own colour if that is valid and nobody else's."""
    entrants = {snake.id: snake for board in reversed(boards) for snake in board.entrants}
    order = dict.fromkeys(snake.id for board in boards for snake in board.entrants)
    looks = [entrants[snake].customizations for snake in order]
    colors = [str(look and look.color).lower() for look in looks]
    own = len(set(colors)) == len(colors) and all(re.fullmatch("#[0-9a-f]{6}", c) for c in colors)
    names = [(entrants[snake].name or snake)[:MAX_TEXT] for snake in order]
    cast, copies = {}, Counter[str]()
    for index, (snake, name) in enumerate(zip(order, names, strict=True)):
        copies[name] += 1
        cast[snake] = Role(
            f"{name} ({copies[name]})" if names.count(name) > 1 else name,
            colors[index] if own and colors != ["#888888"] else PALETTE[index % len(PALETTE)],
        )
    return cast


def deaths_in(position: Position, cast: dict[str, Role], imagined: bool = False) -> list[Death]:
    """List the deaths that a position's moves cause."""
    deaths = []
    for snake in filter(position.fates.__contains__, cast):
        ends, sure, trapped = position.fates[snake]
        text = " or ".join(
            _ENDS[cause][imagined].format(by and cast[by].name) for cause, by in ends
        )
        if trapped:
            text, sure = _ENDS[TRAPPED][imagined], True
        elif text and (lapse := position.lapses.get(snake)):
            text = f"{_LAPSES[lapse]} and, repeating its last move, {text}"
            sure = sure and snake not in position.guessed
        text = "probably " * (not sure) + (text or "left the game")
        deaths.append(Death(snake, position.board.turn + 1, text))
    return deaths


@dataclass(frozen=True)
class Story:
    cast: dict[str, Role]
    positions: list[Position]
    deaths: list[Death]
    stop: str = UNDECIDED
    """What to say of the last turn, if it does not decide the game."""
    ours: str | None = None
    """The snake whose server kept the record."""
    viewer: str | None = None
    """Under fog, the snake through whose eyes the game is shown."""

    @classmethod
    def of(cls, game: RecordedGame) -> Self:
        turns = list(itertools.islice(game.turns(), MAX_TURNS + 2))
        if len(turns) > MAX_TURNS + 1:
            raise SnakeleagueError(f"the game is past the limit of {MAX_TURNS:,} turns")
        boards, remarks = [turn.board for turn in turns], game.remarks
        cast, positions, deaths = cast_of(boards), [], []
        for (board, chosen), after in zip(turns, [*boards[1:], None], strict=True):
            turn = board.turn
            position = completed(
                Position(board, chosen, lapses=remarks.lapses.get(turn, {})),
                after if after and after.turn == turn + 1 else None,
                doomed=remarks.doomed.get(turn, ()),
                lagging=remarks.lapses.get(turn - 1, ()),
            )
            positions.append(position)
            deaths += deaths_in(position, cast)
            if after:
                deaths += [
                    Death(snake, after.turn, f"was last seen on turn {turn}, and was gone")
                    for snake in alive(board)
                    if snake not in alive(after) and snake not in position.fates
                ]
        return cls(cast, positions, deaths, remarks.stop, remarks.ours)

    def between(self, first: int, last: int) -> Self:
        """Return the part of the story from turn `first` to turn `last`."""
        kept = [each for each in self.positions if first <= each.board.turn <= last]
        if not kept:
            known = self.positions[0].board.turn, self.positions[-1].board.turn
            raise SnakeleagueError("there is no such turn; the game has {} to {}".format(*known))
        deaths = [death for death in self.deaths if death.turn <= last]
        stop = self.stop if kept[-1] is self.positions[-1] else UNDECIDED
        return replace(self, positions=kept, deaths=deaths, stop=stop)

    @functools.cached_property
    def _boards(self) -> dict[int, Board]:
        return {position.board.turn: position.board for position in self.positions}

    def board_on(self, turn: int) -> Board:
        return self._boards[turn]

    def following(self, position: Position) -> Board | None:
        """Return the position a turn later, unless the record skips it."""
        return self._boards.get(position.board.turn + 1)

    @property
    def drawn(self) -> list[str]:
        """These snakes were the last ones left, and died together. Most games have none."""
        if len(self.cast) == 1 or alive(self.positions[-1].board):
            return []
        last = max((death.turn for death in self.deaths), default=0)
        return [death.snake for death in self.deaths if death.turn == last]

    @property
    def finished(self) -> bool:
        """Say whether the record reaches the game's end, which a turn limit may have set."""
        last = self.positions[-1].board
        decided = len(alive(last)) <= can_be_won(last.rules, len(self.cast))
        return decided or self.stop == AT_LIMIT

    @property
    def outcome(self) -> str:
        last = self.positions[-1].board
        living = [self.cast[snake].name for snake in alive(last)]
        if len(self.cast) == 1 and not living:
            return f"It lived for {plural(last.turn, 'turn')}."
        if len(living) > can_be_won(last.rules, len(self.cast)):
            return self.stop.format(last.turn)
        return f"{living[0]} won on turn {last.turn}." if living else f"Drawn on turn {last.turn}."

    @property
    def summary(self) -> list[str]:
        """The outcome, then a sentence for each death, and for each snake that failed to answer."""
        lines = [f"{self.cast[d.snake].name} {d.text} on turn {d.turn}." for d in self.deaths]
        lapses: dict[tuple[str, str], list[int]] = {}
        for position in self.positions:
            for snake, kind in position.lapses.items():
                if snake not in position.guessed:
                    lapses.setdefault((snake, _LAPSES[kind]), []).append(position.board.turn)
        for (snake, what), (first, *more) in lapses.items():
            often = {0: "", 1: " twice, first"}.get(len(more), f" {len(more) + 1:,} times, first")
            lines.append(f"{self.cast[snake].name} {what}{often} on turn {first}.")
        return [self.outcome, *lines]
