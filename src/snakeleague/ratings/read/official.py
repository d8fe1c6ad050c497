"""Files from `battlesnake play --output`: the game, a line for each turn, then the verdict.

Places are not stored. A dead snake drops off the board, so the longer one stays the better it
placed, and those who vanish on the same turn are tied.
"""

from collections.abc import Hashable, Iterable

import msgspec

from snakeleague.errors import SnakeleagueError
from snakeleague.ratings.read.cells import player_name
from snakeleague.ratings.read.reading import Reading
from snakeleague.ratings.results import MAX_SEATS


class _Snake(msgspec.Struct):
    id: str
    name: str
    head: dict[str, int] = {}


class _Board(msgspec.Struct):
    snakes: list[_Snake]


class _Turn(msgspec.Struct):
    turn: int
    board: _Board


class _Verdict(msgspec.Struct, rename="camel"):
    winner_id: str
    is_draw: bool


def starts_official(record: object) -> bool:
    """Is this the `game` object that opens a game?"""
    return isinstance(record, dict) and isinstance(record.get("ruleset"), dict) and "id" in record


def read_official(records: Iterable[tuple[int, object]], reading: Reading) -> None:
    """Add one game, or several that were joined end to end."""
    game: _Game | None = None
    for line, record in records:
        try:
            if starts_official(record) != (game is None):
                raise SnakeleagueError(
                    "expected a new game to start" if game is None else "the game above has no end"
                )
            if game is None:
                game = _Game(str(msgspec.convert(record, dict)["id"]))
            elif isinstance(record, dict) and "isDraw" in record:
                game.finish(msgspec.convert(record, _Verdict, strict=False), reading)
                game = None
            else:
                game.see(msgspec.convert(record, _Turn, strict=False))
        except (SnakeleagueError, msgspec.ValidationError) as error:
            raise SnakeleagueError(f"line {line}: {error}") from None
    if game is not None:
        raise SnakeleagueError(f"line {line}: the game stops without its verdict; is it cut short?")


class _Game:
    def __init__(self, game_id: str) -> None:
        self.id, self.turn = game_id, -1
        self.names: dict[str, str] = {}  # both by the snake's id
        self.last_seen: dict[str, int] = {}
        self.course: set[Hashable] = set()

    def see(self, turn: _Turn) -> None:
        if turn.turn != self.turn + 1:
            raise SnakeleagueError(f"expected turn {self.turn + 1}, not turn {turn.turn}")
        self.turn = turn.turn
        for snake in turn.board.snakes:
            self.names[snake.id] = player_name(snake.name)
            self.last_seen[snake.id] = turn.turn
            self.course.add((turn.turn, snake.name, snake.head.get("x"), snake.head.get("y")))
        if len(self.names) > MAX_SEATS:
            raise SnakeleagueError(f"a game has at most {MAX_SEATS} seats")

    def finish(self, verdict: _Verdict, reading: Reading) -> None:
        if verdict.winner_id:
            if self.last_seen.get(verdict.winner_id) != self.turn:
                raise SnakeleagueError("the winner is not on the last board")
            self.last_seen[verdict.winner_id] += 1
        lived = self.last_seen.values()
        places = [1 + sum(other > own for other in lived) for own in lived]
        if not (players := list(self.names.values())):
            raise SnakeleagueError("the game has no snakes")
        if reading.note_ending(self.id, self.turn, players, places):
            reading.watched.add(players, places, frozenset(self.course))
        else:
            reading.leave_out("repeated")
