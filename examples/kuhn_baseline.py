"""A player for `--game openspiel:kuhn_poker`: it bets the king, and bluffs with the jack at times.

snakeleague arena examples/kuhn_baseline.py random --game openspiel:kuhn_poker
"""

PASS, BET = 0, 1


def move(seen):
    """`seen.knows` is the card, from 0 to 2, and then the passes and bets so far, as in "0pb"."""
    card, bets = seen.knows[0], seen.knows[1:]
    if card == "0" and "b" not in bets:
        return {PASS: 0.75, BET: 0.25}
    return BET if card == "2" else PASS
