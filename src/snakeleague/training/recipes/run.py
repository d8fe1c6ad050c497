"""Training: from a user's settings and a folder to a running league."""

import contextlib
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from snakeleague.battlesnake.bots import BOTS
from snakeleague.battlesnake.compiling import compiling_game
from snakeleague.errors import SnakeleagueError
from snakeleague.games import game_name
from snakeleague.model import Network
from snakeleague.players import Bot, Entrant, play_matches, resolve_player
from snakeleague.ratings import Ratings
from snakeleague.records import PLAN_FILE
from snakeleague.records.heartbeat import Beat, heartbeat
from snakeleague.records.run import BEST, CONFIG, FINAL, MIXTURE, TABLES, RunFolder, RunState
from snakeleague.system import plugins
from snakeleague.system.files import locked, write_whole
from snakeleague.system.tables import data_frame
from snakeleague.system.text import pasteable
from snakeleague.training.league.loop import League
from snakeleague.training.league.meter import Progress
from snakeleague.training.league.rated import Scale
from snakeleague.training.league.verdict import verdict
from snakeleague.training.recipes import config as configs
from snakeleague.training.recipes.config import Config, Tree
from snakeleague.training.recipes.sparring import Sparring
from snakeleague.training.recipes.start import first_network
from snakeleague.views.notebook import framed
from snakeleague.views.report.build import write_report
from snakeleague.workers import THREADS, Workers
from snakeleague.workers.cluster import workers_at

_CONVERGED = 0.9
"""A run that is made longer after this share of it goes on as fine-tuning."""
_MOST_LISTED = 8


@dataclass(frozen=True)
class Trained:
    """A finished run."""

    best: Path
    """The last checkpoint to pass the gate."""
    best_name: str
    """Its name in `ratings`."""
    final: Path
    ratings: Ratings
    """The ratings of all snapshots and the levels that they met, with the game's first bot at 0."""
    report: Path
    scale: Scale
    """What the ratings are measured from."""
    game: str | None
    """The factory of a game other than Battlesnake."""
    verdict: str
    """Whether the model got better, in words."""
    plugins: list[str]
    """The user's code that its checkpoints need."""
    mixture: Path
    """The pool's mixture, which is a player."""
    exploitability: tuple[float, float] | None
    """The exploitability of the last snapshot and of the mixture, in a small game."""
    exploitabilities: dict[str, float]
    """The exploitability of each snapshot, in a small game."""
    sampled: bool = False
    """Whether its networks sample their moves by default, and did so in its rated games."""

    def __fspath__(self) -> str:
        """So a run is a player."""
        return str(self.best.parent)

    def to_frame(self, table: str = "metrics") -> Any:
        """Return a table of the run's database, as a `pandas.DataFrame`."""
        if table not in TABLES:
            raise SnakeleagueError(f"a run's tables are {', '.join(TABLES)}, not {table!r}")
        return data_frame(RunFolder(self.best.parent).table(table, sys.maxsize))

    def _repr_html_(self) -> str:
        return framed(self.report.read_bytes(), "The run's report")


def _start(overrides: Tree, workers: Workers) -> tuple[Config, Network, list[Entrant]]:
    """A new run's config, its first network, and the players that it names as members."""
    config, network = first_network(overrides, workers)
    game = config.playable()
    members = [resolve_player(member, game) for member in config.league.members]
    for member in members:
        if member.has_secret:
            raise SnakeleagueError(
                "a run stores its members, so a member takes no password, query or key. Export a "
                "command's key in the environment, or put `snakeleague serve URL` in between"
            )
        with member.seated(game) as agent:
            if member.networks:
                member.network_for(game)
            elif isinstance(config.game, str):  # A bad answer should show before a run begins.
                play_matches(game, agent, [(Bot(game.bots[0]), 2)], np.random.default_rng(0))
    return config, network, members


def stored_configs(folder: RunFolder, state: RunState, overrides: Tree) -> tuple[Config, Config]:
    """Return a run's config as it was saved, and as its config file and the overrides now have it.

    This is the one way to resolve a stored config, as that imports the game which it names.
    """
    edited = configs.layered(state.config, folder.config())
    snakes = [member.clone_of for member in state.members if member.clone_of]
    for stored in state.config, edited:
        configs.refuse_unnamed_code(stored, snakes, overrides, f"the run in {folder.path}")
    return configs.resolve(state.config), configs.resolve(configs.layered(edited, overrides))


def _compiling(config: Config) -> contextlib.AbstractContextManager[None]:
    if isinstance(game := config.game, str):
        return contextlib.nullcontext()
    return compiling_game(
        game.rules, game.seats, [config.encoder], ["reset", *BOTS, "step", "policy"]
    )


def open_league(folder: RunFolder, overrides: Tree, workers: Workers, sparring: Sparring) -> League:
    """Resume the league that is in a folder, or else begin one there."""
    path, saved = folder.path / CONFIG, folder.load()
    if saved is None:
        config, network, members = _start(overrides, workers)
        tree = configs.as_tree(config)
        with _compiling(config):
            league = League(config.playable(), config, folder, RunState(tree), network, workers)
            given = zip(members, config.league.members, strict=True)
            league.begin([sparring.admitted(member, source, league) for member, source in given])
        write_whole(path, msgspec.toml.encode(tree))
        return league
    state, arrays = saved
    before, config = stored_configs(folder, state, overrides)
    configs.refuse_changes(before, config, f"the run in {folder.path}")
    now = state.iteration, state.seconds
    if before.elapsed(*now).fraction >= max(_CONVERGED, config.elapsed(*now).fraction + 1e-9):
        state.extended_at, state.start = now, state.best
    state.config = configs.as_tree(config)
    league = League(config.playable(), config, folder, state, folder.network(state.best), workers)
    league.resume(arrays)
    write_whole(path, msgspec.toml.encode(state.config))
    return league


def _listed(moved: Mapping[str, Any], out: Path) -> str:
    if len(moved) > _MOST_LISTED:
        config = pasteable(out / CONFIG)
        return f"Your settings move {len(moved)} defaults. {config} has every value."
    listed = ", ".join(f"{key}={msgspec.json.encode(x).decode()}" for key, x in moved.items())
    return f"Your settings move these defaults: {listed}"


def train(
    out: Path | str,
    *,
    mode: str | None = None,
    game: str | Callable[[], Any] | None = None,
    minutes: float | None = None,
    iterations: int | None = None,
    seed: int | None = None,
    preset: str | None = None,
    config: Path | str | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Callable[[Progress], None] | None = None,
    ray: str | None = None,
    tell: Callable[[str], None] | None = None,
) -> Trained:
    """Train into the folder `out`, or resume the run that is there.

    `settings` takes any key of a config, such as `{"learn.gamma": 0.99}`. It overrides the
    `config` file, which overrides the `preset`. `progress` is called after each iteration, and
    `tell` with a line about the defaults that these settings have moved.
    """
    named = {
        "game": game_name(game),
        "game.mode": mode,
        "minutes": minutes,
        "iterations": iterations,
        "seed": seed,
    }
    given = {**(settings or {}), **{key: x for key, x in named.items() if x is not None}}
    overrides, out = configs.overrides_of(preset, config, given), Path(out)
    if (out / PLAN_FILE).exists():
        raise SnakeleagueError(f"{out} holds an arena's games; train into another folder")
    if not out.exists():
        _start(overrides, THREADS)  # Bad settings should leave no folder behind.
    with (
        workers_at(ray) as workers,
        locked(out, f"{out} is in use: another trainer is running on it"),
        heartbeat(out) as publish,
        contextlib.ExitStack() as stack,
    ):
        league = open_league(RunFolder(out), overrides, workers, sparring := Sparring(stack))
        moved = configs.moved_defaults(overrides, league.state.config, workers)
        if tell and moved and not league.state.iteration:
            tell(_listed(moved, out))
        for now in league.train():
            publish(Beat(now.iteration, now.fraction, now.seconds_left, now.decisions_per_second))
            if progress:
                progress(now)
            sparring.refresh(league)
        return _trained(league, write_report([out], force=True), sparring)


def _trained(league: League, report: Path, sparring: Sparring) -> Trained:
    folder, state, scale = league.folder, league.state, league.rater.scale
    return Trained(
        best=folder.path / BEST,
        best_name=state.best,
        final=folder.path / FINAL,
        ratings=scale.fit(folder.results(state.iteration)),
        report=report,
        scale=scale,
        game=source if isinstance(source := state.config["game"], str) else None,
        verdict="\n".join([verdict(folder, state), *sparring.verdicts(league)]),
        plugins=[plugin.name for plugin in plugins.named_in(repr(league.trainer.network))],
        mixture=folder.path / MIXTURE,
        exploitability=state.exploitability,
        exploitabilities=folder.exploitabilities(state.iteration),
        sampled=league.game.needs_mixing,
    )
