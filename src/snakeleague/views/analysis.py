"""The analysis of a game, and the judgement of one position, as a page and in the terminal."""

from typing import Any

from snakeleague.coach.analysis import SIMULATIONS, Analysis
from snakeleague.coach.judgement import Judgement
from snakeleague.coach.lines import sequel
from snakeleague.coach.moments import Moment
from snakeleague.coach.position import alive
from snakeleague.coach.review import kind_of
from snakeleague.coach.story import cast_of
from snakeleague.system.text import percents
from snakeleague.views.advice import ADVICE
from snakeleague.views.cards import Card, standing
from snakeleague.views.console import console, print_table
from snakeleague.views.diagram import diagram, letter
from snakeleague.views.stories import story_data
from snakeleague.workers import THREADS


def _meaning(living: int) -> str:
    return "its chance to live on" if living == 1 else "the place that it can expect"


def _moment_data(analysis: Analysis, moment: Moment) -> dict[str, Any]:
    real = sequel(analysis.story, moment.turn)
    kind = kind_of(real.positions[0].board, moment) if moment.is_error else None
    card = Card(real, moment.snake, moment.played, moment.better, moment.replies, kind)
    text = card.told(moment.kind, moment.after_played, moment.after_better)
    remedy = kind and f"It {ADVICE[kind].title}. {ADVICE[kind].remedy}"
    return card.data(min(analysis.simulations, SIMULATIONS)) | {"text": text, "remedy": remedy}


def analysis_data(analysis: Analysis) -> dict[str, Any]:
    """Turn an analysis into the data that `assets/replay.js` takes."""
    found = analysis.document()
    for turn, position in zip(found["turns"], analysis.story.positions, strict=True):
        living = alive(position.board)
        turn["request"] = living and position.board.to_request(next(iter(living))) | {"you": None}
        turn["percents"] = percents(turn["chances"])
        turn["moves"] = [
            {move: standing(score, len(living), digits=1) for move, score in moves.items()}
            for moves in turn["moves"]
        ]
    found["cards"] = THREADS.map(lambda each: _moment_data(analysis, each), analysis.moments)
    return {"story": story_data(analysis.story), "analysis": found}


def print_moments(analysis: Analysis) -> None:
    story, rows = analysis.story, []
    for moment in analysis.moments:
        living = len(alive(story.board_on(moment.turn)))
        played = f"{moment.played}{'?' * moment.guessed} {standing(moment.after_played, living)}"
        other = {"bad luck": "before", "slow loss": ""}.get(moment.kind, moment.better)
        better = other and f"{other} {standing(moment.after_better, living)}"
        kind = f"{moment.kind}{', final' * moment.final}"
        rows.append((story.cast[moment.snake].name, kind, moment.turn, played, better))
    if not rows:
        print("No single move cost much.")
        return
    print_table(("Snake", "", "Turn", "Played", "Better"), rows, text_columns=2)
    print(f"\nA move's number is {_meaning(len(story.cast))}. ? marks a move that is inferred.")


def print_judgement(judgement: Judgement) -> None:
    cast, living = cast_of([judgement.board]), judgement.living
    console().print(diagram(judgement.board, cast))
    rows = [
        (
            move,
            "wrong" * judgement.is_blunder(move),
            standing(score, living),
            standing(worst, living),
        )
        for move, (score, worst, _) in judgement.options.items()
    ]
    print_table(("Move", "", "Overall", "Worst"), rows, text_columns=2)
    print(
        f"\n`you` is {letter(list(cast).index(judgement.snake)).upper()}. Each number is "
        f"{_meaning(living)},\nover all replies and after the most harmful one."
    )
