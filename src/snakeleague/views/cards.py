"""One judged move, as `assets/card.js` shows it on the pages of `analyse` and `coach`."""

import math
from typing import Any, NamedTuple

from snakeleague.battlesnake.api.board import Board
from snakeleague.coach.lines import SHOWN_IF_IT_LIVES, play_line, story_of
from snakeleague.coach.outlook import Joint, places_at_stake
from snakeleague.coach.position import alive
from snakeleague.coach.room import Cells, Prospect, prospects
from snakeleague.coach.story import Death, Story
from snakeleague.records.reviews import Kind
from snakeleague.system.text import plural
from snakeleague.views.stories import story_data

_BY_ROOM = "dead-end", "lost-tail", "starved", "hazard"
"""The remedies of these kinds count a plain flood fill."""
_HEADERS = "Move", "Room", "Reached first", "Steps to its food"
_TOLD = {
    "slip": "{went}. A quick search then expects {after}, and {instead} after {better}.",
    "lost guess": "{went}, a sound move that met the wrong reply. It could then expect {after}; "
    "{better} would have been luckier, with {instead}.",
    "bad luck": "{went}, and could expect {instead}. Then new food or hazards left it {after}.",
    "slow loss": "{went}, and could expect {after}. No move was clearly better: it had lost little "
    "by little.",
}
_TOLD_OF_ERROR = "{went}, and could then expect {after}; {better} would have given {instead}."


def standing(score: float, living: int, digits: int = 2) -> str:
    """Write a score as the place to expect, or as a lone snake's chance to live on."""
    if living == 1:
        return f"{score:.0%}"
    return f"{1 + (1 - score) * places_at_stake(living):.{digits}f}"


def _expectation(score: float, living: int) -> str:
    return ("a {} chance to live on" if living == 1 else "place {}").format(standing(score, living))


def _when(death: Death, turn: int) -> str:
    return "at once" if death.turn == turn + 1 else f"{plural(death.turn - turn, 'turn')} later"


def _counts(move: str, prospect: Prospect) -> list[object]:
    steps = "none" if prospect.to_own_food == math.inf else int(prospect.to_own_food) + 1
    return [move, prospect.room.bit_count(), prospect.own.bit_count(), steps]


def _dangers(move: str, prospect: Prospect) -> list[str]:
    found = {
        "can meet an equal head": prospect.threat == 1,
        "can meet a longer head": prospect.threat == 2,
        "lies at a wall beside a rival": prospect.along_wall,
        "leaves no way to its tail": not prospect.to_tail,
        "lies in a hazard": prospect.to_safety > 0,
    }
    return [f"{move.capitalize()} {danger}." for danger, holds in found.items() if holds]


class Card(NamedTuple):
    real: Story
    """What happened, from the move's turn on."""
    snake: str
    played: str
    better: str
    """The same as `played`, if no move was to blame."""
    replies: Joint
    """The rivals' moves with which the imagined lines begin."""
    kind: Kind | None

    @property
    def _board(self) -> Board:
        return self.real.positions[0].board

    def told(self, verdict: str, after_played: float, after_better: float) -> str:
        """Put a verdict into words."""
        position, living = self.real.positions[0], len(alive(self._board))
        verb = "The engine repeated" if self.snake in position.lapses else "It went"
        return _TOLD.get(verdict, _TOLD_OF_ERROR).format(
            went=f"{verb} {self.played}{' (inferred)' * (self.snake in position.guessed)}",
            better=self.better,
            after=_expectation(after_played, living),
            instead=_expectation(after_better, living),
        )

    def _death(self, story: Story) -> Death | None:
        return next((death for death in story.deaths if death.snake == self.snake), None)

    def _happened(self) -> dict[str, Any]:
        turn, death = self._board.turn, self._death(self.real)
        last = self.real.positions[-1].board.turn
        told = f"{death.text} {_when(death, turn)}" if death else f"still lived on turn {last}"
        text = f"In the real game, it {told}."
        return {"name": "What happened", "move": self.played, "text": text, "story": self.real}

    def _imagined(self, move: str, line: list[Joint]) -> dict[str, Any]:
        story = story_of(self._board, line, self.real)
        if death := self._death(story):
            told = f"it {death.text} {_when(death, self._board.turn)}"
        elif len(alive(story.positions[-1].board)) == 1 < len(alive(self._board)):
            told = f"it would win in {plural(len(line), 'turn')}"
        else:
            told = f"it would still live after {plural(len(line), 'turn')}"
        text = f"After {move}, with strong play by all and no new food, {told}."
        return {"name": f"If {move}", "move": move, "text": text, "story": story}

    def data(self, simulations: int, line: list[Joint] | None = None) -> dict[str, Any]:
        """Play out both moves, unless the `line` of the played one is known."""
        board, snake, views = self._board, self.snake, [self._happened()]
        if self.better != self.played:
            played, better = (self.replies | {snake: move} for move in (self.played, self.better))
            line = line or play_line(board, snake, played, simulations).moves
            turns = max(len(line), SHOWN_IF_IT_LIVES)
            other = play_line(board, snake, better, simulations, turns).moves
            views += [self._imagined(self.played, line), self._imagined(self.better, other)]
        found, by_room = prospects(board, snake), self.kind in _BY_ROOM

        def listed(cells: Cells) -> list[int]:
            return [cell for cell in range(cells.bit_length()) if cells >> cell & 1]

        return {
            "seat": list(self.real.cast).index(snake),
            "played": self.played,
            "better": self.better,
            "views": [view | {"story": story_data(view["story"])} for view in views],
            "counted": "a flood fill finds" if by_room else "it reaches before any rival",
            "areas": {move: listed(it.room if by_room else it.own) for move, it in found.items()},
            "facts": [_HEADERS, [_counts(*each) for each in found.items()]],
            "dangers": " ".join(text for each in found.items() for text in _dangers(*each)),
        }
