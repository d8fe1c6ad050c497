"""A ladder game turn by turn. Rules that its file does not state must explain every frame."""

import functools
import logging
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import msgspec

from snakeleague.battlesnake.api import wire
from snakeleague.battlesnake.api.board import Board
from snakeleague.battlesnake.engine.settings import Rules, Settings
from snakeleague.errors import SnakeleagueError, located
from snakeleague.records.ladder.files import read_logs
from snakeleague.records.ladder.frames import Description, Frame, FramePoint, LadderLog, wire_points
from snakeleague.records.recorded import AT_LIMIT, NO_END, SeenGame, heading

_SIDES = 7, 11, 19
"""The sizes of the site's boards."""
_MODES = "standard", "royale", "constrictor", "snail", "wrapped", "wrapped-constrictor"
"""The commonest first."""
_SETTINGS = {
    "foodSpawnChance": "food_spawn_chance",
    "minimumFood": "minimum_food",
    "damagePerTurn": "hazard_damage",
    "hazardDamagePerTurn": "hazard_damage",
    "shrinkEveryNTurns": "shrink_every",
}


class LadderGame(SeenGame):
    """Every move is known, since the dead stay in the frames."""

    def __init__(self, log: LadderLog, rules: Rules) -> None:
        super().__init__()
        self.id, self.remarks.stop = log.id, AT_LIMIT if log.ended else NO_END
        timeout = (log.description and log.description.snake_timeout) or wire.GameInfo().timeout
        game = wire.game_info(rules, log.id, timeout)
        for frame in log.frames:
            with located(f"turn {frame.turn}"):
                if frame.turn:
                    self._note_moves(frame, timeout)
                snakes = [snake.on_wire(timeout) for snake in frame.living]
                food = [wire.Food(point.x, point.y) for point in frame.food or ()]
                hazards = wire_points(frame.hazards)
                board = wire.BoardBody(rules.height, rules.width, snakes, food, hazards)
                self._add(wire.Request(game=game, turn=frame.turn, board=board))

    def _note_moves(self, frame: Frame, timeout: int) -> None:
        board, moves = self._turns[-1]
        listed = {snake.id: snake for snake in frame.snakes}
        for old in board.snakes:
            snake = listed[old.id].on_wire(timeout)
            if not (move := self._next_move(snake)):
                raise SnakeleagueError(f"the snake {old.name!r} did not move by one cell")
            late = snake.milliseconds >= timeout
            if (late or listed[old.id].error) and move == heading(self.rules, old):
                lapses = self.remarks.lapses.setdefault(board.turn, {})
                lapses[old.id] = "timeout" if late else "bad answer"
            else:
                moves[old.id] = move

    def checked(self) -> "LadderGame":
        """Play each turn again. It must lead to the next frame, but for what chance adds."""
        for (board, moves), (real, _) in pairwise(self._turns):
            after = board.step(moves, spawn=False)
            if [snake for snake in after.snakes if not snake.cause] != real.snakes:
                raise SnakeleagueError(f"turn {real.turn}: the snakes would have fared otherwise")
            if self.rules.royale and real.turn % self.rules.shrink_every == 0:
                fits = bool(real.hazards)
            else:
                fits = _hazards(after) == _hazards(real)
            if not fits:
                raise SnakeleagueError(f"turn {real.turn}: the hazards would have been others")
        return self


def _hazards(board: Board) -> Counter[tuple[int, int]]:
    return Counter((x, y) for x, y in board.hazards if y < board.height)


def _stated_rules(game: Description) -> Rules | None:
    settings = game.ruleset or {}
    if not (name := game.ruleset_name or settings.get("name")):
        return None
    stated = {ours: settings[key] for key, ours in _SETTINGS.items() if settings.get(key)}
    stated |= {"ruleset": name, "map": game.map or "standard"}
    stated |= {"width": game.width, "height": game.height}
    with located("the game's rules", msgspec.ValidationError):
        return msgspec.convert(stated, Rules, strict=False)


def _sizes(log: LadderLog) -> list[tuple[int, int]]:
    """The stated one, or those on which a game can start as this one does."""
    if log.description:
        return [(log.description.width, log.description.height)]
    first, sizes = log.frames[0], []
    for side in _SIDES:
        lines, middle = (1, side // 2, side - 2), FramePoint(side // 2, side // 2)
        heads = [snake.body[0] for snake in first.snakes]
        placed = all(head.x in lines and head.y in lines and head != middle for head in heads)
        if placed and middle in (first.food or [middle]):
            sizes.append((side, side))
    return sizes


@functools.cache
def _say_once(assumed: str) -> None:
    logging.getLogger(__name__).warning(
        "warning: a game's file states no rules; it is read as %s, which its frames fit", assumed
    )


def _fitted(log: LadderLog, given: str | None) -> LadderGame:
    """The frames of a short game may fit several modes. Then the commonest is taken, and named."""
    usual = ("solo",) if len(log.frames[0].snakes) == 1 else _MODES
    misfits, sizes = [], _sizes(log)
    for mode in [given] if given else usual:
        games = []
        for width, height in sizes:
            rules = Settings(mode=mode, size=width, height=height, snakes=1).rules
            try:
                games.append(LadderGame(log, rules).checked())
            except SnakeleagueError as error:
                misfits.append(f"as {mode}, {width}x{height}, {error}")
        if len(games) == 1:
            if not given:
                _say_once(f"{mode}, {games[0].rules.width}x{games[0].rules.height}")
            return games[0]
        if games:
            break
    else:
        if misfits:
            what = f"--mode {given}" if given else "any mode, and the file states no rules"
            raise SnakeleagueError(f"the frames do not fit {what}: {misfits[0]}")
    raise SnakeleagueError(
        "the frames do not show the board's size; end the file with a line such as "
        '{"Width": 11, "Height": 11}'
    )


def read_ladder(path: Path, mode: str | None = None) -> Iterator[LadderGame]:
    """Yield a file's ladder games. `mode` is for those whose rules it does not state."""
    for number, log in enumerate(read_logs(path), 1):
        with located(f"{path}: game {number}"):
            rules = _stated_rules(log.description) if log.description else None
            game = LadderGame(log, rules) if rules else _fitted(log, mode)
        yield game
