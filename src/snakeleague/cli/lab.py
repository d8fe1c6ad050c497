"""`snakeleague lab`: small experiments that show why self-play needs a league and ratings."""

import typer

lab = typer.Typer(no_args_is_help=True, help="Experiment with matrix games and Elo.")
