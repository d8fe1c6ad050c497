"""Pages within a notebook, and a game that shows itself as one."""

import html
from typing import Any

from snakeleague.arena.api import check_rules
from snakeleague.arena.engine import playing
from snakeleague.arena.tournament import game_for, plan_for
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.coach.story import Story
from snakeleague.errors import SnakeleagueError
from snakeleague.players import resolve_players
from snakeleague.players.resolver import Source
from snakeleague.records.arena.replay import ArenaGame
from snakeleague.views import pages
from snakeleague.views.boards import Board
from snakeleague.views.stories import story_data


def framed(page: bytes, title: str) -> str:
    """The page can reach nothing of the notebook's, and its styles stay its own."""
    return (
        f'<iframe sandbox="allow-scripts" title="{html.escape(title)}" width="100%" height="820" '
        f'style="border: 0" srcdoc="{html.escape(page.decode())}"></iframe>'
    )


class Replay:
    """One game of Battlesnake, from its first position to its last."""

    def __init__(self, story: Story) -> None:
        self._story = story
        self.boards: list[Board] = [position.board for position in story.positions]
        self.summary = " ".join(story.summary)

    def __repr__(self) -> str:
        return f"<Replay: {self.summary}>"

    def _repr_html_(self) -> str:
        title = ", ".join(role.name for role in self._story.cast.values())
        return framed(pages.page("replay", title, {"story": story_data(self._story)}), title)


def play_game(*players: Source, mode: str | None = None, seed: int = 0, **rules: Any) -> Replay:
    """The first game of these players' `tournament`. A lone player takes every seat."""
    check_rules(rules)
    entrants = resolve_players(players, Battlesnake())
    plan = plan_for(entrants, game_for(entrants, None, mode, rules), seed, False, 500)
    if len(entrants) > plan.game.seats:
        raise SnakeleagueError(f"{len(entrants)} players do not fit in {plan.game.caption}")
    with playing(plan, entrants) as records:
        (record,) = records([1])
    return Replay(Story.of(ArenaGame(plan, record, "the game")))
