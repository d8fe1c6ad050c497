"""`snakeleague rate`: ratings from result files."""

import csv
import io
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from snakeleague.cli.output import print_json, print_table, printable, warn
from snakeleague.cli.standings import sprt_line
from snakeleague.errors import SnakeleagueError

if TYPE_CHECKING:
    from snakeleague.ratings.summary import Record, Summary


class Method(StrEnum):
    JOINT = "joint"
    ELO = "elo"
    WENG_LIN = "weng-lin"


class Matrix(StrEnum):
    WINS = "wins"
    PAYOFFS = "payoffs"


class Decimal(StrEnum):
    POINT = "point"
    COMMA = "comma"


def _column(flag: str, holds: str) -> object:
    return typer.Option(flag, metavar="COLUMN", help=holds, rich_help_panel="Other column names")


def rate(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="CSV, JSON or PGN, game files, or our folders."),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print the players as CSV.")] = False,
    anchor: Annotated[str | None, typer.Option(metavar="NAME", help="Put NAME at 0 Elo.")] = None,
    prior: Annotated[float, typer.Option(help="Virtual draws per player; 0 for none.")] = 1.0,
    method: Annotated[
        Method, typer.Option(help="Fit all games at once, or follow them in order.")
    ] = Method.JOINT,
    k: Annotated[float | None, typer.Option("--k", help="Online Elo's K (default 32).")] = None,
    k_halving: Annotated[
        float | None, typer.Option(metavar="GAMES", help="Let K fall, to half after GAMES.")
    ] = None,
    pairings: Annotated[
        bool, typer.Option("--head-to-head", help="Show every pairing and Nash averaging.")
    ] = False,
    sprt: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="LOW HIGH", help="Test a player's Elo lead over the --anchor."),
    ] = None,
    matrix: Annotated[Matrix | None, typer.Option(help="The file is a square table.")] = None,
    decimal: Annotated[Decimal | None, typer.Option(help="How to read 1.234 and 1,234.")] = None,
    same: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="NAME is one player in all folders and spellings."),
    ] = None,
    apart: Annotated[
        bool, typer.Option("--apart", help="Names such as Ada and ada are two players.")
    ] = False,
    a: Annotated[str | None, _column("--a", "The first player.")] = None,
    b: Annotated[str | None, _column("--b", "The second player.")] = None,
    result: Annotated[str | None, _column("--result", "1, 0.5 or 0 for the first.")] = None,
    score_a: Annotated[str | None, _column("--score-a", "The first player's points.")] = None,
    score_b: Annotated[str | None, _column("--score-b", "The second player's points.")] = None,
    winner: Annotated[str | None, _column("--winner", "Who won.")] = None,
    loser: Annotated[str | None, _column("--loser", "Who lost.")] = None,
    draws: Annotated[str | None, _column("--draws", "How many were drawn, or whether.")] = None,
    count: Annotated[str | None, _column("--count", "How many games the row stands for.")] = None,
    game: Annotated[str | None, _column("--game", "The game, with a row per player.")] = None,
    player: Annotated[str | None, _column("--player", "That row's player.")] = None,
    place: Annotated[str | None, _column("--place", "That player's place; 1 is best.")] = None,
    ignore: Annotated[
        list[str] | None, _column("--ignore", "It has no bearing. May be repeated.")
    ] = None,
) -> None:
    """Rate players from their results, with 95% intervals."""
    from snakeleague.ratings import Elo, Sprt, read
    from snakeleague.ratings import summary as report

    named = {"a": a, "b": b, "result": result, "score-a": score_a, "score-b": score_b}
    named |= {"winner": winner, "loser": loser, "game": game, "player": player, "place": place}
    named |= {"draws": draws, "count": count}
    columns = {role: name for role, name in named.items() if name is not None}
    payoffs = matrix is Matrix.PAYOFFS
    _refuse(as_json and as_csv, "choose one of --json and --csv")
    _refuse(matrix and (columns or ignore), "a --matrix has no columns to name")
    _refuse(payoffs and same, "--same cannot join the rows of a payoff table")
    _refuse(method != Method.ELO and (k, k_halving) != (None, None), "K needs --method elo")
    _refuse(sprt and anchor is None, "--sprt needs --anchor NAME, the player to be beaten")
    _refuse(payoffs and len(files) > 1, "--matrix payoffs takes one file")
    _refuse(
        payoffs and (anchor or method != Method.JOINT),
        "payoffs have no Elo scale, so --anchor, --sprt and --method do not apply",
    )
    _refuse(len({path.resolve() for path in files}) < len(files), "a file is named twice")
    rule, test = Elo(32 if k is None else k, k_halving), Sprt(*sprt) if sprt else None

    reading = read.Reading(columns, decimal and {"point": ".", "comma": ","}[decimal])
    reading.same, reading.ignored = [read.tidy(name) for name in same or ()], ignore or ()
    table = read.read_payoffs(files[0], reading) if payoffs else None
    if matrix is Matrix.WINS:
        for path in files:
            read.read_wins(path, reading)
    elif not matrix:
        read.read_matches(files, reading)
    if reading.served:
        from snakeleague.cli.rate_served import add_served

        add_served(reading)
    read.settle_spellings(reading, apart)
    for warning in reading.warnings:  # now, as they may be why there is nothing to rate
        warn(warning)

    if table:
        summary = report.summarise_payoffs(table)
    else:
        results = reading.results
        anchor = reading.anchor if anchor is None else read.tidy(anchor)
        summary = report.summarise(results, anchor, prior)
        if method is Method.ELO:
            report.use_elo(summary, results, rule)
        elif method is Method.WENG_LIN:
            report.use_weng_lin(summary, results)
        report.add_match(summary, results, test)
        if pairings or len(summary.players) <= report.SMALL_FIELD:
            report.add_pairings(summary, results)

    for warning in summary.warnings:
        warn(warning)
    summary.warnings[:0], summary.left_out = reading.warnings, reading.left_out
    if as_json:
        print_json(asdict(summary))
    elif as_csv:
        _print_csv(summary.players)
    else:
        _print_players(summary, with_nash=pairings or payoffs)
        _print_findings(summary)
        if pairings and summary.head_to_head:
            _print_pairings(summary.head_to_head)


def _refuse(condition: object, message: str) -> None:
    if condition:
        raise SnakeleagueError(message)


def _print_csv(players: "list[Record]") -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(players[0]), lineterminator="\n")
    writer.writeheader()
    for player in players:
        name = printable(player["name"])
        # A spreadsheet would run such a name as a formula.
        name = "'" + name if name.startswith(("=", "+", "-", "@")) else name
        cells = {key: f"{x:z.4f}" if isinstance(x, float) else x for key, x in player.items()}
        writer.writerow(cells | {"name": name})
    typer.echo(text.getvalue().encode(), nl=False)  # UTF-8 whatever the locale


def _print_players(summary: "Summary", *, with_nash: bool) -> None:
    formats = {"name": ""} | ({"group": ""} if summary.groups > 1 else {})
    formats |= {"ordinal": "z.2f", "mu": "z.2f", "sigma": ".2f", "mean_payoff": "z.3f"}
    formats |= {"elo": "z.1f", "low": "z.1f", "high": "z.1f", "games": ","}
    formats |= {"nash": ".4f", "nash_average": "z.3f"} if with_nash else {}
    keys = [key for key in formats if summary.players[0].get(key) is not None]
    rows = [[format(player[key], formats[key]) for key in keys] for player in summary.players]
    print_table([key.replace("_", " ") for key in keys], rows)
    if summary.prior is not None:
        zero = printable(summary.anchor) if summary.anchor else "the mean"
        others = " (each other group's mean)" if summary.anchor and summary.groups > 1 else ""
        print(f"\nElo from {zero}{others}, with 95% intervals; prior {summary.prior:g}.")


def _print_findings(summary: "Summary") -> None:
    lines = []
    if match := summary.match:
        lines.append(
            "{a} against {b}: {wins} won, {draws} drawn, {losses} lost; {elo:+z.1f} Elo "
            "({low:+z.1f} to {high:+z.1f}); likelihood of superiority {los:.2%}".format(**match)
        )
        if test := match.get("sprt"):
            lines.append(sprt_line(test))
    elif summary.cyclic_share is not None:
        noise = "" if summary.method == "payoffs" else " beyond noise"
        lines.append(f"Cyclic share{noise}: {summary.cyclic_share:.0%}")
    for cycle in summary.cycles or []:
        circle = " > ".join([*cycle["players"], cycle["players"][0]])
        lines.append(f"Cycle: {circle} ({', '.join(f'{x:.2f}' for x in cycle['scores'])})")
    for line in lines:
        print(printable(line))


def _print_pairings(table: "Record") -> None:
    print("\nThe row's mean result against the column:")
    rows = [
        [f"{number} {name}", *("" if score is None else f"{score:z.2f}" for score in scores)]
        for number, (name, scores) in enumerate(
            zip(table["names"], table["scores"], strict=True), 1
        )
    ]
    print_table(["", *(str(number + 1) for number in range(len(rows)))], rows)
