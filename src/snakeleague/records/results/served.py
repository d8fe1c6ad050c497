"""The results in what `serve --record` keeps."""

from pathlib import Path
from typing import NamedTuple

from snakeleague.errors import located
from snakeleague.records.results.cells import player_name
from snakeleague.records.results.reading import Reading
from snakeleague.records.served import ServedGame, read_served


class _Record(NamedTuple):
    path: Path
    id: str
    ended: bool
    turn: int
    players: list[str]
    places: list[int]
    course: int


def _summary(path: Path, game: ServedGame) -> _Record:
    with located(path):
        names = {snake: player_name(game.names[snake]) for snake in game.places}
    boards = [turn.board for turn in game.turns()]
    course = frozenset(
        (board.turn, names[snake.id], snake.body[0]) for board in boards for snake in board.snakes
    )
    players, places = list(names.values()), list(game.places.values())
    return _Record(path, game.id, game.ended, boards[-1].turn, players, places, hash(course))


def add_served(reading: Reading) -> None:
    """Call this after all other input. A game counts once, from the record that saw most of it."""
    records = [_summary(path, game) for path in reading.served for game in read_served(path)]
    counted = []
    for number, record in sorted(
        enumerate(records), key=lambda each: (not each[1].ended, -len(set(each[1].places)))
    ):
        reading.source = str(record.path)
        if not record.ended:
            reading.leave_out("repeated" if record.id in reading.endings else "unfinished")
            reading.endings.setdefault(record.id, set())
        elif reading.note_ending(record.id, record.turn, record.players, record.places):
            counted.append(number)
        else:
            reading.leave_out("repeated")
    for record in (records[number] for number in sorted(counted)):
        reading.watched.add(record.players, record.places, record.course)
    reading.count_watched()
