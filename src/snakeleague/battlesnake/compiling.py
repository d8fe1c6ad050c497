"""Letting the other cores compile what a command is about to need, unless it is in the cache."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager

from snakeleague.battlesnake.encoders import COMPILED
from snakeleague.battlesnake.engine.batch import Simulator, blank_states
from snakeleague.battlesnake.engine.settings import Rules
from snakeleague.battlesnake.search.tree import search_calls
from snakeleague.jit.ahead import compiling_ahead
from snakeleague.jit.calls import address_of
from snakeleague.model import dense
from snakeleague.workers.threads import cores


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
    board, names = (rules.width, rules.height, snakes), COMPILED.keys() & encoders
    searches = [search_calls(name, *board) for name in names]
    samples = Simulator(rules, blank_states(rules, snakes, 1)).sample_calls()
    samples["policy"] = dense.sample_call()
    calls = [simulate for _, simulate, _ in searches if search] + [samples[part] for part in parts]
    with compiling_ahead(calls, cores() - 1):
        for encode, _, _ in searches:
            address_of(*encode)
        yield


def compiling_searches(
    boards: Iterable[tuple[int, int, int]], encoders: Iterable[str]
) -> AbstractContextManager[None]:
    """Compile the search for each width, height and number of snakes, while the block runs."""
    names = COMPILED.keys() & encoders
    calls = [call for board in boards for name in names for call in search_calls(name, *board)]
    return compiling_ahead(calls, cores() - 1)
