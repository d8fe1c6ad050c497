"""Small games in which every pure strategy can be beaten, so that self-play may circle."""

import itertools
from typing import Any

import numpy as np

from snakeleague.games.small import History, InformationState, SmallGame, Turn


class _OneMove(SmallGame):
    """Both seats pick at once, and the first gains `payoffs[its own, the other's]`."""

    payoffs: Any

    def rules(self, deal: None, history: History) -> Turn | float:
        if history:
            return float(self.payoffs[history[0]])
        return (choice := InformationState((), tuple(range(len(self.payoffs))))), choice


class RockPaperScissors(_OneMove):
    name, payoffs = "rps", np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])


class DoubleRock(_OneMove):
    """A win with rock pays double, so even play is not safe."""

    name, payoffs = "rps-double", np.array([[0, -1, 2], [1, 0, -1], [-2, 1, 0]])


class Blotto(_OneMove):
    """Colonel Blotto: share ten coins among three fields, and outbid the other on more of them."""

    name = "blotto"
    shares = np.array([each for each in itertools.product(range(11), repeat=3) if sum(each) == 10])
    payoffs = np.sign(np.sign(shares[:, None] - shares).sum(2))


class Goofspiel(SmallGame):
    """Bid each of four cards once, for prizes of 4, 3, 2 and 1 points. The higher total wins.

    A seat learns who took a prize, but not the other's bid. A tied prize is lost.
    """

    name, cards = "goofspiel", 4

    def rules(self, deal: None, history: History) -> Turn | float:
        bids = [tuple(step[seat] for step in history) for seat in (0, 1)]
        hands = [tuple(card for card in range(self.cards) if card not in own) for own in bids]
        taken = tuple((a > b) - (a < b) for a, b in history)
        if len(hands[0]) > 1:
            return InformationState((bids[0], taken), hands[0]), InformationState(
                (bids[1], tuple(-each for each in taken)), hands[1]
            )
        last = np.sign(hands[0][0] - hands[1][0])
        return float(np.sign(np.dot([*taken, last], range(self.cards, 0, -1))))


class KuhnPoker(SmallGame):
    """Each stakes a chip and gets one of three cards. Action 0 passes, and 1 bets another chip."""

    name, deals = "kuhn", tuple(itertools.permutations(range(3), 2))

    def rules(self, deal: tuple[int, int], history: History) -> Turn | float:
        bets, higher = tuple(map(sum, history)), 1.0 if deal[0] > deal[1] else -1.0
        match bets:
            case () | (0, 1):
                return InformationState((deal[0], bets), (0, 1)), None
            case (_,):
                return None, InformationState((deal[1], bets), (0, 1))
            case (1, 0):
                return 1.0
            case (0, 1, 0):
                return -1.0
        return higher * (1 + bets[-1])


CLASSICS: dict[str, type[SmallGame]] = {
    game.name: game for game in (RockPaperScissors, DoubleRock, Blotto, Goofspiel, KuhnPoker)
}
