"""`snakeleague sweep`."""

import itertools
import math
import re
from pathlib import Path
from typing import Annotated, Any

import typer

from snakeleague.cli import options
from snakeleague.errors import SnakeleagueError, check_range
from snakeleague.system.text import pasteable
from snakeleague.views.console import print_json, warn

_VARIANTS = (
    "Each is some settings with an optional name, such as 'plain: league.self_play=1 "
    "learn.gamma=0.99'. '' is the defaults, and preset and config are keys too."
)
_GRID = "Try each value, with each variant and each value of any other --grid."
_GAMES = "For each pair of runs. A run plays ten times as many against each --against."
_PLAYER = (
    "The file that plays for a run, with any options, such as best.safetensors,sample. Default: "
    "the final model, or a population's mixture."
)
_BETWEEN_SETTINGS = re.compile(r"\s+(?![^{[]*[]}])")
_BETWEEN_VALUES = re.compile(r",(?![^{[]*[]}])")
"""Neither splits an array or a table."""


def _axis(text: str) -> list[str]:
    key, equals, values = text.partition("=")
    if not equals:
        raise SnakeleagueError(f"--grid takes KEY=A,B,C, not {text!r}")
    return [f"{key.strip()}={value.strip()}" for value in _BETWEEN_VALUES.split(values)]


def _variants(texts: list[str], grid: list[str], most: int) -> dict[str, dict[str, Any]]:
    axes, variants = [_axis(text) for text in grid], {}
    check_range("the number of variants", len(texts) * math.prod(map(len, axes)), 1, most)
    for text, *point in itertools.product(texts, *axes):
        label, rest = text.split(":", 1) if re.match(r"[^=]*:", text) else ("", text)
        own = [part for part in _BETWEEN_SETTINGS.split(rest) if part]
        if bare := [part for part in own if "=" not in part]:
            raise SnakeleagueError(
                f"a variant is [NAME:] KEY=VALUE ..., and {bare[0]!r} is neither"
            )
        name = " ".join([*(label.split() or own), *point]) or "defaults"
        if name.encode(errors="replace").decode() != name:
            raise SnakeleagueError(f"the variant {name!r} is not UTF-8 text")
        if name in variants:
            raise SnakeleagueError(f"two variants are named {name!r}")
        variants[name] = options.settings_of([*own, *point], {})
        if len(variants[name]) < len(own) + len(point):
            raise SnakeleagueError(f"the variant {name!r} gives one setting two values")
    return variants


def sweep(
    out: Annotated[Path, typer.Option(help="The sweep's folder. What it holds is not done again.")],
    variants: Annotated[list[str] | None, typer.Argument(help=_VARIANTS)] = None,
    grid: Annotated[list[str] | None, typer.Option(metavar="KEY=A,B,C", help=_GRID)] = None,
    seeds: Annotated[int, typer.Option(help="Train each variant with seeds 1 to this.")] = 3,
    minutes: Annotated[float | None, typer.Option(help="For each run, on one core.")] = None,
    iterations: options.Iterations = None,
    mode: options.Mode = None,
    size: options.Size = None,
    snakes: options.Snakes = None,
    game: options.OtherGame = None,
    preset: options.Preset = None,
    config: options.ConfigFile = None,
    assignments: options.Assignments = None,
    games: Annotated[int, typer.Option(help=_GAMES)] = 100,
    against: Annotated[
        list[str] | None, typer.Option(help="A bot or network. Default: the game's first bot.")
    ] = None,
    player: Annotated[str | None, typer.Option(metavar="FILE", help=_PLAYER)] = None,
    exploit_minutes: Annotated[
        float, typer.Option(help="Also train an exploiter against each run, for this long.")
    ] = 0,
    jobs: Annotated[int | None, typer.Option(help="Runs at a time. Default: one a core.")] = None,
    ray: options.Ray = None,
    plugins: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Train variants of a recipe over several seeds, and find out which differences are real."""
    from snakeleague.training.recipes import sweep as sweeping
    from snakeleague.training.recipes.sweep.plan import MAX_VARIANTS, SweepPlan
    from snakeleague.views import pages
    from snakeleague.views.sweep import (
        PAGE,
        check_table,
        print_sweep,
        save_page,
        save_table,
        unfairness,
    )

    flags: dict[str, Any] = {"minutes": minutes, "iterations": iterations, "game": game}
    flags |= {"preset": preset, "config": config} | options.game_flags(mode, size, snakes)
    shared = options.settings_of(assignments, flags)
    own = _variants(variants or [""], grid or [], MAX_VARIANTS)
    plan = SweepPlan(
        {name: shared | settings for name, settings in own.items()},
        seeds=seeds,
        games=games,
        against=against or (),
        player=player,
        exploit_minutes=exploit_minutes,
        plugins=plugins or (),
    )
    pages.check_replaceable(out / PAGE)
    check_table(out)
    try:
        result = sweeping.sweep(out, plan, jobs, ray, options.tell)
    except KeyboardInterrupt:
        options.tell("Stopped. The same command resumes.")
        raise typer.Exit(130) from None
    page, table = save_page(out, result), save_table(out, result)
    if warning := unfairness(result):
        warn(warning)
    if as_json:
        print_json(result)
    else:
        print_sweep(result)
        print(f"The page is {pasteable(page)}, and {pasteable(table)} has a row for each run.")
