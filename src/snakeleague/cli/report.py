"""`snakeleague report`."""

from pathlib import Path
from typing import Annotated

import typer

from snakeleague.cli import browse, options
from snakeleague.errors import SnakeleagueError
from snakeleague.system.text import pasteable


def report(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="Up to eight runs, or one tournament.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Default: report.html, or report-with-….html, in DIR."),
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Serve a page that follows the folders instead.")
    ] = False,
    port: browse.Port = 0,
    no_browser: browse.NoBrowser = False,
    plugins: options.Plugins = None,
    force: options.Force = False,
) -> None:
    """Draw how a run or a tournament went, as one HTML file."""
    if watch and (out or force):
        raise SnakeleagueError("--watch writes no file, so it takes neither --out nor --force")
    if not watch and (port or no_browser):
        raise SnakeleagueError("--port and --no-browser are for --watch")
    for folder in folders:
        if not folder.is_dir():
            raise SnakeleagueError(f"{folder}: there is no such folder")
    from snakeleague.views.report.build import write_report
    from snakeleague.views.report.live import LiveReport

    if watch:
        live = LiveReport(folders)
        browse.show_until_stopped(live.page, live.actions, port, no_browser)
    else:
        print(f"Wrote {pasteable(write_report(folders, out, force))}")
