import pytest

from snakeleague.ratings import Results, fit


def field(old, new, between):
    results = Results()
    for a, b, (wins, losses) in ("old", "bot", old), ("new", "bot", new), ("new", "old", between):
        results.add_pair(a, b, wins, 0, losses)
    return fit(results, anchor="bot")


def test_intervals_hold_the_direct_margins_where_they_do_not_add_up():
    """A run of connect four, whose two snapshots lead the bot by 139 and 327 in 1,000 games."""
    ratings = field((44, 20), (58, 6), (230, 208))
    assert ratings["old"].low < 139 < ratings["old"].high
    assert ratings["new"].low < 327 < ratings["new"].high


def test_margins_that_add_up_widen_nothing():
    few, many = (field((2 * n, n), (4 * n, n), (2 * n, n))["new"] for n in (100, 10_000))
    assert few.high - few.low == pytest.approx(10 * (many.high - many.low), rel=0.01)
