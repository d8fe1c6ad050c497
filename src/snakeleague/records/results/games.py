"""The results in game files: the live site's, the official CLI's, and a server's records."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from snakeleague.battlesnake.api.wire import points_of
from snakeleague.errors import located
from snakeleague.records.game_files import kind_of
from snakeleague.records.ladder.files import read_logs
from snakeleague.records.ladder.frames import LadderLog
from snakeleague.records.lines import decoded_lines
from snakeleague.records.official import OfficialLog, places_by, read_official
from snakeleague.records.outages import outages
from snakeleague.records.results.cells import player_name
from snakeleague.records.results.reading import GameResult, Reading

if TYPE_CHECKING:
    from snakeleague.records.served import ServedGame


def _course(heads: Iterable[tuple[int, str | None, int, int]]) -> int:
    """Digest each (turn, name, x, y) of a head, alike for a game and its turned or mirrored image.

    So a head is told by its distance from the mean of all, in whole numbers.
    """
    seen = list(heads)
    count, xs, ys = len(seen), sum(head[2] for head in seen), sum(head[3] for head in seen)
    apart = ((t, name, (count * x - xs) ** 2 + (count * y - ys) ** 2) for t, name, x, y in seen)
    return hash(frozenset(apart))


def ladder_result(source: str, log: LadderLog) -> GameResult:
    snakes, places = log.frames[0].snakes, log.places
    return GameResult(
        source=source,
        id=log.id,
        turn=log.frames[-1].turn,
        players=[player_name(snake.name or snake.id) for snake in snakes],
        places=[places[snake.id] for snake in snakes],
        course=_course(head for frame in log.frames for head in frame.heads),
        ended=log.ended,
        authors=[snake.author or "" for snake in snakes],
    )


def official_result(source: str, log: OfficialLog) -> GameResult:
    with located(f"line {log.turns[0][0]}"):
        players = list(map(player_name, log.names.values()))
    requests = [request for _, request in log.turns]
    return GameResult(
        source=source,
        id=log.id,
        turn=requests[-1].turn,
        players=players,
        places=list(places_by(log.last_seen).values()),
        course=_course(
            (request.turn, snake.name, *head)
            for request in requests
            for snake in request.board.snakes
            for head in points_of(snake.body[:1])
        ),
        down=bool(outages(requests)),
    )


def served_result(source: str, game: "ServedGame") -> GameResult:
    boards = [turn.board for turn in game.turns()]
    return GameResult(
        source=source,
        id=game.id,
        turn=boards[-1].turn,
        players=[player_name(game.names[snake]) for snake in game.places],
        places=list(game.places.values()),
        course=_course((b.turn, s.name, *s.body[0]) for b in boards for s in b.snakes),
        ended=game.ended,
        down=game.down,
        partial=True,
    )


def results_in(path: Path) -> Iterator[GameResult]:
    """Yield the result of each game in a game file."""
    source, kind = str(path), kind_of(path)
    if kind == "ladder":
        for log in read_logs(path):
            with located(path):
                yield ladder_result(source, log)
    elif kind == "served":
        from snakeleague.records.served import read_served  # which loads Numba

        for game in read_served(path):
            with located(path):
                yield served_result(source, game)
    else:
        with located(path):
            yield from (official_result(source, log) for log in read_official(decoded_lines(path)))


def _counts(game: GameResult, reading: Reading) -> bool:
    """Whether this record is evidence. If it is not, the reading notes why."""
    reading.source = game.source
    if not game.ended:
        reading.leave_out("repeated" if game.id in reading.endings else "unfinished")
        reading.endings.setdefault(game.id, set())
    elif not reading.note_ending(game.id, game.turn, game.players, game.places):
        reading.leave_out("repeated")
    elif game.down:
        reading.leave_out("server_down")
    else:
        return True
    return False


def add_games(reading: Reading) -> None:
    """Add the games of all game and PGN files, after all other input.

    A game counts once, from the record that saw most of it. Namesakes by different authors are
    kept apart, as `AUTHOR/NAME`.
    """
    fullest_first = sorted(
        enumerate(reading.games),
        key=lambda each: (not each[1].ended, each[1].partial, -len(set(each[1].places))),
    )
    counted = dict(sorted(each for each in fullest_first if _counts(each[1], reading))).values()
    authors = defaultdict[str, set[str]](set)
    for game in counted:
        for name, author in zip(game.players, game.authors, strict=False):
            if author and name not in reading.same:
                authors[name].add(author)
    for game in counted:
        names = [
            f"{author}/{name}" if author and len(authors[name]) > 1 else name
            for name, author in zip_longest(game.players, game.authors)
        ]
        reading.watched.add(names, game.places, game.course)
    reading.source = "the game files"
    for outcome in reading.watched.counted():
        reading.results.add_game(*outcome)
    reading.note_repeats(reading.watched)
