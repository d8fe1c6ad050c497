"""Letting the other cores compile what a command is about to need, unless it is in the cache."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager

from snakeleague.battlesnake.encoders import COMPILED
from snakeleague.battlesnake.engine.batch import Simulator, blank_states
from snakeleague.battlesnake.engine.settings import Rules
from snakeleague.battlesnake.fog.batch import FoggedSimulator
from snakeleague.battlesnake.search.tree import search_calls
from snakeleague.jit.ahead import Call, compiling_ahead
from snakeleague.jit.calls import address_of
from snakeleague.model import dense
from snakeleague.workers.threads import cores

Layout = tuple[int, int, int]
"""A board's width, its height and its number of snakes."""


def _fog_calls(board: Layout) -> list[Call]:
    width, height, snakes = board
    rules = Rules(width=width, height=height, view_radius=1)
    return FoggedSimulator(rules, blank_states(rules, snakes, 1)).fog_calls()


def _game_calls(board: Layout, searched: list[str], parts: list[str], fog: bool) -> list[Call]:
    width, height, snakes = board
    rules = Rules(width=width, height=height)
    samples = Simulator(rules, blank_states(rules, snakes, 1)).sample_calls()
    samples["policy"] = dense.sample_call()
    searches = [search_calls(encoder, *board) for encoder in searched]
    calls = [simulate for _, simulate, _ in searches] + [samples[part] for part in parts]
    return calls + _fog_calls(board) if fog else calls


def _search_calls(boards: list[Layout], encoders: list[str]) -> list[Call]:
    searches = [search_calls(name, *board) for board in boards for name in encoders]
    return [call for calls in (*searches, *map(_fog_calls, boards)) for call in calls]


@contextmanager
def compiling_game(
    rules: Rules,
    snakes: int,
    encoders: Iterable[str],
    parts: Iterable[str],
    *,
    search: bool = False,
) -> Iterator[None]:
    """Compile the encoders here and now, as they take longest, and the rest on other cores.

    `parts` names what else the block needs: "policy", or any of `Simulator.sample_calls`.
    """
    board, names = (rules.width, rules.height, snakes), sorted(COMPILED.keys() & encoders)
    searched = names if search else []
    wanted = board, searched, list(parts), bool(rules.view_radius)
    with compiling_ahead(_game_calls, *wanted, spare_cores=cores() - 1):
        for name in names:
            encode, _, _ = search_calls(name, *board)
            address_of(*encode)
        yield


def compiling_searches(
    boards: list[Layout], encoders: Iterable[str]
) -> AbstractContextManager[None]:
    """Compile the search for each of these boards, while the block runs."""
    names = sorted(COMPILED.keys() & encoders)
    return compiling_ahead(_search_calls, boards, names, spare_cores=cores() - 1)
