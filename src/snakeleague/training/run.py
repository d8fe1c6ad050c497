"""Training: from a user's wishes and a folder to a running league."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from snakeleague.cluster import on_ray
from snakeleague.errors import SnakeleagueError
from snakeleague.files import write_whole
from snakeleague.games import Game
from snakeleague.league.folder import BEST, CONFIG, FINAL, RunFolder, State, locked
from snakeleague.league.loop import League
from snakeleague.league.meter import Progress
from snakeleague.league.verdict import verdict
from snakeleague.model import Network, load_network
from snakeleague.play import check_fit
from snakeleague.ratings import Ratings
from snakeleague.ratings.read.arenas import PLAN_FILE
from snakeleague.report.build import write_report
from snakeleague.training import config as configs
from snakeleague.training.config import Config, Tree
from snakeleague.training.start import first_network

_CONVERGED = 0.9
"""A run that is made longer after this share of it goes on as fine-tuning."""


@dataclass(frozen=True)
class Trained:
    """A finished run."""

    best: Path
    """The last checkpoint to pass the gate."""
    best_name: str
    """Its name in `ratings`."""
    final: Path
    ratings: Ratings
    """Of all snapshots, with the game's first bot at 0."""
    report: Path
    anchor: str
    """That bot's name."""
    game: str | None
    """The factory of a game other than Battlesnake."""
    verdict: str
    """Whether the model got better, in words."""


def _outsiders(config: Config, game: Game) -> dict[str, Network]:
    """The checkpoints among the league's members, under names that are safe for files."""
    networks = {}
    for index, member in enumerate(m for m in config.league.members if m not in game.bots):
        label = re.sub(r"[^\w-]", "_", Path(member).stem, flags=re.ASCII)[:40]
        networks[f"outside-{index + 1}-{label}"] = network = load_network(config.checkpoint(member))
        check_fit(network, game, member)
    return networks


def _open(folder: RunFolder, wishes: Tree) -> League:
    """The league in a folder: the one that is there, or else a new one."""
    path, saved = folder.path / CONFIG, folder.load()
    if saved is None:
        config, network = first_network(wishes)
        game, tree = config.playable(), configs.as_tree(config)
        outsiders = _outsiders(config, game)
        league = League(game, config, folder, State(tree), network)
        league.begin(outsiders)
        write_whole(path, msgspec.toml.encode(tree))
        return league
    state, arrays = saved
    edited = configs.read_toml(path) if path.exists() else {}
    config = configs.resolve(configs.layered(state.config, edited, wishes))
    before, now = configs.resolve(state.config), (state.iteration, state.seconds)
    configs.refuse_changes(before, config, f"the run in {folder.path}")
    if before.moment(*now).fraction >= max(_CONVERGED, config.moment(*now).fraction + 1e-9):
        state.extended_at, state.start = now, state.best
    state.config = configs.as_tree(config)
    league = League(config.playable(), config, folder, state, folder.network(state.best))
    league.resume(arrays)
    write_whole(path, msgspec.toml.encode(state.config))
    return league


def train(
    out: Path | str,
    *,
    mode: str | None = None,
    game: str | None = None,
    minutes: float | None = None,
    iterations: int | None = None,
    seed: int | None = None,
    preset: str | None = None,
    config: Path | str | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Callable[[Progress], None] | None = None,
    ray: str | None = None,
) -> Trained:
    """Train into the folder `out`, or resume the run that is there.

    `settings` takes any key of a config, such as `{"learn.gamma": 0.99}`. It overrides the
    `config` file, which overrides the `preset`. `progress` is called after each iteration.
    """
    named = {
        "game": game,
        "game.mode": mode,
        "minutes": minutes,
        "iterations": iterations,
        "seed": seed,
    }
    given = {**(settings or {}), **{key: x for key, x in named.items() if x is not None}}
    wishes, out = configs.wishes_of(preset, config, given), Path(out)
    if (out / PLAN_FILE).exists():
        raise SnakeleagueError(f"{out} holds an arena's games; train into another folder")
    if not out.exists():
        first_network(wishes)  # Bad settings should leave no folder behind.
    with on_ray(ray), locked(out) as folder:
        league = _open(folder, wishes)
        for report in league.train():
            if progress:
                progress(report)
        page = write_report([out], force=True)
        source, ratings = league.state.config["game"], league.final_ratings()
        other = source if isinstance(source, str) else None
        best, anchor = league.state.best, league.game.bots[0]
        words = verdict(folder, league.state, ratings, anchor)
        return Trained(out / BEST, best, out / FINAL, ratings, page, anchor, other, words)
