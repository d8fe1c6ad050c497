"""From what the user gave to a player. Every command and every part of the API comes through here.

Any game has its bots, checkpoints and the user's functions. Further kinds come from its
`player_kinds`, and from plugins.
"""

import dataclasses
import os
from collections.abc import Sequence
from typing import Any

from snakeleague.errors import SnakeleagueError, check_range
from snakeleague.games import Game
from snakeleague.players.description import OPTION_NAMES, Source, parse_player
from snakeleague.players.entrant import AgentEntrant, Entrant, Identity, PlayerKind
from snakeleague.players.networks import load_networks
from snakeleague.players.own import OWN_KIND
from snakeleague.players.privacy import public
from snakeleague.players.protocol import Bot
from snakeleague.search.effort import Effort
from snakeleague.system import plugins
from snakeleague.system.text import tidy

__all__ = ["MAX_ENTRANTS", "Identity", "Source", "resolve_player", "resolve_players"]

MAX_ENTRANTS = 100
_NO_SEARCH = Effort()


def _load(source: Any, game: Game) -> Entrant:
    source = plugins.recalled(source)
    if isinstance(source, str) and source in game.bots:
        return AgentEntrant(Identity(source, "bot", source), Bot(source))
    kinds: Sequence[PlayerKind] = game.player_kinds
    kinds = [*kinds, *plugins.having(*PlayerKind._fields), OWN_KIND]
    for kind in kinds:
        if entrant := kind.load(source):
            return entrant
    if isinstance(source, str) and os.path.exists(source):  # noqa: PTH110  # a long one is none
        return load_networks(source)
    known = ", ".join(dict.fromkeys([*game.bots, *(kind.example for kind in kinds)]))
    raise SnakeleagueError(
        f"{public(str(source))!r} is not a player of {game.describe()['name']}: give {known}, or "
        f"a checkpoint or run folder that exists. Only networks take options, which are "
        f"{OPTION_NAMES}. A parameter is ,NAME=NUMBER"
    )


def resolve_player(
    given: Source, game: Game, *, sample: bool = False, effort: Effort = _NO_SEARCH
) -> Entrant:
    """Load a player. `sample` and `effort` are for a network, as far as its options leave them.

    Any rules of the game will do. `Entrant.agent_for` checks the fit to those that are played.
    """
    parts = parse_player(given)
    entrant = dataclasses.replace(_load(parts.source, game), options=parts.options)
    entrant = entrant.known_as(name=parts.label or tidy(entrant.identity.name + parts.options))
    if parts.parameters:
        entrant = entrant.with_parameters(parts.parameters)
    if (options := parts.search_options) and not entrant.networks:
        raise SnakeleagueError(f"{entrant.identity.source} is no network, so it takes no {options}")
    return entrant.with_search(game, *parts.search(sample, effort))


def resolve_players(
    given: Sequence[Source], game: Game, *, sample: bool = False, effort: Effort = _NO_SEARCH
) -> list[Entrant]:
    """Load several players under distinct names: one that is repeated gains #2, #3 and so on."""
    check_range("the number of players", len(given), 1, MAX_ENTRANTS)
    labels = [parse_player(each).label for each in given]
    taken = [label for label in labels if label]
    if twice := [label for label in taken if taken.count(label) > 1]:
        raise SnakeleagueError(f"two players are named {twice[0]!r}")
    entrants = [resolve_player(each, game, sample=sample, effort=effort) for each in given]
    if (sample or effort) and not any(entrant.networks for entrant in entrants):
        raise SnakeleagueError("only networks sample or search, and no player is one")
    for index, entrant in enumerate(entrants):
        if labels[index] is None:
            name, copy = entrant.identity.name, 1
            while name in taken:
                copy += 1
                name = f"{entrant.identity.name}#{copy}"
            taken.append(name)
            entrants[index] = entrant.known_as(name=name)
    return entrants
