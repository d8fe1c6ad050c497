"""One of OpenSpiel's games: whether it suits, what it is called, and how its states are read."""

import difflib
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyspiel
from numpy.typing import NDArray

from snakeleague.errors import SnakeleagueError, located
from snakeleague.games.loading import OPENSPIEL
from snakeleague.games.protocol import MAX_ACTIONS, Encoding

Kind = pyspiel.GameType
_WORD = 2**64 - 1


def chance_draw(seed: Any, count: Any) -> Any:
    """Return the number in [0, 1) for a game's next chance event, after `count` of them.

    This is SplitMix64, for integers or for arrays of uint64.
    """
    bits = (seed + (count + 1) * 0x9E3779B97F4A7C15) & _WORD
    bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & _WORD
    bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & _WORD
    return ((bits ^ (bits >> 31)) >> 11) / 2**53


def _loaded(text: str) -> Any:
    name, known = text.partition("(")[0], pyspiel.registered_names()
    if name not in known:
        near = difflib.get_close_matches(name, known, 1)
        hint = f"did you mean {near[0]}?" if near else "pyspiel.registered_names() lists them"
        raise SnakeleagueError(f"OpenSpiel has no game {name!r}; {hint}")
    with located("OpenSpiel refuses it", pyspiel.SpielError):
        return pyspiel.load_game(text)


def _check(game: Any) -> None:
    kind = game.get_type()
    if kind.dynamics == Kind.Dynamics.MEAN_FIELD:
        raise SnakeleagueError("it is a mean-field game, which has no seats to fill")
    if kind.chance_mode == Kind.ChanceMode.SAMPLED_STOCHASTIC:
        raise SnakeleagueError("it draws its own chance, so a seed cannot fix its games")
    if not (kind.provides_information_state_tensor or kind.provides_observation_tensor):
        raise SnakeleagueError("it has no information state or observation tensor for a network")
    if (actions := game.num_distinct_actions()) > MAX_ACTIONS:
        raise SnakeleagueError(f"it has {actions:,} actions; the most is {MAX_ACTIONS:,}")


def _name_of(game: Any) -> str:
    """The game's string without the parameters that are at their default, so that each has one."""
    given = pyspiel.game_parameters_from_string(str(game))
    defaults = game.get_type().parameter_specification
    own = {key: value for key, value in given.items() if value != defaults.get(key)}
    return OPENSPIEL + str(pyspiel.game_parameters_to_string(own)).removesuffix("()")


class SpielRules:
    """It reads and steps the states of a `pyspiel.Game`, which may be given by its string."""

    def __init__(self, game: Any) -> None:
        self.game = game = _loaded(game) if isinstance(game, str) else game
        _check(game)
        self.name, self.seats = _name_of(game), int(game.num_players())
        self.has_strings = bool(game.get_type().provides_information_state_string)
        self._recalls = bool(game.get_type().provides_information_state_tensor)
        size = self.seats + (
            game.information_state_tensor_size()
            if self._recalls
            else game.observation_tensor_size()
        )
        encoder = "information-state-1" if self._recalls else "observation-1"
        self.encoding = Encoding(encoder, (size,), game.num_distinct_actions())

    def features(self, state: Any, seat: int) -> NDArray[np.float32]:
        """Return the seat's information state, or else its observation; then the seat, one-hot."""
        tensor = state.information_state_tensor if self._recalls else state.observation_tensor
        return np.array(tensor(seat) + [seat == each for each in range(self.seats)], np.float32)

    def knowledge(self, state: Any, seat: int) -> str | None:
        if self.has_strings:
            return str(state.information_state_string(seat))
        has_text = self.game.get_type().provides_observation_string
        return str(state.observation_string(seat)) if has_text else None

    def movers(self, state: Any) -> list[int]:
        """Return the seats that have to move. At a chance node or an end there are none."""
        if state.is_simultaneous_node():
            return [seat for seat in range(self.seats) if state.legal_actions(seat)]
        return [seat] if (seat := state.current_player()) >= 0 else []

    def play(self, state: Any, moves: Sequence[int]) -> None:
        """Play a move for each seat. Those of the seats that wait are ignored."""
        if state.is_simultaneous_node():
            movers, none = self.movers(state), pyspiel.INVALID_ACTION
            state.apply_actions([move if s in movers else none for s, move in enumerate(moves)])
        else:
            state.apply_action(moves[state.current_player()])
