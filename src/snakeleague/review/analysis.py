"""A whole game under analysis: a quick search of every turn, and a deep one of a few."""

from dataclasses import dataclass
from typing import Any, Self

from snakeleague.battlesnake.settings import check_range
from snakeleague.parallel import on_all_cores
from snakeleague.review.appraisal import Appraisal, appraise
from snakeleague.review.moments import Moment, examine, suspicions
from snakeleague.review.story import Story, alive

MAX_SIMULATIONS, MAX_POSITIONS = 50_000, 5_000
_SUSPECTS, _DEEPER, _SHOWN = 12, 16, 5


@dataclass(frozen=True)
class Analysis:
    story: Story
    appraisals: list[Appraisal]
    """Of each position."""
    moments: list[Moment]
    """The most decisive first."""

    @classmethod
    def of(cls, story: Story, simulations: int) -> Self:
        check_range("the number of simulations", simulations, 1, MAX_SIMULATIONS)
        check_range("the number of turns to analyse", len(story.positions), 1, MAX_POSITIONS)
        positions, solo = story.positions, len(story.cast) == 1
        quick = on_all_cores(lambda each: appraise(each.board, simulations, solo), positions)
        suspects = [
            suspicions(*at) for at in zip(positions, quick, [*quick[1:], None], strict=True)
        ]
        worst = sorted(range(len(quick)), key=lambda i: -max(suspects[i].values(), default=-1))
        # A quick search may see the damage a turn late.
        turns = {i - back for i in worst[:_SUSPECTS] for back in (0, 1) if i >= back}
        found = on_all_cores(
            lambda i: examine(positions[i], quick[i], suspects[i], _DEEPER * simulations, solo),
            [i for i in sorted(turns) if suspects[i]],
        )

        def weight(moment: Moment) -> float:
            """A guess counts half, and so does a loss that the snake made good."""
            later = (
                appraisal.chances.get(moment.snake, 0)
                for position, appraisal in zip(positions, quick, strict=True)
                if position.board.turn > moment.turn
            )
            recovered = max(later, default=0) >= moment.after_better
            return moment.cost / (1 + (moment.kind != "blunder")) / (1 + recovered)

        moments = sorted((moment for each in found for moment in each), key=weight, reverse=True)
        return cls(story, quick, moments[:_SHOWN])

    def document(self) -> dict[str, Any]:
        """Snakes are in the order of `snakes`. The manual describes it."""
        ids = list(self.story.cast)
        turns = [
            {
                "turn": board.turn,
                "chances": [round(chances.get(snake, 0), 3) for snake in ids],
                "moves": [
                    {m: round(x, 3) for m, x in moves.get(snake, {}).items()} for snake in ids
                ],
                "played": [played.get(snake) for snake in ids],
            }
            for (board, played, _), (chances, moves) in zip(
                self.story.positions, self.appraisals, strict=True
            )
        ]
        return {
            "snakes": [{"id": snake, "name": role.name} for snake, role in self.story.cast.items()],
            "turns": turns,
            "moments": [m._asdict() | {"snake": ids.index(m.snake)} for m in self.moments],
        }

    def page_data(self) -> dict[str, Any]:
        """As `assets/replay.js` takes it."""
        boards = [position.board for position in self.story.positions]
        requests = [
            board.to_request(next(iter(alive(board)))) if alive(board) else None for board in boards
        ]
        analysis = self.document() | {"requests": [r and r | {"you": None} for r in requests]}
        return {"story": self.story.document(), "analysis": analysis}
