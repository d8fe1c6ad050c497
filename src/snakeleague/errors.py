"""The one exception that stands for bad input."""


class SnakeleagueError(ValueError):
    """Input that cannot be used. The message names the cause and is fit to show a user."""
