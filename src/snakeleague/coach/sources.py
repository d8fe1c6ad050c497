"""The games that the coach is given, or has a player play, and whose they are."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from snakeleague.arena.tournament import play_match
from snakeleague.battlesnake.engine.settings import Settings
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.battlesnake.players import home_game
from snakeleague.errors import SnakeleagueError
from snakeleague.players import resolve_players
from snakeleague.players.privacy import public
from snakeleague.records.archive import RecordedGame, Sourced, find_games, is_recording, log_warning
from snakeleague.records.game_files import Warn
from snakeleague.records.reviews import GAMES, check_folder

Say = Callable[[str], None]
"""Shows progress."""
_PLAYED, _LISTED = 200, 12


def _games_in(
    paths: Sequence[Path], mode: str | None, most: int | None, warn: Warn
) -> Iterator[Sourced]:
    """At `most` so many of each file or folder."""
    for path in paths:
        yield from itertools.islice(find_games(path, mode, warn), most)


def snakes_of(game: RecordedGame, name: str | None) -> list[str]:
    """Return the ids of the snakes with this name or id, or else of the recording server's."""
    if name is None:
        return [ours] if (ours := game.remarks.ours) else []
    return [snake for snake, own in game.names.items() if name in (snake, own)]


def _whose(games: Iterator[Sourced], name: str | None) -> tuple[str | None, int, set[str]]:
    """Return the name for `snakes_of`, how many games have it, and its names in those.

    If none is given, the games must be one server's record, or have just one name in common.
    """
    names, total, found, own = Counter[str](), 0, 0, set[str]()
    for game, _, _ in games:
        game.rules.refuse_fog("the coach")
        names.update(dict.fromkeys(game.names.values(), 1))
        total, found = total + 1, found + bool(snakes := snakes_of(game, name))
        own.update(game.names[snake] for snake in snakes)
    if not total:
        raise SnakeleagueError("there are no games to review")
    if found == total or (found and name is not None):
        return name, found, own
    common = [each for each, count in names.items() if count == total]
    if name is None and len(common) == 1:
        return common[0], total, {common[0]}
    listed = ", ".join(repr(each) for each, _ in names.most_common(_LISTED))
    problem = "say whose games these are" if name is None else f"no snake is named {name!r}"
    raise SnakeleagueError(f"{problem}: --snake takes one of {listed}")


@dataclass(frozen=True)
class Material:
    """The games of one player. They are read anew each time, as many would not fit in memory."""

    paths: Sequence[Path]
    mode: str | None
    most: int | None
    name: str | None
    """As for `snakes_of`."""
    total: int
    names: set[str]
    """What the player is called in the games."""

    @classmethod
    def of(
        cls, paths: Sequence[Path], name: str | None, mode: str | None, most: int | None
    ) -> Self:
        return cls(paths, mode, most, *_whose(_games_in(paths, mode, most, log_warning), name))

    def __iter__(self) -> Iterator[Sourced]:
        """What is left out was named on the first reading, and is not named again."""
        games = _games_in(self.paths, self.mode, self.most, lambda _: None)
        return (each for each in games if snakes_of(each.game, self.name))


def gathered(
    sources: Sequence[str],
    out: Path,
    say: Say,
    name: str | None,
    against: Sequence[str],
    games: int | None,
    mode: str | None,
    *,
    seed: int,
    resume: bool,
) -> Material:
    """Return recorded games, or those that a lone player now plays into the folder `out`."""
    check_folder(out)
    if len(sources) > 1 or is_recording(sources[0]):
        if players := [source for source in sources if not is_recording(source)]:
            raise SnakeleagueError(
                f"{public(players[0])} holds no games. A player must be the only source, with its "
                "rivals after --against"
            )
        if against or seed:
            raise SnakeleagueError("--against and --seed are for a player, not for recorded games")
        return Material.of([Path(source) for source in sources], name, mode, games)
    entrants = resolve_players([*sources, *(against or ["heuristic"])], Battlesnake())
    if name is not None:
        raise SnakeleagueError("--snake picks a snake in recorded games, and none were given")
    settings = Settings(mode=mode) if mode else home_game(entrants[0])
    settings, games = settings.for_matches(Settings().turn_limit), games or _PLAYED
    settings.rules.refuse_fog("the coach")
    if settings.seats == 1 and not against:
        del entrants[1:]
    play_match(
        entrants,
        settings,
        games,
        out / GAMES,
        say,
        seed=seed,
        gauntlet=len(entrants) > 1,
        resume=resume,
    )
    return Material.of([out / GAMES], entrants[0].identity.name, None, games)
