"""The network that training starts from."""

import dataclasses
import math

import msgspec
import numpy as np

from snakeleague.battlesnake.encoders import ENCODERS, EXTENDED_BY
from snakeleague.errors import SnakeleagueError
from snakeleague.games import Encoding
from snakeleague.games.protocol import encoding_of
from snakeleague.model import Network
from snakeleague.model.checkpoint import MAX_BYTES
from snakeleague.players import Effort, resolve_player
from snakeleague.search.planner import planner_for
from snakeleague.system import plugins
from snakeleague.training.league.matchmaking import PoolStats, probabilities
from snakeleague.training.learn.rollout import LEARNER, Lineup
from snakeleague.training.learn.settings import Elapsed
from snakeleague.training.learn.trainer import Trainer
from snakeleague.training.recipes import config as configs
from snakeleague.training.recipes.config import Config, Tree
from snakeleague.workers import THREADS, Workers

MAX_SAMPLE_BYTES = 2**32
MAX_WEIGHTS = 50_000_000


def first_network(overrides: Tree, workers: Workers = THREADS) -> tuple[Config, Network]:
    """Return the config of a new run, and the network that it starts from."""
    config = configs.resolve(overrides, workers)
    game = config.playable()
    if config.init is None:
        _check_size(config, encoding := encoding_of(game, config.encoder))
        rng = np.random.default_rng(config.seed)
        network = Network.untrained(config.network, encoding, game.describe(), rng)
    else:
        start = resolve_player(config.init, game)
        if start.options:
            raise SnakeleagueError(f"--init takes only weights, so leave out {start.options}")
        network = dataclasses.replace(start.network_for(game), game=game.describe())
        wider = EXTENDED_BY.get(network.encoding.name, ())
        if overrides.get("encoder") in wider and not network.trunk:
            network = network.widened(game.encoding(overrides["encoder"]))
        its_own = {"encoder": network.encoding.name, "network": configs.as_tree(network.shape)}
        config = configs.resolve(configs.layered(its_own, overrides), workers)
        fitting = configs.resolve(configs.layered(overrides, its_own), workers)
        configs.refuse_changes(fitting, config, start.identity.source)
        _check_size(config, network.encoding)
    if plugins.named_in(repr(config)):
        _try_plugins(config, network)
    return config, network


def rehearse(trainer: Trainer, seats: int, iterations: int) -> None:
    """Run a throwaway trainer on self-play, to compile its code or to bring out a fault."""
    lineup = Lineup({}, lambda _, games: np.full((games, seats), LEARNER, np.int32))
    rng = np.random.default_rng(0)
    for _ in range(iterations):
        trainer.iterate(lineup, Elapsed(0, 0.0), rng)


def _try_plugins(config: Config, network: Network) -> None:
    """A tiny iteration, so that a fault in the user's code shows before any folder is made."""
    pool = PoolStats(np.zeros(1), np.full(1, 0.5), np.zeros((1, 1)))
    probabilities(config.league.matchmaking, pool)
    game, tiny = config.playable(), msgspec.structs.replace(config.learn, games=2, shards=1)
    rehearse(Trainer(game, network, tiny), game.seats, 1)


def _check_size(config: Config, encoding: Encoding) -> None:
    learn, game = config.learn, config.playable()
    longest = 1 if isinstance(config.game, str) else config.game.turn_limit
    samples = learn.games * game.seats * (learn.horizon or longest)
    if samples * math.prod(encoding.shape) > MAX_SAMPLE_BYTES:
        raise SnakeleagueError(
            f"one iteration could hold {samples:,} samples, which is over {MAX_SAMPLE_BYTES:,} "
            "bytes; lower learn.games or learn.horizon"
        )
    numbers = samples * learn.keep * math.prod(encoding.shape)
    if learn.overlap and numbers * (1 if config.encoder in ENCODERS else 4) > MAX_BYTES / 2:
        raise SnakeleagueError(
            "with learn.overlap a run saves one iteration's samples, and these would be too many; "
            "set it to false, or lower learn.games or learn.horizon"
        )
    if config.search.share:
        planner_for(game, Effort(simulations=config.search.simulations))
    weights = sum(map(math.prod, config.network.layers(encoding).values()))
    if weights > MAX_WEIGHTS:
        raise SnakeleagueError(f"the network has {weights:,} weights; the most is {MAX_WEIGHTS:,}")
