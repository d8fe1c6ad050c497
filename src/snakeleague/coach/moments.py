"""The turns that decided a snake's game, and whether each was its own error or bad luck.

Every turn gets a glance, which only picks the suspects. Each suspect then goes before the judge.
"""

import functools
import itertools
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple, Self

from snakeleague.battlesnake.api import wire
from snakeleague.battlesnake.api.board import Board
from snakeleague.coach.judgement import BLUNDER_COST, LEAST_COST, Judgement, is_grave, place_on
from snakeleague.coach.outlook import Joint, Outlook, score
from snakeleague.coach.position import Position, alive, safe_moves
from snakeleague.records.recorded import Lapse

HOPE = 0.03
"""A snake with a lower score is as good as lost."""
_LAST_LOOKS = 6
"""The most turns that are judged in looking back for the move that lost."""

Verdict = (
    Literal["blunder", "mistake", "blunder or timeout", "lost guess", "bad luck", "slow loss"]
    | Lapse
)
LUCK: tuple[Verdict, ...] = "lost guess", "bad luck"


class Glance(NamedTuple):
    """A quick look at one turn of one snake."""

    position: Position
    following: Board | None
    """The real position a turn later, if the record has it."""
    snake: str
    favourite: str
    scores: dict[str, float]
    """Of the safe moves, against the rivals' likely ones."""
    safe: list[str]

    @classmethod
    def of(cls, position: Position, following: Board | None, snake: str, outlook: Outlook) -> Self:
        scores, safe = outlook.scores(snake), safe_moves(position.board, snake)
        # The search has three moves, and a snake that has not moved yet may have a fourth.
        scores = dict.fromkeys(safe, min(scores.values())) | scores
        return cls(position, following, snake, outlook.favourite(snake), scores, safe)

    @property
    def played(self) -> str:
        return self.position.moves[self.snake]

    @property
    def best(self) -> float:
        return self.scores[self.favourite]

    @property
    def cost(self) -> float:
        return self.best - self.scores.get(self.played, 0)

    @property
    def had_choice(self) -> bool:
        return any(move != self.played for move in self.safe)

    @property
    def by_chance(self) -> bool:
        """Say whether food appeared, or a royale zone shrank, right after this turn."""
        before, after = self.position.board, self.following
        if (
            after is None
            or self.snake not in alive(after)
            or len(alive(after)) != len(alive(before))
        ):
            return False
        shrank = before.rules.royale and after.hazards != before.hazards
        return shrank or not set(after.food) <= set(before.food)


class Moment(NamedTuple):
    turn: int
    snake: str
    kind: Verdict
    played: str
    better: str
    """The same as `played`, if no move was to blame."""
    after_played: float
    after_better: float
    """The scores after each. For bad luck, they are those after it and before."""
    guessed: bool
    """The record does not hold the move, and `played` is inferred."""
    final: bool
    """The snake was lost from here on."""
    scores: dict[str, float]
    """Of all moves, on the same terms."""
    replies: Joint
    """The rivals' moves which leave the played one its score."""
    acceptable: list[str]

    @property
    def cost(self) -> float:
        return self.after_better - self.after_played

    @property
    def is_error(self) -> bool:
        return self.kind not in (*LUCK, "slow loss")


class Hearing:
    """One played move before the judge, who is then told what really followed."""

    def __init__(self, glance: Glance, judgement: Judgement) -> None:
        self._glance, self._judgement = glance, judgement
        self._real = judgement.options[glance.played].punishment | dict(glance.position.moves)

    @classmethod
    def of(cls, glance: Glance, simulations: int) -> Self:
        request = wire.parse_request(glance.position.board.to_request(glance.snake))
        return cls(glance, Judgement(request, simulations))

    def _moment(
        self, kind: Verdict, better: str, scores: dict[str, float], replies: Joint
    ) -> Moment:
        position, snake, played = self._glance.position, self._glance.snake, self._glance.played
        scores = {move: round(value, 3) for move, value in scores.items()}
        return Moment(
            turn=position.board.turn,
            snake=snake,
            kind=kind,
            played=played,
            better=better,
            after_played=scores[played],
            after_better=scores[better],
            guessed=snake in position.guessed,
            final=False,
            scores=scores,
            replies=replies,
            acceptable=self._judgement.acceptable,
        )

    def error(self, least: float = BLUNDER_COST) -> Moment | None:
        """Return the move as one that could be seen to cost at `least` so much, if it is one."""
        position, snake, played = self._glance.position, self._glance.snake, self._glance.played
        scores = {move: option.score for move, option in self._judgement.options.items()}
        better, cost = self._judgement.better_than(played)
        if cost < least:
            return None
        kind: Verdict = "blunder" if is_grave(cost, scores[better]) else "mistake"
        kind = "blunder or timeout" if snake in position.unheard else kind
        replies = self._judgement.options[played].punishment
        return self._moment(position.lapses.get(snake, kind), better, scores, replies)

    def lost_guess(self, least: float) -> Moment | None:
        """Return the move as one that only the rivals' real replies made costly, if it is one.

        A move that the engine repeated was no guess.
        """
        played, scores = self._glance.played, self._judgement.against(self._real)
        better = max(scores, key=scores.__getitem__)
        cost = scores[better] - scores[played]
        if cost < least or self._judgement.upside(played, better) < -cost / 3:
            return None
        kind: Verdict = self._glance.position.lapses.get(self._glance.snake) or "lost guess"
        return self._moment(kind, better, scores, self._real)

    def bad_luck(self) -> Moment | None:
        """Return the turn as one after which new food or hazards cost much, if it is one."""
        glance, judgement = self._glance, self._judgement
        if not (glance.following and glance.by_chance):
            return None
        place = place_on(glance.following, glance.snake, judgement.living, judgement.simulations)
        moment = self._moment("bad luck", glance.played, judgement.against(self._real), self._real)
        moment = moment._replace(after_played=round(score(place, judgement.living), 3))
        return moment if moment.cost >= BLUNDER_COST else None

    def verdict(self) -> Moment | None:
        """Return the turn as one that surely cost much, if it is one."""
        if self.error(LEAST_COST):  # A smaller error may be no error, and is no luck either.
            return self.error()
        return self.lost_guess(BLUNDER_COST) or self.bad_luck()

    def fatal(self, last: bool) -> Moment | None:
        """Return the turn as one that took half of what the snake had, or was its `last`."""
        found = self.error(HOPE), self.lost_guess(HOPE), self.bad_luck()
        grave = [m for m in found if m and (last or m.after_played <= m.after_better / 2)]
        # A slight error does not take the blame for a far greater loss to luck.
        return max(grave, key=lambda m: m.cost * (3 if m.is_error else 1), default=None)

    def slow_loss(self) -> Moment:
        played = self._glance.played
        return self._moment("slow loss", played, self._judgement.against(self._real), self._real)


def suspicion(glances: list[Glance]) -> Iterator[tuple[float, Glance]]:
    """Give what each of one snake's turns seems to cost. What a glance misses shows at the next."""
    for glance, then in itertools.zip_longest(glances, glances[1:]):
        same_field = then and len(alive(then.position.board)) == len(alive(glance.position.board))
        cost = max(glance.cost, glance.best - then.best if then and same_field else 0)
        if cost >= LEAST_COST and (glance.had_choice or glance.by_chance):
            yield cost, glance


class Court:
    """A trap may lie beyond a short search, so a verdict stands only if a deeper one upholds it."""

    def __init__(self, simulations: int, appeal: int) -> None:
        """A first hearing has the `simulations`, and an `appeal` so many times as many."""
        self._depths = simulations, appeal * simulations
        self._heard: dict[tuple[int, str, int], Hearing] = {}

    def _hear(self, glance: Glance, simulations: int) -> Hearing:
        key = glance.position.board.turn, glance.snake, simulations
        if key not in self._heard:
            self._heard[key] = Hearing.of(glance, simulations)
        return self._heard[key]

    def decide(self, glance: Glance, question: Callable[[Hearing], Moment | None]) -> Moment | None:
        first, appeal = self._depths
        return question(self._hear(glance, first)) and question(self._hear(glance, appeal))

    def final(self, glances: list[Glance]) -> Moment:
        """Find the move that finally lost, given the turns of a snake that died.

        That is the last one after which its game was hopeless, and need not have been. If there
        is none, it lost little by little, and the moment is its last choice with any hope.
        """
        choices = [each for each in glances if each.had_choice or each.by_chance] or glances
        hopeful = [each for each in choices if each.best >= HOPE] or choices
        for glance in reversed(hopeful[-_LAST_LOOKS:]):
            question = functools.partial(Hearing.fatal, last=glance is glances[-1])
            if moment := self.decide(glance, question):
                return moment._replace(final=True)
        hearing = self._hear(hopeful[-1], self._depths[-1])
        found = hearing.fatal(hopeful[-1] is glances[-1]) or hearing.verdict()
        return (found or hearing.slow_loss())._replace(final=True)
