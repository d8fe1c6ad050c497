"""What an arena folder has to show."""

import contextlib
from array import array
from pathlib import Path
from typing import Any

import numpy as np

from snakeleague.arena.standings import Standings
from snakeleague.coach.story import Story
from snakeleague.errors import SnakeleagueError
from snakeleague.players.resolver import Identity
from snakeleague.records.arena.folder import CutOffError, read_plan, read_records, read_request
from snakeleague.records.arena.plan import Plan
from snakeleague.records.arena.replay import ArenaGame
from snakeleague.system.text import plural
from snakeleague.views.report.behaviour import death_shares
from snakeleague.views.report.pairings import heat_map
from snakeleague.views.report.probe import TURN_LIMIT
from snakeleague.views.standings import findings, key_to
from snakeleague.views.stories import story_data

_BINS = 30


def _terms(plan: Plan) -> str:
    kind, game = "Gauntlet" if plan.gauntlet else "Round robin", plan.played
    terms = [f"{kind}: {game.caption}", f"at most {plural(game.turn_limit, 'turn')}"]
    if not plan.other and any(player.kind in ("url", "function") for player in plan.players):
        terms.append(f"{plan.timeout:,} ms to answer")
    return "; ".join([*terms, f"seed {plan.seed}"])


def _manner(player: Identity) -> str:
    """How a network picks its moves."""
    if not (effort := player.effort):
        return {"searched": "searches", None: ""}.get(player.play, f"no search, {player.play}")
    limits = {
        plural(effort.simulations, "simulation"): effort.simulations,
        f"{effort.think_ms:g} ms": effort.think_ms,
    }
    spent = " or ".join(text for text, limit in limits.items() if limit)
    return f"searches {spent} a move" + f", on {effort.threads} threads" * (effort.threads > 1)


def _unfinished(played: int, asked: int | None) -> str:
    state = "its test is undecided"
    if asked:
        state = f"it has played {played:,} of its {plural(asked, 'game')}"
    return f"This tournament is unfinished: {state}. Repeating its command goes on from there."


def describe_tournament(path: Path) -> dict[str, Any]:
    """Describe the games so far. A last line that is still being written is left out."""
    plan, turns = read_plan(path), array("i")
    standings, kept = Standings(plan, request := read_request(path)), []
    with contextlib.suppress(CutOffError):
        for record in read_records(path, plan):
            standings.add(record)
            if record.down:
                continue
            turns.append(record.turns)
            if len(turns) % (1 << len(turns).bit_length() >> 4 or 1) == 0:  # ever more thinly
                kept.append((len(turns), record))
            last = record
    if not turns:
        raise SnakeleagueError(f"{path} holds no game yet")
    middle = min(kept, key=lambda each: abs(each[0] - len(turns) / 2))[1]
    samples = {record.number: record for record in (kept[0][1], middle, last)}
    result = standings.describe()
    for player, identity in zip(result["players"], plan.players, strict=True):
        player["manner"] = _manner(identity)
    players = sorted(result["players"], key=lambda player: -(player["elo"] or 0))
    counts, edges = np.histogram(turns, min(_BINS, max(turns) - min(turns) + 1))
    rated, names = any(p["elo"] is not None for p in players), [p["name"] for p in players]
    stories = {
        number: Story.of(ArenaGame(plan, record, f"{path}: game {number}"))
        for number, record in samples.items()
        if not plan.other
    }
    return result | {
        "kind": "tournament",
        "terms": _terms(plan),
        "findings": list(findings(result)),
        "key": key_to(result),
        "unfinished": "" if result["finished"] else _unfinished(standings.taken, request.games),
        "players": players,
        "pairings": heat_map(standings.pairings(), names) if rated else None,
        "deaths": death_shares([player["deaths"] for player in players]),
        "lengths": {"turns": ((edges[1:] + edges[:-1]) / 2).tolist(), "games": counts.tolist()},
        "samples": [
            {"label": f"Game {number:,}", "story": story_data(story.between(0, 2 * TURN_LIMIT))}
            for number, story in stories.items()
        ],
    }
