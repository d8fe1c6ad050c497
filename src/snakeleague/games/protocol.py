"""All that a game has to provide, and all that it may: `Game` and `Batch`, with their defaults.

Shapes are written with G games, S seats, N rows and A actions.

A *move* is what the game understands. An *action* is what a network chooses; each encoder says
which move each of its actions stands for. So networks with different encoders can share a game.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from snakeleague.errors import SnakeleagueError

Indices = NDArray[np.intp]
Moves = NDArray[np.signedinteger[Any]]

MAX_ACTIONS = 8192


@dataclass(frozen=True)
class Encoding:
    """What an encoder produces for one game."""

    name: str
    """With its version. An encoder that has shipped never changes."""
    shape: tuple[int, ...]
    """The shape of one observation: (features,) or (planes, height, width)."""
    actions: int
    scale: float = 1.0
    """A network sees the stored features times this."""


class View(NamedTuple):
    """What some seats see."""

    features: NDArray[Any]
    """[N, features] int8 or float32, flattened."""
    moves: Moves
    """[N, A] the move that each action stands for, or below 0 where the action is masked."""


class Mirror(NamedTuple):
    """A symmetry of a game. The image of an observation is `features[order] * sign`."""

    order: Indices
    sign: NDArray[np.int8]
    actions: Indices
    """[A] the action that each one becomes."""


class Status(NamedTuple):
    """Where the games of a batch stand. `reset` and `step` update these arrays in place."""

    acting: NDArray[np.bool_]
    """[G, S] the seat must move now."""
    live: NDArray[np.bool_]
    """[G, S] the seat has not yet won, lost or drawn. Still true when a turn limit cut the game."""
    score: NDArray[np.float32]
    """[G, S] what each seat has earned: its rank, higher being better, or its winnings if the
    game has a `stake`. Seats that are out keep theirs. `payoff.py` says what it is worth."""
    over: NDArray[np.bool_]
    """[G] the game is decided, cut by a turn limit, or not yet reset."""
    turn: NDArray[np.int32]
    """[G] steps played."""

    @classmethod
    def blank(cls, games: int, seats: int) -> Self:
        """Make the status of games that have not been reset."""
        return cls(
            np.zeros((games, seats), np.bool_),
            np.zeros((games, seats), np.bool_),
            np.zeros((games, seats), np.float32),
            np.ones(games, np.bool_),
            np.zeros(games, np.int32),
        )


class GameTree(NamedTuple):
    """A zero-sum game of two seats, written out whole. Its nodes are numbered breadth first."""

    starts: int
    """The first so many nodes begin a game."""
    states: Indices
    """[nodes, 2] each seat's information state, or -1 if it does not move."""
    gains: NDArray[np.float64]
    """[nodes] what the first seat wins if the game ends there."""
    allowed: NDArray[np.bool_]
    """[states, A] the actions in each information state."""
    features: NDArray[Any]
    """[states, features] what a network sees in each."""
    knows: Sequence[Hashable]
    """For each, all that the seat has seen and done, as a user would read it."""
    outcomes: Indices
    """[nodes] among how many children chance picks there, or 0 if it does not."""
    reach: NDArray[np.float64]
    """[nodes] the probability that all chance on the way to the node falls as it did."""


class Batch(Protocol):
    """G games in progress. Row n of a request is seat `seats[n]` of game `games[n]`."""

    status: Status

    def reset(self, games: Indices, seeds: NDArray[np.uint64]) -> None:
        """Start these games anew. A game's chance events depend on its seed and moves alone."""

    def observe(self, encoder: str, games: Indices, seats: Indices) -> View:
        """Return what these live seats see. At least one action of each is unmasked."""

    def bot_moves(
        self, bot: str, games: Indices, seats: Indices, noise: NDArray[np.float64]
    ) -> Moves:
        """Return a bot's [N] moves. `noise` is [N] uniform in [0, 1), its only chance."""

    def step(self, moves: Moves) -> NDArray[np.float32]:
        """Play [G, S] moves in every game that is not over, and return [G, S] rewards."""

    def arrays(self) -> Mapping[str, NDArray[Any]]:
        """Return the arrays that, with `status`, hold all state. Writing to them restores it."""

    # The rest is optional. A search uses all of it but the first.

    def knowledge(self, game: int, seat: int) -> Any:
        """Return what an acting seat knows, in the game's own terms, for a user's function."""
        return None

    def position_of(self, game: int) -> Any:
        """Return where one game stands, for `set_up`. It is good until that game is changed."""
        games, arrays = len(self.status.over), (*self.arrays().values(), *self.status)
        return [array.reshape(games, -1)[game].copy() for array in arrays]

    def set_up(self, position: Any) -> None:
        """Make a batch of one game go on from a position, which stays as it is."""
        for array, stored in zip((*self.arrays().values(), *self.status), position, strict=True):
            array[...] = stored.reshape(array.shape)

    def determinize(self, seat: int, rng: np.random.Generator) -> None:
        """In a batch of one game, draw anew all that this seat cannot know."""
        raise SnakeleagueError(
            "it may have chance or hidden moves, which a search would see in its copy. Give it a "
            "determinize method, or set perfect_information = True if there is nothing to see"
        )


class Game(Protocol):
    """A game with fixed rules and a fixed number of seats.

    A game may inherit the defaults from this class. If it does not, `load_game` supplies them.
    """

    seats: int
    encoders: Sequence[str]
    """The encoders' names, the default first."""
    bots: Sequence[str]
    """The built-in players' names. The first one anchors the ratings."""

    def encoding(self, encoder: str) -> Encoding:
        """Say what this encoder produces."""

    def describe(self) -> dict[str, Any]:
        """Return the rules as JSON values with a `name`, for checkpoints to carry."""

    def batch(self, games: int) -> Batch:
        """Make room for so many games, which are over until they are reset."""

    # The rest is optional.

    stake: float | None = None
    """The most that a seat can win or lose in one game. With None, only its place counts."""
    has_chance: bool = False
    """Whether chance makes its games differ. If not, rated games begin with a few random moves,
    and a game that repeats counts once."""
    perfect_information: bool = False
    """Whether a copy of a position tells a seat nothing of coming chance or of hidden moves. If
    not, a search needs `Batch.determinize`."""
    needs_mixing: bool = False
    """Whether a predictable player gives itself away, as in poker. Networks then sample their
    moves by default, and do not take the likeliest."""
    game_tree: GameTree | None = None
    """With it, networks are measured exactly, and not by playing."""
    takes_plugins: bool = False
    """Whether it also knows the user's encoders, which are named as `module:name`."""
    planner: Callable[[Any], Any] | None = None
    """Makes the game's own `Planner` for an `Effort`, in place of the search for any game."""
    player_kinds: Sequence[Any] = ()
    """The kinds of player that it adds to bots and checkpoints."""

    @property
    def levels(self) -> Sequence[Any]:
        """Each `RatedLevel` that training is measured against, from the weakest up."""
        return ()

    def mirror(self, encoder: str) -> Mirror | None:
        """Return a symmetry of this encoder's observations, which training on search uses."""
        return None

    def unroller(self, agents: Mapping[int, Any]) -> Any:
        """Return an `Unroller` that plays many turns of these players in one call, or None."""
        return None

    def __hash__(self) -> int:
        """What has been worked out about a game is kept for that very object."""
        return id(self)


def started(game: Game, seeds: NDArray[np.uint64]) -> Batch:
    """Make a batch with a new game for each seed."""
    batch = game.batch(len(seeds))
    batch.reset(np.arange(len(seeds)), seeds.copy())
    return batch


def is_for(stored: Mapping[str, Any], game: Game) -> bool:
    """Say whether a checkpoint's description is of this game.

    One that was stored without a `family` was named before the variants of one were told apart.
    """
    ours = game.describe()
    name = ours["name"] if "family" in stored else ours.get("family", ours["name"])
    return bool(stored.get("name") == name)


def encoding_of(game: Game, encoder: str) -> Encoding:
    """Say what an encoder produces, or refuse one that the game does not know."""
    if encoder in game.encoders or (":" in encoder and game.takes_plugins):
        return game.encoding(encoder)
    raise SnakeleagueError(f"unknown encoder {encoder!r}; the game has {', '.join(game.encoders)}")


def pick_unmasked(view: View, noise: NDArray[np.float64]) -> Moves:
    """Return [N] moves: for each row, that of the unmasked action which its noise picks."""
    counted = (view.moves >= 0).cumsum(1)
    actions = (counted > noise[:, None] * counted[:, -1:]).argmax(1)
    moves: Moves = view.moves[np.arange(len(actions)), actions]
    return moves
