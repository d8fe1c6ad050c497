"""Cloning a player, or the moves in recorded games, into a network."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, cast

import numpy as np

from snakeleague.arena.tournament import play_games
from snakeleague.battlesnake import encoders
from snakeleague.battlesnake.engine.settings import MODES
from snakeleague.battlesnake.engine.state import MOVES
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.errors import SnakeleagueError
from snakeleague.games import Encoding, Game
from snakeleague.model import Network
from snakeleague.players import resolve_player
from snakeleague.records.archive import RecordedGame, is_recording, read_games
from snakeleague.system.text import plural
from snakeleague.training.learn import imitation
from snakeleague.training.learn.columns import joined, taken
from snakeleague.training.learn.imitation import Demonstrations
from snakeleague.training.recipes import config as configs
from snakeleague.training.recipes.config import Tree
from snakeleague.training.recipes.start import first_network

MAX_LESSON_BYTES = 2**30
BATCHED_GAMES, ASKED_GAMES = 2000, 100
"""The default for a teacher that plays in the simulator, and for one that is sent requests."""
_HELD_OUT = 20
"""One move in so many is kept back to measure the clone."""


class Clone(NamedTuple):
    network: Network
    moves: int
    """That it was taught."""
    held_out: int
    agreement: float
    """With the held-out moves."""


def _game_of(recorded: RecordedGame) -> Tree:
    rules, snakes = recorded.rules, len(recorded.names)
    fitting = [name for name, mode in MODES.items() if mode[:2] == (rules.ruleset, rules.map)]
    fog = rules.view_radius
    fitting.sort(key=lambda name: (MODES[name].view_radius != fog, MODES[name].snakes != snakes))
    mode = fitting[0] if fitting else "royale" if rules.royale else "standard"
    board = {"size": rules.width, "height": rules.height} | ({"view_radius": fog} if fog else {})
    return {"mode": mode, "snakes": snakes, **board}


def _replayed(
    games: Iterable[RecordedGame], encoding: Encoding, player: str | None
) -> Iterator[Demonstrations]:
    for game in games:
        rules = game.rules
        if encoders.encoding(encoding.name, rules.width, rules.height) != encoding:
            raise SnakeleagueError(
                f"a game was played on {rules.width}x{rules.height}, and {encoding.name} reads "
                "only the board size that the network is made for"
            )
        wanted = {snake for snake, name in game.names.items() if player in (None, name)}
        views, moves = [], []
        for board, chosen in game.turns():
            if snakes := sorted(wanted & chosen.keys()):
                seats = np.array([*map(board.seat, snakes)])
                views.append(board.simulator().observe(encoding.name, 0 * seats, seats))
                moves += [MOVES.index(chosen[snake]) for snake in snakes]
        if views:
            yield Demonstrations.of(joined(views), np.array(moves, np.int8))


def _taught(
    teacher: str, game: Game, encoding: Encoding, games: int | None, seed: int
) -> Iterator[Demonstrations]:
    if (entrant := resolve_player(teacher, game)).batched:
        agent, rng = entrant.agent_for(game), np.random.default_rng(seed)
        return imitation.demonstrate(game, agent, encoding.name, games or BATCHED_GAMES, rng)
    played = play_games(
        [teacher], cast(Battlesnake, game).settings, games or ASKED_GAMES, seed=seed
    )
    return _replayed(played, encoding, None)


def imitate(
    sources: Sequence[str],
    overrides: Tree,
    *,
    games: int | None,
    player: str | None,
    epochs: int,
    say: Callable[[str], None],
) -> Clone:
    """Learn from arena players, arena folders, game files and folders of those."""
    recordings = [source for source in sources if is_recording(source)]
    if player is not None and not recordings:
        raise SnakeleagueError("--player picks a snake in recorded games, and none were given")
    recorded: dict[str, Iterator[RecordedGame]] = {
        source: itertools.islice(read_games(source), games) for source in recordings
    }
    if recordings and "game" not in overrides and (first := next(recorded[recordings[0]], None)):
        overrides = configs.layered({"game": _game_of(first)}, overrides)
        recorded[recordings[0]] = itertools.chain([first], recorded[recordings[0]])
    config, network = first_network(overrides)
    if recordings and isinstance(config.game, str):
        raise SnakeleagueError("imitation of recorded games is for Battlesnake alone")
    game, encoding = config.playable(), network.encoding
    streams = [
        _replayed(recorded[source], encoding, player)
        if source in recordings
        else _taught(source, game, encoding, games, config.seed)
        for source in sources
    ]
    parts, size = [], 0
    for part in itertools.chain(*streams):
        parts.append(part)
        size += part.features.nbytes
        if size > MAX_LESSON_BYTES:
            say(f"The positions have reached {MAX_LESSON_BYTES:,} bytes; further games are unused.")
            break
    count = sum(len(part.action) for part in parts)
    if count < _HELD_OUT:
        whose = "" if player is None else f" by {player!r}"
        raise SnakeleagueError(
            f"found only {plural(count, 'move')}{whose} to learn from; {_HELD_OUT} are needed"
        )

    samples, held_out = joined(parts), count // _HELD_OUT
    del parts
    unseen, taught = taken(samples, slice(held_out)), taken(samples, slice(held_out, None))
    clones = imitation.clone(network, taught, epochs, np.random.default_rng(config.seed))
    for epoch, network in enumerate(clones, 1):
        score = imitation.agreement(network, unseen)
        say(f"epoch {epoch} of {epochs}  agreement {score:.1%}")
    return Clone(network, count - held_out, held_out, score)
