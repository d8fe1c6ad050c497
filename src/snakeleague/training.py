"""Training a Battlesnake: from a user's wishes and a folder to a running league."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from snakeleague import config as configs
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.config import Config, Tree
from snakeleague.errors import SnakeleagueError
from snakeleague.files import write_whole
from snakeleague.games import Encoding
from snakeleague.league.folder import BEST, CONFIG, FINAL, RunFolder, State, locked
from snakeleague.league.loop import League
from snakeleague.league.meter import Progress
from snakeleague.model import Network, load_network
from snakeleague.play import check_fit
from snakeleague.ratings import Ratings

MAX_SAMPLE_BYTES = 2**32
MAX_WEIGHTS = 50_000_000


@dataclass(frozen=True)
class Trained:
    """A finished run."""

    best: Path
    """The last checkpoint to pass the gate."""
    best_name: str
    """Its name in `ratings`."""
    final: Path
    ratings: Ratings
    """Of all snapshots, with `heuristic` at 0."""


def wishes_of(preset: str | None, config: Path | str | None, settings: Mapping[str, Any]) -> Tree:
    """A preset, a config file over it, and single settings over both."""
    return configs.layered(
        configs.read_preset(preset) if preset else {},
        configs.read_toml(Path(config)) if config else {},
        configs.nested(settings),
    )


def first_network(wishes: Tree) -> tuple[Config, Network]:
    """The config of a new run, and the network that it starts from."""
    config = configs.resolve(wishes)
    game = Battlesnake(config.game)
    if config.init is None:
        encoding = game.encoding(config.encoder)
        _check_size(config, encoding)
        rng = np.random.default_rng(config.seed)
        return config, Network.untrained(config.network, encoding, game.describe(), rng)
    network = load_network(config.init)
    check_fit(network, game, config.init)
    its_own = {"encoder": network.encoding.name, "network": configs.as_tree(network.shape)}
    config = configs.resolve(configs.layered(its_own, wishes))
    _refuse_changes(its_own, configs.as_tree(config), str(config.init), only_known=True)
    _check_size(config, network.encoding)
    return config, Network(network.shape, network.encoding, game.describe(), network.weights)


def _check_size(config: Config, encoding: Encoding) -> None:
    learn = config.learn
    samples = learn.games * config.game.seats * (learn.horizon or config.game.turn_limit)
    if samples * math.prod(encoding.shape) > MAX_SAMPLE_BYTES:
        raise SnakeleagueError(
            f"one iteration could hold {samples:,} samples, which is over {MAX_SAMPLE_BYTES:,} "
            "bytes; lower learn.games or learn.horizon"
        )
    weights = sum(map(math.prod, config.network.layers(encoding).values()))
    if weights > MAX_WEIGHTS:
        raise SnakeleagueError(f"the network has {weights:,} weights; the most is {MAX_WEIGHTS:,}")


def _refuse_changes(fixed: Tree, wanted: Tree, owner: str, *, only_known: bool = False) -> None:
    old, new = dict(configs.flattened(fixed)), dict(configs.flattened(wanted))
    changes = [
        f"{key} is {old.get(key, 'not set')} there, not {new.get(key, 'unset')}"
        for key in (old if only_known else old | new)
        if old.get(key) != new.get(key) and key not in configs.BUDGET
    ]
    if changes:
        raise SnakeleagueError(f"the settings conflict with {owner}: {'; '.join(changes)}")


def _outsiders(config: Config, game: Battlesnake) -> dict[str, Network]:
    """The checkpoints among the league's members, under names that are safe for files."""
    networks = {}
    for index, member in enumerate(m for m in config.league.members if m not in game.bots):
        label = re.sub(r"[^\w-]", "_", Path(member).stem, flags=re.ASCII)[:40]
        networks[f"outside-{index + 1}-{label}"] = network = load_network(member)
        check_fit(network, game, member)
    return networks


def _open(folder: RunFolder, wishes: Tree) -> League:
    """The league in a folder: the one that is there, or else a new one."""
    path, saved = folder.path / CONFIG, folder.load()
    if saved is None:
        config, network = first_network(wishes)
        game, tree = Battlesnake(config.game), configs.as_tree(config)
        outsiders = _outsiders(config, game)
        league = League(game, config, folder, State(tree), network)
        league.begin(outsiders)
        write_whole(path, msgspec.toml.encode(tree))
        return league
    state, arrays = saved
    edited = configs.read_toml(path) if path.exists() else {}
    config = configs.resolve(configs.layered(state.config, edited, wishes))
    _refuse_changes(state.config, configs.as_tree(config), f"the run in {folder.path}")
    state.config = configs.as_tree(config)
    league = League(Battlesnake(config.game), config, folder, state, folder.network(state.best))
    league.resume(arrays)
    write_whole(path, msgspec.toml.encode(state.config))
    return league


def train(
    out: Path | str,
    *,
    mode: str | None = None,
    minutes: float | None = None,
    iterations: int | None = None,
    seed: int | None = None,
    preset: str | None = None,
    config: Path | str | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Trained:
    """Train into the folder `out`, or resume the run that is there.

    `settings` takes any key of a config, such as `{"learn.gamma": 0.99}`. It overrides the
    `config` file, which overrides the `preset`. `progress` is called after each iteration.
    """
    named = {"game.mode": mode, "minutes": minutes, "iterations": iterations, "seed": seed}
    given = {**(settings or {}), **{key: x for key, x in named.items() if x is not None}}
    wishes, out = wishes_of(preset, config, given), Path(out)
    if not out.exists():
        first_network(wishes)  # Bad settings should leave no folder behind.
    with locked(out) as folder:
        league = _open(folder, wishes)
        for report in league.train():
            if progress:
                progress(report)
        return Trained(out / BEST, league.state.best, out / FINAL, league.final_ratings())
