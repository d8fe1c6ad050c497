"""Training against a snake that has no weights for a run to keep, or answers too slowly.

A clone stands in for it. Now and then the real snake plays the learner, and the clone is taught
those moves, so that it stays true in the positions that the learner has learned to steer for.
"""

import contextlib
import itertools
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import cast

import numpy as np
from numpy.typing import NDArray

from snakeleague.arena.tournament import play_match
from snakeleague.battlesnake.game import Battlesnake
from snakeleague.games import Batch, Game, Indices, Moves, started
from snakeleague.model import Network
from snakeleague.players import Agent, Entrant, Policy, play_out, resolve_player
from snakeleague.players.networks import CheckpointEntrant, identity_of
from snakeleague.players.playout import noise_from
from snakeleague.players.seating import moves_by
from snakeleague.ratings.scores import Match
from snakeleague.records.run import Member
from snakeleague.system.text import pasteable, plural
from snakeleague.training.league.loop import League
from snakeleague.training.learn import imitation
from snakeleague.training.learn.columns import joined
from snakeleague.training.learn.imitation import Demonstrations

REAL_GAMES = 100
"""The default for a score against the real snake."""
_MOVES, _SECONDS = 6000, 30
"""How long the real snake plays for one refresh, whichever is reached first."""
_EPOCHS = 4


def needs_clone(member: Entrant, game: Game) -> bool:
    """Tell whether a member is neither a network nor one of the game's own bots."""
    return not member.networks and member.identity.source not in game.bots


class Partner:
    """The real snake, and an agent that plays like it."""

    def __init__(self, entrant: Entrant, real: Agent, game: Battlesnake, clone: Network) -> None:
        self.entrant, self._real, self._game, self.clone = entrant, real, game, clone

    def _watched(self, learner: Network, rng: np.random.Generator) -> Iterator[Demonstrations]:
        """One game at a time, with the learner in one seat as in training."""
        agents, encoder = {0: self._real, 1: Policy(learner, False)}, self.clone.encoding.name
        asked, deadline = 0, time.monotonic() + _SECONDS
        while True:
            seating = np.zeros((1, self._game.seats), np.int32)
            seating[0, rng.integers(self._game.seats)] = self._game.seats > 1
            batch = started(self._game, rng.integers(2**64, size=1, dtype=np.uint64))
            for moves in play_out(batch, agents, seating, noise_from(rng, seating)):
                theirs = np.nonzero(batch.status.acting & (seating == 0))
                yield Demonstrations.of(batch.observe(encoder, *theirs), moves[theirs])
                asked += len(theirs[0])
                if asked >= _MOVES or time.monotonic() > deadline:
                    return

    def refresh(self, learner: Network, rng: np.random.Generator) -> None:
        shown = joined(list(self._watched(learner, rng)))
        if len(shown.action):
            (self.clone,) = deque(imitation.clone(self.clone, shown, _EPOCHS, rng), 1)

    def moves(
        self, batch: Batch, games: Indices, seats: Indices, noise: NDArray[np.float64]
    ) -> Moves:
        """The clone samples, as it is unsure wherever the snake is random or hard to copy."""
        return moves_by(lambda _: Policy(self.clone, False), 0, batch, games, seats, noise)

    def score(self, network: Network, games: int, seed: int, out: Path | None) -> Match:
        """Return the network's result against the real snake, in games that are kept in `out`."""
        settings = self._game.settings.for_matches(self._game.settings.turn_limit)
        ours = CheckpointEntrant(identity_of("sparring partner", network.weights), network)
        return play_match([ours, self.entrant], settings, games, out, lambda _: None, seed=seed)


@contextlib.contextmanager
def partner_for(entrant: Entrant, game: Battlesnake, clone: Network) -> Iterator[Partner]:
    """Seat the real snake. `clone` is the network that the first refresh starts from."""
    with entrant.seated(game) as real:
        yield Partner(entrant, real, game, clone)


class Sparring:
    """Those members of a league that have no weights. Each has its clone in the pool."""

    def __init__(self, stack: contextlib.ExitStack) -> None:
        """`stack` ends the connections."""
        self._stack, self._partners, self._refreshed = stack, dict[str, Partner](), 1

    def _partner(self, source: str, league: League, clone: Network) -> Partner:
        if source not in self._partners:
            game = cast(Battlesnake, league.game)
            opened = partner_for(resolve_player(source, game), game, clone)
            self._partners[source] = self._stack.enter_context(opened)
        self._partners[source].clone = clone
        return self._partners[source]

    def _members(self, league: League) -> Iterator[tuple[Member, Partner]]:
        for member in league.pool.active:
            if member.clone_of and member.kind != "bot":
                clone = league.pool.networks[member.number]
                yield member, self._partner(member.clone_of, league, clone)

    def admitted(self, real: Entrant, source: str, league: League) -> Entrant:
        """Return a new run's member as it joins the pool: itself, or else its first clone."""
        if not needs_clone(real, league.game):
            return real
        if not isinstance(league.game, Battlesnake):  # Its functions are quick enough to be seated.
            return real.known_as(source=source)
        partner = self._partner(source, league, league.trainer.network)
        partner.refresh(league.trainer.network, np.random.default_rng(league.recipe.seed))
        clone = CheckpointEntrant(real.identity, partner.clone, options=real.options)
        return clone.known_as(source=source, play="sampled", effort=None)

    def refresh(self, league: League) -> None:
        """Teach the clones anew after each snapshot but the last. The next commit keeps them."""
        state = league.state
        over = league.recipe.elapsed(state.iteration, state.seconds).fraction == 1
        if state.snapshots == self._refreshed or over:
            return
        self._refreshed, rng = state.snapshots, np.random.default_rng(state.iteration)
        for member, partner in self._members(league):
            partner.refresh(league.trainer.network, rng)
            league.pool.networks[member.number] = partner.clone
            league.folder.new_networks[member.name] = partner.clone

    def verdicts(self, league: League) -> Iterator[str]:
        """The best snapshot meets each real snake. Their games are kept in the run's folder."""
        for _, partner in self._members(league):
            folders = (league.folder.path / f"sparring-{n}" for n in itertools.count(1))
            out, name = next(f for f in folders if not f.exists()), partner.entrant.identity.name
            best = league.folder.network(league.state.best)
            match = partner.score(best, REAL_GAMES, league.recipe.seed, out)
            low, high = match.interval
            command = pasteable("snakeleague", "coach", out, "--snake", name, "--out", "review")
            yield (
                f"Against the real {name} it scored {match.score:.0%} ({low:.0%} to {high:.0%}) in "
                f"{plural(match.games, 'game')}. To learn from them: {command}"
            )
