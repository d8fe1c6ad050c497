"""How the search imagines that a game would go on."""

from typing import NamedTuple

from snakeleague.battlesnake.api.board import Board
from snakeleague.coach.outlook import Joint, Outlook
from snakeleague.coach.position import OF_HEALTH, TRAPPED, Position, completed, safe_moves
from snakeleague.coach.story import Story, deaths_in

LONGEST, SHOWN_IF_IT_LIVES = 30, 10
"""In turns."""


class Line(NamedTuple):
    moves: list[Joint]
    end: str
    """The snake's cause of death, or "" if it outlasts the line."""


def play_line(
    board: Board, snake: str, first: Joint, simulations: int, turns: int = LONGEST
) -> Line:
    """After the `first` moves the search plays for all, and no new food appears."""
    moves = [first]
    while True:
        after = board.step(moves[-1], spawn=False)
        if end := after.snakes[after.seat(snake)].cause:
            return Line(moves, end if end in OF_HEALTH or safe_moves(board, snake) else TRAPPED)
        if after.over or len(moves) == turns:
            return Line(moves if after.over or turns < LONGEST else moves[:SHOWN_IF_IT_LIVES], "")
        board = after
        moves.append(Outlook(board, simulations).favourites)


def story_of(board: Board, moves: list[Joint], real: Story) -> Story:
    """Tell a line that branches from the `real` game. Its own deaths only would happen."""
    positions, deaths = [], [death for death in real.deaths if death.turn <= board.turn]
    for joint in moves:
        after = board.step(joint, spawn=False)
        positions.append(completed(Position(board, joint), after))
        deaths += deaths_in(positions[-1], real.cast, imagined=True)
        board = after
    return Story(real.cast, [*positions, Position(board, {})], deaths)


def sequel(story: Story, turn: int) -> Story:
    """Return what really happened from a turn on, for as long as a line may be."""
    return story.between(turn, turn + LONGEST)
