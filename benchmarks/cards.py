"""Do the cards of `analyse` hold when every move is searched far deeper, under more draws of food?

    python benchmarks/cards.py --out runs/cards

Four levels play standard and royale games. Each card is judged again, with so many times the
default `--simulations` after every joint move. It holds if that search finds at least half of its
cost, or of the least cost that counts if that is less. A card that blames no move also needs that
search to find no blunder.
"""

import argparse
import itertools
import sys
from collections import Counter
from pathlib import Path

from commands import snakeleague
from snakeleague.battlesnake.api import wire
from snakeleague.coach.analysis import SIMULATIONS, Analysis
from snakeleague.coach.judgement import DRAWS, LEAST_COST, Judgement, place_on
from snakeleague.coach.outlook import score
from snakeleague.coach.story import Story
from snakeleague.records.archive import read_games
from snakeleague.workers import THREADS

PLAYERS = "level-3", "level-4", "level-6", "level-7"
FEWEST_A_GAME = 3


def deep_cost(story, moment, deep):
    if moment.is_error:
        return deep.options[moment.better].score - deep.options[moment.played].score
    scores = deep.against(moment.replies)
    if moment.kind == "bad luck":
        real = story.board_on(moment.turn + 1)
        place = place_on(real, moment.snake, deep.living, deep.simulations)
        return scores[moment.played] - score(place, deep.living)
    return scores[moment.better] - scores[moment.played]


def holds(story, moment, times):
    request = wire.parse_request(story.board_on(moment.turn).to_request(moment.snake))
    deep = Judgement(request, times * SIMULATIONS, 2 * DRAWS)
    cost, blunder = deep_cost(story, moment, deep), deep.is_blunder(moment.played)
    held = cost >= min(moment.cost, LEAST_COST) / 2 and (moment.is_error or not blunder)
    if not held:
        print(f"{moment[:9]}: the deep cost is {cost:.3f}; a blunder: {blunder}", flush=True)
    print(end=".", file=sys.stderr, flush=True)
    return held


def cards(folder):
    for game in read_games(folder):
        story = Story.of(game)
        yield from ((story, moment) for moment in Analysis.of(story, SIMULATIONS).moments)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--cards", type=int, default=200)
    parser.add_argument("--times", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    held, judged, each = Counter(), Counter(), args.cards // 2
    for mode in "standard", "royale":
        flags = "--mode", mode, "--games", each // FEWEST_A_GAME, "--seed", args.seed
        snakeleague("arena", *PLAYERS, *flags, "--out", args.out / mode)
        found = list(itertools.islice(cards(args.out / mode), each))
        checks = THREADS.map(lambda card: holds(*card, args.times), found)
        for (_, moment), good in zip(found, checks, strict=True):
            for group in "all", mode, moment.kind, *["final"] * moment.final:
                held[group], judged[group] = held[group] + good, judged[group] + 1
    for group, count in judged.items():
        print(f"{group}: {held[group]} of {count} cards hold")


if __name__ == "__main__":
    main()
