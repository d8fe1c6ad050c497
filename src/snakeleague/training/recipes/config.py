"""A run's config: its recipe's defaults, and over them a preset, a file and single settings."""

import difflib
import functools
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, get_args, get_type_hints

import msgspec

from snakeleague.battlesnake.encoders import FEATURES, FEATURES_2, PLANES
from snakeleague.battlesnake.engine.settings import Settings
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.errors import SnakeleagueError
from snakeleague.games import Game, load_game
from snakeleague.games.loading import OPENSPIEL, names_code
from snakeleague.model import Shape
from snakeleague.records.run import STATE, read_toml
from snakeleague.system import plugins
from snakeleague.system.text import pasteable
from snakeleague.training.league.settings import Recipe
from snakeleague.workers import THREADS, Workers

Tree = dict[str, Any]
"""Settings as nested tables, like a parsed TOML file."""

FORMAT_VERSION = 3
BUDGET = ("minutes", "iterations")
_GAMES_PER_SHARD = 128
PLUGIN_KEYS = "game.rewards.extra", "encoder", "network.kind", "learn.loss", "league.matchmaking"


class Config(Recipe, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A recipe and the game that it is for."""

    game: Settings | str = Settings()
    """Battlesnake's settings, or another game's `package.module:factory`."""

    def playable(self) -> Game:
        return load_game(self.game) if isinstance(self.game, str) else Battlesnake(self.game)


def read_preset(name: str) -> Tree:
    presets = {path.stem: path for path in Path(__file__).with_name("presets").glob("*.toml")}
    if name not in presets:
        raise SnakeleagueError(f"unknown preset {name!r}; there is {', '.join(sorted(presets))}")
    return read_toml(presets[name])


def nested(settings: Mapping[str, Any]) -> Tree:
    """Make tables from keys like `learn.gamma`. Settings that are None are left out."""
    layers = []
    for key, value in settings.items():
        if value is not None:
            for part in reversed(key.split(".")):
                value = {part: value}
            layers.append(value)
    return functools.reduce(_merged, layers, {})


def _merged(lower: Mapping[str, Any], upper: Mapping[str, Any]) -> Tree:
    tree = dict(lower)
    for key, value in upper.items():
        both_tables = isinstance(value, Mapping) and isinstance(tree.get(key), Mapping)
        tree[key] = _merged(tree[key], value) if both_tables else value
    return tree


def layered(*layers: Tree) -> Tree:
    """Lay each layer over those before. Its minutes replace their iterations, and the reverse."""
    tree: Tree = {}
    for layer in layers:
        if layer.keys() & BUDGET:
            tree = {key: value for key, value in tree.items() if key not in BUDGET}
        tree = _merged(tree, layer)
    return tree


def flattened(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each setting under its dotted key."""
    for key, value in tree.items():
        if isinstance(value, Mapping):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def as_tree(settings: msgspec.Struct) -> Tree:
    """Return settings as tables, without those that are None, which TOML cannot hold."""
    return nested(dict(flattened(msgspec.json.decode(msgspec.json.encode(settings)))))


_DEFAULT = Config(minutes=3.0, encoder=FEATURES_2, network=Shape(outcomes=True))
_TABLES = read_toml(Path(__file__).with_name("defaults.toml"))


def _choices(key: str) -> tuple[str, ...]:
    """The words that a setting may be."""
    kind: Any = Config
    for name in key.split("."):
        table = next(each for each in (kind, *get_args(kind)) if hasattr(each, "__struct_fields__"))
        kind = get_type_hints(table)[name]
    return get_args(kind)


def _checked(tree: Tree) -> Config:
    try:
        return msgspec.convert(tree, Config)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$")
        place = place.strip(".`")
        if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
            key = f"{place}.{unknown[1]}".lstrip(".")
            known = [name for name, _ in flattened(msgspec.to_builtins(_DEFAULT))]
            known += ["game.rewards.extra", "game.rewards.third"]
            known += {name.rpartition(".")[0] for name in known}
            near = [name for name in known if name.endswith(f".{unknown[1]}")]
            near += difflib.get_close_matches(key, known, 1)
            hint = f"; did you mean {near[0]}?" if near else ""
            raise SnakeleagueError(f"unknown setting {key}{hint}") from None
        if problem.startswith("Invalid enum value"):
            problem = f"{problem.rpartition('value ')[2]} is none of {', '.join(_choices(place))}"
        raise SnakeleagueError(f"bad setting{place and ' '}{place}: {problem}") from None


def _payoff_rewards(game: Settings) -> Tree:
    """Return the game's payoff as rewards. With those, two snakes would learn to die together."""
    return {"game": {"rewards": game.place_rewards | {"draw": "mean"}}} if game.seats > 2 else {}


def _recipe_defaults(
    overrides: Tree, battlesnake_recipe: str = "default", for_ladder: bool = True
) -> Tree:
    """A value for every setting: that of the recipe which these settings choose."""
    base = _checked(layered(as_tree(_DEFAULT), {"game": overrides.get("game", {})}))
    asked, rewards = dict(flattened(overrides)), Tree()
    algorithm, cnn = asked.get("learn.algorithm", "ppo"), asked.get("network.kind") == "cnn"
    choices = {"a2c": algorithm == "a2c", "reinforce": algorithm == "reinforce", "cnn": cnn}
    if isinstance(base.game, Settings):
        recipe = "plain" if any(choices.values()) else battlesnake_recipe
        choices |= {"few-snakes": base.game.seats <= 2, "solo": base.game.seats == 1}
        encoder = PLANES if cnn else FEATURES_2
        if recipe == "default" and for_ladder:
            choices["constrictor"] = base.game.rules.constrictor and base.game.seats > 2
            choices["royale"], rewards = base.game.rules.royale, _payoff_rewards(base.game)
            choices["fog"] = base.game.rules.view_radius > 0
    else:
        game = base.playable()
        recipe, encoder = "small-game" if game.game_tree else "other-game", game.encoders[0]
        if game.game_tree and game.needs_mixing and base.game.startswith(OPENSPIEL):
            recipe = recipe if asked.get("league.reset") else "small-poker"
            choices["poker-members"] = recipe == "small-poker" and bool(asked.get("league.members"))
        choices["small-best-response"] = bool(game.game_tree and asked.get("league.reset"))
    usual = recipe == "default" and not asked.get("learn.loss") and asked.get("learn.horizon") != 0
    choices["no-overlap"] = not asked.get("learn.overlap", usual)
    tables = [table for name, table in _TABLES.items() if name == recipe or choices.get(name)]
    return layered(as_tree(_DEFAULT), {"encoder": encoder}, rewards, *tables)


def _migrated(overrides: Tree) -> Tree:
    """Settings of any version as today's, which state what their own version left unsaid."""
    version = overrides.get("version", FORMAT_VERSION)
    if version not in range(1, FORMAT_VERSION + 1):
        raise SnakeleagueError(
            f"the config has format version {version}, and this snakeleague reads 1 to "
            f"{FORMAT_VERSION}"
        )
    if version == 1:
        implied = _recipe_defaults(overrides, battlesnake_recipe="plain")
        del implied["learn"]["shards"]
        if not isinstance(overrides.get("game"), str):
            implied["league"]["snapshot_every"] = 50
            implied["encoder"] = PLANES if implied["encoder"] == PLANES else FEATURES
        overrides = layered(implied, overrides)
    if version == 2:
        today = dict(flattened(_recipe_defaults(overrides)))
        then = flattened(_recipe_defaults(overrides, for_ladder=False))
        implied = nested({key: value for key, value in then if value != today[key]})
        overrides = layered(implied, {"learn": {"overlap": False, "quantised": False}}, overrides)
    return overrides | {"version": FORMAT_VERSION}


def resolve(overrides: Tree, workers: Workers = THREADS) -> Config:
    """Return the full config, in which what is not overridden has its recipe's default."""
    overrides = _migrated(overrides)
    defaults = _recipe_defaults(overrides)
    config = _checked(layered(defaults, overrides))
    if config.init:
        defaults["learn"] = as_tree(_checked(defaults).learn.for_fine_tuning(config.length))
    # Another game is likely to be plain Python, which gains nothing from threads.
    threads = 1 if isinstance(config.game, str) and not workers.remote else workers.cores
    defaults["learn"]["shards"] = max(1, min(threads, config.learn.games // _GAMES_PER_SHARD))
    config = _checked(layered(defaults, overrides))
    if isinstance(config.game, str):
        return config
    return msgspec.structs.replace(config, game=config.game.shortest())


def moved_defaults(overrides: Tree, resolved: Tree, workers: Workers) -> dict[str, Any]:
    """Return the settings that were not given, and yet differ from those of a plain `train`."""
    usual, given = dict(flattened(as_tree(resolve({}, workers)))), dict(flattened(overrides))
    return {
        key: value
        for key, value in flattened(resolved)
        if key not in given and value != usual.get(key) and not key.startswith("game.")
    }


def _plugins_in(tree: Tree) -> dict[str, Any]:
    """The settings that may name a plug-in. Another game's encoders are its own."""
    asked = dict(flattened(tree))
    keys = [key for key in PLUGIN_KEYS if not (key == "encoder" and "game" in asked)]
    return {key: asked[key] for key in keys if key in asked}


def with_plugins(tree: Tree) -> Tree:
    """Load the code that the user's own settings name or hold, and give those with names alone."""
    names = {key: plugins.load(part) for key, part in _plugins_in(tree).items()}
    return layered(tree, nested(names))


def _members_in(tree: Tree) -> list[Any]:
    members = dict(flattened(tree)).get("league.members")
    return [*members] if isinstance(members, list | tuple) else []


def refuse_unnamed_code(stored: Tree, snakes: Iterable[Any], given: Tree, owner: object) -> None:
    """Refuse a stored config whose game, plug-ins or `snakes` the user has not named as well.

    A folder may be someone else's, so nothing that it names is imported or run on its word alone.
    """
    flags, python = [], []
    if names_code(str(game := dict(flattened(stored)).get("game"))) and game != given.get("game"):
        flags += ["--game", str(game)]
        python += [f"game={game!r}"]
    for name in map(str, _plugins_in(stored).values()):
        if ":" in name and not plugins.is_loaded(name):
            flags += ["--plugin", name]
            python += [f"snakeleague.use({name!r})"]
    if unnamed := [snake for snake in snakes if snake not in _members_in(given)]:
        members = [*dict.fromkeys(map(str, _members_in(stored) + unnamed))]
        flags += ["--set", f"league.members={msgspec.json.encode(members).decode()}"]
        python += [f"settings={ {'league.members': members} }"]
    if flags:
        raise SnakeleagueError(
            f"{owner} needs code, which is run only if you name it. If you trust it, add "
            f"{pasteable(*flags)} (in Python: {', '.join(python)})"
        )


def _as_text(player: Any, number: int = 0) -> Any:
    """A player that is given from Python, as a config holds it. Of an object that is its name."""
    if isinstance(player, os.PathLike):
        return os.fspath(player)
    if isinstance(player, str | int | float | dict):
        return player
    return plugins.remember(player, f"#{number}")


def overrides_of(
    preset: str | None, config: Path | str | None, settings: Mapping[str, Any]
) -> Tree:
    """Return what the user asks for: a preset, a config file over it, and settings over both.

    The code that they name is loaded. A run's own config is not trusted to name any.
    """
    given = [key for key, value in settings.items() if value is not None]
    if "game" in given and (own := [key for key in given if key.startswith("game.")]):
        raise SnakeleagueError(f"{own[0]} is Battlesnake's, and cannot go with another game")
    own_settings = with_plugins(nested(settings))
    if members := _members_in(own_settings):
        own_settings["league"]["members"] = [_as_text(each, n) for n, each in enumerate(members, 1)]
    if "init" in own_settings:
        own_settings["init"] = _as_text(own_settings["init"])
    file = read_toml(Path(config)) if config else {}
    tree = layered(read_preset(preset) if preset else {}, file, own_settings)
    if config and Path(config).with_name(STATE).exists():
        refuse_unnamed_code(tree, _members_in(tree), own_settings, config)
    return with_plugins(tree)


def refuse_changes(fixed: Config, wanted: Config, owner: str) -> None:
    """Fail if two configs differ in anything but how long to train."""
    old, new = (dict(flattened(as_tree(config))) for config in (fixed, wanted))
    changes = [
        f"{key} is {old.get(key, 'not set')} there, not {new.get(key, 'left out')}"
        for key in old | new
        if old.get(key) != new.get(key) and key not in BUDGET
    ]
    if changes:
        raise SnakeleagueError(f"the settings conflict with {owner}: {'; '.join(changes)}")
