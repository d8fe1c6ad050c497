"""Games on disk, whoever wrote them: reading them, and exporting ours."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from snakeleague.battlesnake.settings import mode_name
from snakeleague.errors import SnakeleagueError, located
from snakeleague.model.mixture import SUFFIX
from snakeleague.records import GAMES_FILE, PLAN_FILE, game_files
from snakeleague.records.arena.folder import read_plan, read_records
from snakeleague.records.arena.replay import ArenaGame
from snakeleague.records.ladder.files import is_ladder
from snakeleague.records.ladder.game import read_ladder
from snakeleague.records.lines import decode, lines_of
from snakeleague.records.official import read_official
from snakeleague.records.recorded import OfficialGame, SeenGame
from snakeleague.records.run import BEST
from snakeleague.records.served import is_served, read_served
from snakeleague.system.files import write_whole

RecordedGame = ArenaGame | SeenGame
"""Either has `rules`, `names`,  `remarks` and `turns()`."""
Found = TypeVar("Found")


def is_recording(source: str) -> bool:
    """Whether it names games, as opposed to a player."""
    path = Path(source)
    if path.is_dir():
        return not (path / BEST).exists()
    return path.exists() and path.suffix not in (".safetensors", SUFFIX, ".py")


def arena_games(folder: Path) -> Iterator[ArenaGame]:
    """The games of an arena folder, in order."""
    plan = read_plan(folder)
    if plan.other:
        raise SnakeleagueError(f"{folder} holds games of {plan.other.factory}, not of Battlesnake")
    for record in read_records(folder, plan):
        yield ArenaGame(plan, record, f"{folder}: game {record.number}")


def read_games(path: Path | str, mode: str | None = None) -> Iterator[RecordedGame]:
    """The games in an arena folder, a game file of any kind, or a folder of our game files.

    `mode` is for games of the live site whose file does not state the rules.
    """
    path, mode = Path(path), mode and mode_name(mode)
    if not path.exists():
        raise SnakeleagueError(f"{path}: there is no such file or folder")
    if path.name in (PLAN_FILE, GAMES_FILE) and path.with_name(PLAN_FILE).is_file():
        path = path.parent
    if files := game_files(path):
        return (game for file in files for game in read_games(file, mode))
    if path.is_dir():
        return arena_games(path)
    if is_ladder(path):
        return read_ladder(path, mode)
    return read_served(path) if is_served(path) else _official_games(path)


def _official_games(path: Path) -> Iterator[OfficialGame]:
    with located(path):
        yield from map(OfficialGame, read_official(_decoded(path)))


def _decoded(path: Path) -> Iterator[tuple[int, object]]:
    for line, text in lines_of(path):
        with located(f"line {line}"):
            record = decode(text)
        yield line, record


def game_numbered(games: Iterable[Found], number: int, source: Path) -> Found:
    count = 0
    for count, game in enumerate(games, 1):
        if count == number:
            return game
    raise SnakeleagueError(f"{source} has no game {number}; it holds {count:,}, numbered from 1")


def export_game(game: ArenaGame, folder: Path) -> None:
    """Write a game in the official format. A different file of that name is left alone."""
    path, content = folder / f"game-{game.record.number:06}.jsonl", game.official()
    folder.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        write_whole(path, content)
    elif path.read_bytes() != content:
        raise SnakeleagueError(f"{path} exists and holds something else; choose another --out")
