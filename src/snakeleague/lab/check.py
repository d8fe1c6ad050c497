"""Holding quoted figures against fresh measurements."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from snakeleague.lab.estimates import Estimate
from snakeleague.lab.text import Block, TextTable

QUOTED_SEED = 0
"""The commands' default."""
ALLOWANCE = 0.75
"""With another seed, this share of both intervals' widths: about four standard errors."""


@dataclass(frozen=True)
class Claim:
    """One table of figures, with the command that it comes from."""

    experiment: str
    options: Mapping[str, Any]
    measure: Callable[..., list[list[Estimate]]]
    """From the options and a seed to the table's figures, row by row."""
    table: str
    """Cells lie between bars. The first column holds labels, and the others figures."""
    repeats: bool = True
    """False if the figures pass through a solver, whose rounding depends on the processor."""

    @property
    def command(self) -> str:
        words = ["snakeleague lab", self.experiment]
        for name, value in self.options.items():
            values = value if isinstance(value, list) else [value]
            words += ["--" + name.replace("_", "-"), ",".join(map(str, values))]
        return " ".join(words)


@dataclass(frozen=True)
class Check:
    """One figure, as it is quoted and as it was measured now."""

    command: str
    figure: str
    quoted: str
    measured: str
    holds: bool


def check_claim(claim: Claim, seed: int) -> Iterator[Check]:
    """With the quoted seed every digit must match. With another, chance gets its due."""
    (_, *headers), *rows = (
        [cell.strip() for cell in line.strip("|").split("|")]
        for line in claim.table.strip().splitlines()
    )
    measured = claim.measure(**claim.options, seed=seed)
    by_chance = seed != QUOTED_SEED or not claim.repeats
    for (label, *cells), figures in zip(rows, measured, strict=True):
        for header, quoted, figure in zip(headers, cells, figures, strict=True):
            numbers = re.findall(r"-?\d+\.\d+", quoted)
            digits = len(numbers[0].partition(".")[2])
            text = f"{figure:.{digits}f}"
            near = by_chance and _near(Estimate(*map(float, numbers)), figure, digits)
            holds = text == quoted or near
            yield Check(claim.command, f"{label}: {header}", quoted, text, holds)


def _near(quoted: Estimate, measured: Estimate, digits: int) -> bool:
    widths = sum((each.high or 0) - (each.low or 0) for each in (quoted, measured))
    return abs(quoted.value - measured.value) <= ALLOWANCE * widths + 10.0**-digits


def check_blocks(checks: Sequence[Check]) -> Iterator[Block]:
    """Each command, and below it its figures."""
    for command in dict.fromkeys(check.command for check in checks):
        yield [command]
        rows = [
            [each.figure, each.quoted, each.measured, "ok" if each.holds else "OFF"]
            for each in checks
            if each.command == command
        ]
        yield TextTable(["figure", "quoted", "measured", ""], rows)
    yield [f"{sum(check.holds for check in checks)} of {len(checks)} figures hold."]
