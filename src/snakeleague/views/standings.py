"""Printing a tournament's result."""

from collections.abc import Iterator
from typing import Any

from snakeleague.system.text import plural
from snakeleague.views.console import print_json, print_table, printable, warn

Json = dict[str, Any]


def print_standings(result: Json, as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        players = sorted(result["players"], key=lambda player: -(player["elo"] or 0))
        print(_heading(result), end="\n\n")
        _print_results(players)
        if "factory" not in result["game"]:
            _print_deaths(players)
            _print_answers(players)
        for line in (*_remarks(result), *findings(result)):
            print(printable(line))
    for player in result["players"]:
        warn_of_faults(player)


def fault_note(player: Json) -> str:
    """Word a player's late and bad answers as every command and page does. It may have none."""
    if not player["faults"]:
        return ""
    fault, count = max(player["faults"].items(), key=lambda item: item[1])
    return (
        f"{player['name']} failed to answer properly in {player['faulty_games']:,} of its "
        f"{plural(player['games'], 'game')}, most often ({plural(count, 'time')}) at {fault}"
    )


def warn_of_faults(player: Json) -> None:
    if note := fault_note(player):
        warn(note)


def _heading(result: Json) -> str:
    rules = result["game"]
    game = rules.get("factory") or "{mode}, {size}x{height}, snakes: {snakes}".format(**rules)
    if radius := rules.get("view_radius"):
        game += f", view radius: {radius}"
    kind = "Gauntlet" if result["gauntlet"] else "Round robin"
    games = f"{result['games']:,}" + " (unfinished)" * (not result["finished"])
    return f"{kind}: {game}, games: {games}, seed: {result['seed']}"


def _cell(template: str, *values: object) -> str:
    return "-" if None in values else template.format(*values)


def _print_results(players: list[Json]) -> None:
    counts = {"games": "games", "wins": "won", "draws": "drawn", "losses": "lost"}
    headers = ["name", *counts.values()]
    rows = [[p["name"], *(f"{p[key]:,}" for key in counts)] for p in players]
    by_return, placed = _by_return(players), len(players[0]["places"]) > 2
    headers += (
        ["return", "95%"] if by_return else ["place"] * placed + ["score", "95%", "elo", "95%"]
    )
    for row, p in zip(rows, players, strict=True):
        if by_return:
            row.append(_cell("{:+z.3f}", p["mean_return"]))
            row.append(_cell("{:+z.3f} to {:+z.3f}", p["return_low"], p["return_high"]))
            continue
        row += [_cell("{:.2f}", p["mean_place"])] * placed
        row.append(_cell("{:.1%}", p["score"]))
        row.append(_cell("{:.1%}-{:.1%}", p["score_low"], p["score_high"]).replace("%-", "-"))
        row.append(_cell("{:z.0f}", p["elo"]))
        row.append("-" if p["elo"] is None else f"±{p['high'] - p['elo']:.0f}")
    print_table(headers, rows)
    print()


def _by_return(players: list[Json]) -> bool:
    return any(player["mean_return"] is not None for player in players)


def _print_deaths(players: list[Json]) -> None:
    short = {
        "wall-collision": "wall",
        "snake-self-collision": "self",
        "snake-collision": "body",
        "head-collision": "head",
        "out-of-health": "starved",
        "hazard": "hazard",
    }
    rows = [
        [
            p["name"],
            "/".join(map(str, p["places"])),
            _cell("{:.0f}", p["mean_turns"]),
            *(f"{p['deaths'].get(cause, 0):,}" for cause in short),
        ]
        for p in players
    ]
    print_table(["name", "places", "turns", *short.values()], rows)
    print()


def _print_answers(players: list[Json]) -> None:
    counts = ("moves", "timeouts", "errors", "faulty_games")
    rows = [
        [
            p["name"],
            *(f"{p['latency_ms'][key]:.1f}" for key in ("mean", "max")),
            *(f"{p[key]:,}" for key in counts),
        ]
        for p in players
        if p["latency_ms"]
    ]
    if rows:
        print_table(["name", "mean ms", "max ms", *(key.replace("_", " ") for key in counts)], rows)
        print()


def key_to(result: Json) -> str:
    """Say in words what the standings go by."""
    players = result["players"]
    if _by_return(players):
        return "Players rank by their mean return a game, whoever won more. Intervals are 95%."
    key = f"Intervals are 95%. Elo is measured from {result['anchor'] or 'the mean'}."
    if result["by"] == "wins":
        return f"Only wins count for score and Elo. {key}"
    if len(players[0]["places"]) > 2:
        return f"Score and Elo go by place: the score is the share of rivals left behind. {key}"
    return key


def _remarks(result: Json) -> Iterator[str]:
    players = result["players"]
    if any(player["elo"] is not None for player in players):
        yield key_to(result)
    for way in ("greedy", "sampled", "searched"):
        if names := [player["name"] for player in players if player["play"] == way]:
            yield f"Played with {way} moves: {', '.join(names)}."


def findings(result: Json) -> Iterator[str]:
    """Yield a line for each thing that the tables do not tell."""
    players = result["players"]
    if result["down"]:
        yield f"Games left out because a player was down: {result['down']:,}."
    if result["repeats"]:
        yield (
            f"Games that repeat others: {result['repeats']:,}. Intervals and tests count only as "
            "many games as differ."
        )
    if result["cut_short"]:
        limit = result["game"]["turn_limit"]
        yield f"Games stopped at the limit of {plural(limit, 'turn')}: {result['cut_short']:,}."
    if match := result["match"]:
        lead = "{elo:+z.0f} Elo ({low:+z.0f} to {high:+z.0f})".format(**match)
        if _by_return(players):
            mean = "{mean_return:+z.3f} a game ({return_low:+z.3f} to {return_high:+z.3f})"
            lead = mean.format(**players[0])
        yield (
            f"{players[0]['name']} against {players[1]['name']}: {lead}; likelihood of "
            f"superiority {match['los']:.1%}."
        )
    if test := result["sprt"]:
        repeating = 2 * result["repeats"] > result["games"]
        yield sprt_line(test, "too few of the games differ" if repeating else "play more games")


def sprt_line(test: Json, advice: str = "play more games") -> str:
    """Put an SPRT's state, as `Sprt.describe` gives it, in words."""
    if test.get("cut_off"):
        llr = round(test["llr"], 2)
        likelier = f"{'H1' if llr > 0 else 'H0'} is the likelier" if llr else "they are level"
        verdict = (
            "cut off with the ratio inside its bounds, because these games are four times what a "
            f"test of fixed length needs; neither is accepted, and {likelier}"
        )
    else:
        verdict = {
            "H1": "H1 accepted: the lead is above {low:g} Elo",
            "H0": "H0 accepted: the lead is below {high:g} Elo",
            None: f"undecided; {advice}",
        }[test["accepted"]]
    ratio = "log-likelihood ratio {llr:z.2f} ({bounds[0]:.2f}, {bounds[1]:.2f})"
    return f"SPRT of H0 {{low:g}} against H1 {{high:g}} Elo: {ratio}; {verdict}.".format(**test)
