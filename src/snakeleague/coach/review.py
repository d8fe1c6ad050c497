"""One player's part in one game: its clear mistakes, and the tallies of its habits."""

import math

from snakeleague.battlesnake.api.board import Board
from snakeleague.coach.habits import LAPSES, Slip, tried
from snakeleague.coach.judgement import BLUNDER_COST, LEAST_COST
from snakeleague.coach.lines import play_line
from snakeleague.coach.moments import LUCK, Court, Glance, Hearing, Moment, suspicion
from snakeleague.coach.outlook import Outlook
from snakeleague.coach.position import UNKNOWN, alive
from snakeleague.coach.remedies import SafeMoves
from snakeleague.coach.story import Story
from snakeleague.records.reviews import Kind, Mistake, Review

_SUSPECTS, _APPEAL = 3, 3
"""So many turns of a game are judged besides the final one. The appeal is as in `Court`."""


def glancing(simulations: int) -> int:
    """Return the simulations of a glance, and of each turn in a line, given the judge's."""
    return math.ceil(simulations / 8)


def _glances(story: Story, snake: str, simulations: int) -> list[Glance]:
    return [
        Glance.of(position, story.following(position), snake, Outlook(position.board, simulations))
        for position in story.positions
        if snake in position.moves and not position.board.over
    ]


def kind_of(board: Board, moment: Moment) -> Kind:
    """Name the rule that would have changed an error into a move that is clearly better."""
    enough = moment.after_played + moment.cost / 2
    good = [move for move, score in moment.scores.items() if score >= enough]
    return LAPSES.get(moment.kind) or SafeMoves.of(board, moment.snake).kind_of(moment.played, good)


def _mistake(story: Story, moment: Moment, simulations: int) -> Mistake:
    body = story.board_on(moment.turn).to_request(moment.snake)
    board = Board.from_request(body, seed=0)
    line = play_line(board, moment.snake, moment.replies, glancing(simulations))
    # Whether a rival would choose to die with the snake is a fine judgement, and so makes no test.
    dead = alive(board).keys() - alive(board.step(moment.replies, spawn=False)).keys()
    chosen = moment.kind not in LAPSES
    return Mistake(
        kind=kind_of(board, moment),
        body=body,
        played=moment.played,
        guessed=moment.guessed,
        better=moment.better,
        acceptable=moment.acceptable,
        after_played=moment.after_played,
        after_better=moment.after_better,
        line=line.moves,
        end=line.end,
        testable=chosen and dead <= {moment.snake} and moment.cost >= BLUNDER_COST,
    )


def _slip(kind: Kind, slip: Slip) -> Mistake:
    glance = slip.glance
    position, snake, scores = glance.position, glance.snake, glance.scores
    return Mistake(
        kind=kind,
        body=position.board.to_request(snake),
        played=glance.played,
        guessed=snake in position.guessed,
        better=slip.better,
        acceptable=glance.safe,
        after_played=round(scores.get(glance.played, 0), 3),
        after_better=round(scores[slip.better], 3),
        line=[],
        end="",
        testable=False,
    )


def _moments(glances: list[Glance], died: bool, simulations: int) -> list[Moment]:
    court = Court(math.ceil(simulations / _APPEAL), _APPEAL)
    suspects = sorted(suspicion(glances), key=lambda suspect: -suspect[0])[:_SUSPECTS]
    heard = [court.decide(glance, Hearing.error) for _, glance in suspects]
    heard += [court.final(glances)] if died and glances else []
    return sorted({moment.turn: moment for moment in heard if moment}.values())


def _decisive(moments: list[Moment], glances: list[Glance]) -> Moment | None:
    """Return the costliest error that took half of what the snake had, and was never made good."""

    def lasted(moment: Moment) -> bool:
        later = (each.best for each in glances if each.position.board.turn > moment.turn)
        return moment.final or max(later, default=0) < moment.after_better - moment.cost / 2

    grave = [m for m in moments if m.is_error and m.cost >= m.after_better / 2 and lasted(m)]
    return max(grave, key=lambda moment: moment.cost, default=None)


def _corrected(glances: list[Glance], moments: list[Moment]) -> list[Glance]:
    """A glance may miss a trap, so the judge's scores replace its own where it found an error."""
    errors = {moment.turn: moment for moment in moments if moment.is_error}
    return [
        glance._replace(favourite=error.better, scores=error.scores)
        if (error := errors.get(glance.position.board.turn))
        else glance
        for glance in glances
    ]


def review(story: Story, snakes: list[str], simulations: int) -> Review:
    """A player with several `snakes` is out when the last of them dies."""
    dead = [death.snake for death in story.deaths if death.snake in snakes]
    last = dead[-1] if len(dead) == len(snakes) else None
    found, all_glances = Review(death="", mistakes=[]), []
    for snake in snakes:
        glances = _glances(story, snake, glancing(simulations))
        moments = _moments(glances, snake in dead, simulations)
        decisive = _decisive(moments, glances) if snake == last else None
        all_glances += _corrected(glances, moments)
        for moment in moments:
            if moment.is_error:
                found.mistakes.append(_mistake(story, moment, simulations))
                found.mistakes[-1].decisive = moment is decisive
            found.unlucky |= snake == last and moment.kind in LUCK and moment.cost >= LEAST_COST
    found.tallies, slips = tried(all_glances)
    found.slips = [_slip(kind, slip) for kind, slip in slips.items()]
    if last:
        end = next(each for each in reversed(story.positions) if last in alive(each.board))
        found.death = end.fates[last].cause if last in end.fates else UNKNOWN
    return found
