"""Letting the other cores compile what a command is about to need, unless it is in the cache."""

from collections.abc import Iterable
from contextlib import AbstractContextManager

from snakeleague.battlesnake.encoders import COMPILED
from snakeleague.battlesnake.engine.batch import Simulator, blank_states
from snakeleague.battlesnake.engine.settings import Rules
from snakeleague.battlesnake.search.tree import search_calls
from snakeleague.jit.ahead import compiling_ahead
from snakeleague.workers.threads import cores


def compiling_game(
    rules: Rules, snakes: int, encoders: Iterable[str], *, search: bool = False, bots: bool = False
) -> AbstractContextManager[None]:
    """Compile the rules and these encoders for one kind of game, while the block runs."""
    calls = []
    for encoder in COMPILED.keys() & encoders:
        encode, simulate, _ = search_calls(encoder, rules.width, rules.height, snakes)
        calls += [encode, simulate] if search else [encode]
    calls += Simulator(rules, blank_states(rules, snakes, 1)).slow_calls(bots=bots)
    return compiling_ahead(calls, cores() - 1)


def compiling_searches(
    boards: Iterable[tuple[int, int, int]], encoders: Iterable[str]
) -> AbstractContextManager[None]:
    """Compile the search for each width, height and number of snakes, while the block runs."""
    names = COMPILED.keys() & encoders
    calls = [call for board in boards for name in names for call in search_calls(name, *board)]
    return compiling_ahead(calls, cores() - 1)
