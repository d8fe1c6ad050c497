"""The network that training starts from."""

import dataclasses
import math

import numpy as np

from snakeleague.errors import SnakeleagueError
from snakeleague.games import Encoding
from snakeleague.learn.search_trainer import searchable
from snakeleague.model import Network, load_network
from snakeleague.play import check_fit
from snakeleague.training import config as configs
from snakeleague.training.config import Config, Tree

MAX_SAMPLE_BYTES = 2**32
MAX_WEIGHTS = 50_000_000


def first_network(wishes: Tree) -> tuple[Config, Network]:
    """The config of a new run, and the network that it starts from."""
    config = configs.resolve(wishes)
    game = config.playable()
    if config.init is None:
        if config.encoder not in game.encoders:
            known = ", ".join(game.encoders)
            raise SnakeleagueError(f"unknown encoder {config.encoder!r}; the game has {known}")
        encoding = game.encoding(config.encoder)
        _check_size(config, encoding)
        rng = np.random.default_rng(config.seed)
        return config, Network.untrained(config.network, encoding, game.describe(), rng)
    network = load_network(config.checkpoint(config.init))
    check_fit(network, game, config.init)
    its_own = {"encoder": network.encoding.name, "network": configs.as_tree(network.shape)}
    config = configs.resolve(configs.layered(its_own, wishes))
    fitting = configs.resolve(configs.layered(wishes, its_own))
    configs.refuse_changes(fitting, config, str(config.init))
    _check_size(config, network.encoding)
    return config, dataclasses.replace(network, game=game.describe())


def _check_size(config: Config, encoding: Encoding) -> None:
    learn, game = config.learn, config.playable()
    longest = 1 if isinstance(config.game, str) else config.game.turn_limit
    samples = learn.games * game.seats * (learn.horizon or longest)
    if samples * math.prod(encoding.shape) > MAX_SAMPLE_BYTES:
        raise SnakeleagueError(
            f"one iteration could hold {samples:,} samples, which is over {MAX_SAMPLE_BYTES:,} "
            "bytes; lower learn.games or learn.horizon"
        )
    if config.search.share:
        searchable(game, encoding.name)
    weights = sum(map(math.prod, config.network.layers(encoding).values()))
    if weights > MAX_WEIGHTS:
        raise SnakeleagueError(f"the network has {weights:,} weights; the most is {MAX_WEIGHTS:,}")
