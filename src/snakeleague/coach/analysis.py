"""A whole game under analysis: a glance at every turn, and the judge's word on a few."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from snakeleague.coach.moments import LUCK, Court, Glance, Hearing, Moment, suspicion
from snakeleague.coach.outlook import Outlook, places_at_stake, win_chances
from snakeleague.coach.position import Position, alive
from snakeleague.coach.story import Story
from snakeleague.errors import check_range
from snakeleague.workers import THREADS

SIMULATIONS, MAX_SIMULATIONS, MAX_POSITIONS = 1000, 50_000, 5_000
_SUSPECTS, _APPEAL, _SHOWN = 16, 8, 5
"""Besides the final moves, so many turns are judged and shown. The appeal is as in `Court`."""


class TurnAnalysis(NamedTuple):
    position: Position
    chances: dict[str, float]
    """Each snake's chance to win, by its id."""
    glances: dict[str, Glance]


def _glance_at(story: Story, position: Position, simulations: int) -> TurnAnalysis:
    board, solo = position.board, len(story.cast) == 1
    chances, glances = win_chances(board, simulations, solo, story.drawn), {}
    if len(alive(board)) > (not solo):
        outlook, following = Outlook(board, simulations), story.following(position)
        glances = {snake: Glance.of(position, following, snake, outlook) for snake in alive(board)}
    return TurnAnalysis(position, chances, glances)


def _moments(story: Story, turns: list[TurnAnalysis], simulations: int) -> list[Moment]:
    """Find the move that finally lost for each dead snake, and the costliest others."""
    by_snake = {
        snake: [
            turn.glances[snake]
            for turn in turns
            if snake in turn.position.moves.keys() & turn.glances
        ]
        for snake in story.cast
    }
    court, dead = Court(simulations, _APPEAL), [by_snake[death.snake] for death in story.deaths]
    finals = THREADS.map(court.final, [glances for glances in dead if glances])
    suspects = [suspect for glances in by_snake.values() for suspect in suspicion(glances)]
    suspects.sort(key=lambda suspect: -suspect[0])
    heard = THREADS.map(lambda each: court.decide(each[1], Hearing.verdict), suspects[:_SUSPECTS])
    told = {moment[:2] for moment in finals}
    others = [moment for moment in heard if moment and moment[:2] not in told]
    living = {turn.position.board.turn: len(turn.glances) for turn in turns}

    def weight(moment: Moment) -> float:
        """Return its cost in places. Luck counts half, and so does a loss that was made good."""
        later = (each for each in by_snake[moment.snake] if each.position.board.turn > moment.turn)
        recovered = any(glance.best >= moment.after_better for glance in later)
        places = moment.cost * places_at_stake(living[moment.turn])
        return places / (1 + (moment.kind in LUCK)) / (1 + recovered)

    others.sort(key=weight, reverse=True)
    return sorted([*finals, *others[:_SHOWN]], key=weight, reverse=True)


@dataclass(frozen=True)
class Analysis:
    story: Story
    turns: list[TurnAnalysis]
    moments: list[Moment]
    """The most decisive first."""
    simulations: int

    @classmethod
    def of(cls, story: Story, simulations: int) -> Self:
        check_range("the number of simulations", simulations, 1, MAX_SIMULATIONS)
        check_range("the number of turns to analyse", len(story.positions), 1, MAX_POSITIONS)
        turns = THREADS.map(lambda each: _glance_at(story, each, simulations), story.positions)
        return cls(story, turns, _moments(story, turns, simulations), simulations)

    def _scores(self, turn: TurnAnalysis, snake: str) -> dict[str, float]:
        """Give the scores of the safe moves and the played one: the judge's, if it has a moment."""
        if snake not in turn.glances:
            return {}
        played, scores = turn.position.moves.get(snake), turn.glances[snake].scores
        scores = {played: 0.0} | scores if played else scores
        for moment in self.moments:
            if moment[:2] == (turn.position.board.turn, snake):
                return {move: moment.scores[move] for move in scores}
        return {move: round(value, 3) for move, value in scores.items()}

    def document(self) -> dict[str, Any]:
        """Snakes are in the order of `snakes`. The manual describes it."""
        ids = list(self.story.cast)

        def row(turn: TurnAnalysis) -> dict[str, Any]:
            position = turn.position
            return {
                "turn": position.board.turn,
                "chances": [round(turn.chances.get(snake, 0), 3) for snake in ids],
                "moves": [self._scores(turn, snake) for snake in ids],
                "played": [position.moves.get(snake) for snake in ids],
                "guessed": [snake in position.guessed for snake in ids],
                "lapses": [position.lapses.get(snake) for snake in ids],
            }

        fields = "turn", "kind", "played", "better", "after_played", "after_better", "guessed"
        return {
            "snakes": [{"id": snake, "name": role.name} for snake, role in self.story.cast.items()],
            "summary": self.story.summary,
            "turns": [row(turn) for turn in self.turns],
            "moments": [
                {field: getattr(moment, field) for field in (*fields, "final")}
                | {"snake": ids.index(moment.snake)}
                for moment in self.moments
            ],
        }
