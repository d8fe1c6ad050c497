"""Probabilities of actions, in the form that OpenSpiel's algorithms take."""

from collections.abc import Callable, Iterator
from typing import Any

from open_spiel.python.policy import Policy

from snakeleague.errors import SnakeleagueError
from snakeleague.games.spiel.rules import SpielRules


class SpielPolicy(Policy):  # type: ignore[misc]
    def __init__(
        self, rules: SpielRules, probabilities: Callable[..., dict[int, float]], recalls: bool
    ) -> None:
        """`probabilities` is a `Strategy`'s. If it `recalls`, it is told of earlier choices."""
        super().__init__(rules.game, list(range(rules.seats)))
        self._rules, self._probabilities, self._recalls = rules, probabilities, recalls

    def _choices(self, history: list[int], seat: int) -> Iterator[tuple[Any, list[int], int]]:
        rules, state = self._rules, self._rules.game.new_initial_state()
        while history:
            at_once = state.is_simultaneous_node()
            moves = history[: rules.seats] if at_once else history[:1] * rules.seats
            if seat in rules.movers(state):
                yield rules.features(state, seat), state.legal_actions(seat), moves[seat]
            rules.play(state, moves)
            history = history[rules.seats if at_once else 1 :]

    def action_probabilities(self, state: Any, player_id: int | None = None) -> dict[int, float]:
        seat = state.current_player() if player_id is None else player_id
        if seat not in (movers := self._rules.movers(state)):
            raise SnakeleagueError(f"player_id must be one of the seats that move here, {movers}")
        earlier = list(self._choices(state.history(), seat)) if self._recalls else []
        features = self._rules.features(state, seat)
        return self._probabilities(features, state.legal_actions(seat), earlier)
