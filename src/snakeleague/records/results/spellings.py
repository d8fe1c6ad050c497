"""Names that differ only in case or stray marks, and so may be one player or two."""

import unicodedata
from collections import defaultdict
from itertools import combinations

from snakeleague.errors import SnakeleagueError
from snakeleague.ratings.results import Results, add_results, larger_games, pair_rows
from snakeleague.records.results.reading import Reading


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip(".,;*\0")


def _have_met(results: Results, a: int, b: int) -> bool:
    rows = pair_rows(results)
    theirs = (rows[:, :2] == a).any(axis=1) & (rows[:, :2] == b).any(axis=1)
    return bool(rows[theirs, 2:].any()) or any(
        a in game.players and b in game.players for game in larger_games(results)
    )


def settle_spellings(reading: Reading, apart: bool) -> None:
    """Join the spellings of each name in `reading.same`. Others must have met, or be `apart`."""
    names = reading.results.names
    same, spellings = {_plain(name): name for name in reading.same}, defaultdict(list)
    for number, name in enumerate(names):
        spellings[_plain(name)].append(number)
    for plain in same.keys() - spellings.keys():
        raise SnakeleagueError(f"--same {same[plain]!r}: there is no such player")
    for plain, numbers in spellings.items():
        for a, b in () if apart or plain in same else combinations(numbers, 2):
            if not _have_met(reading.results, a, b):
                raise SnakeleagueError(
                    f"{names[a]!r} and {names[b]!r} may be one player; say so with --same "
                    f"{names[a]!r}, or rate such names separately with --apart"
                )
    if same:
        results, reading.results = reading.results, Results()
        add_results(reading.results, results, [same.get(_plain(name), name) for name in names])
