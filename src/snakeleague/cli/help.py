"""Help that shows a flag as taking no value, where Typer would put `<bool>` behind it."""

from typing import Any

from typer.core import TyperGroup


def _hide_flag_types(command: Any, context: Any) -> None:
    for parameter in command.get_params(context):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    for inner in getattr(command, "commands", {}).values():
        _hide_flag_types(inner, context)


class PlainHelp(TyperGroup):
    """For the root, which then sees to all commands below it."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _hide_flag_types(self, ctx)
        return super().parse_args(ctx, args)
