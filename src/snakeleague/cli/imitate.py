"""`snakeleague imitate`."""

from pathlib import Path
from typing import Annotated

import typer

from snakeleague.cli import options
from snakeleague.system.text import pasteable, plural
from snakeleague.views.console import print_json

_SOURCE = "Any player, an arena folder, or a game file or a folder of them."
_GAMES = (
    "From each source. Default: 2,000 for a bot or network, 100 for a URL or function, all "
    "that are recorded."
)


def imitate(
    sources: Annotated[list[str], typer.Argument(metavar="SOURCE...", help=_SOURCE)],
    out: Annotated[Path, typer.Option(help="The checkpoint to write.")],
    games: Annotated[int | None, typer.Option(min=1, max=10**6, help=_GAMES)] = None,
    player: Annotated[
        str | None, typer.Option(help="In recorded games, learn from this name alone.")
    ] = None,
    epochs: Annotated[int, typer.Option(min=1, max=1000, help="Passes over the moves.")] = 6,
    mode: options.Mode = None,
    size: options.Size = None,
    snakes: options.Snakes = None,
    game: options.OtherGame = None,
    seed: options.Seed = None,
    preset: options.Preset = None,
    config: options.ConfigFile = None,
    network: options.NetworkKind = None,
    encoder: options.Encoder = None,
    assignments: options.Assignments = None,
    plugins: options.Plugins = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Clone a player or recorded games into a checkpoint, to start from or to play against."""
    from snakeleague.model import save_network
    from snakeleague.training.recipes import imitate as cloning
    from snakeleague.training.recipes.config import overrides_of

    flags = {"game": game, "seed": seed, "network.kind": network, "encoder": encoder}
    flags |= options.game_flags(mode, size, snakes)
    overrides = overrides_of(preset, config, options.settings_of(assignments, flags))
    options.make_room(out, force)
    clone = cloning.imitate(
        sources,
        overrides,
        games=games,
        player=player,
        epochs=epochs,
        say=options.tell,
    )
    save_network(clone.network, out)
    if as_json:
        print_json({"moves": clone.moves, "held_out": clone.held_out, "agreement": clone.agreement})
    else:
        print(
            f"Wrote {pasteable(out)}. Taught {clone.moves:,} moves, it picks the teacher's in "
            f"{clone.agreement:.1%} of {plural(clone.held_out, 'position')} that it has not seen."
        )
