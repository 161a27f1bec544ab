"""The `neuralplay` command: arguments in, text out."""

import sys
from typing import Annotated

import typer

from neuralplay.setups import Setup, examples
from neuralplay.text import InputError, _

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def window(source: Annotated[str, typer.Argument(help="An example, such as xor or spiral.")] = "") -> None:
    """Open the playground."""
    if source and source not in examples():
        message = _("There is no example called “{name}”. Try one of: {names}.")
        raise InputError(message.format(name=source, names=", ".join(examples())))
    from neuralplay.gui.app import show

    show((examples()[source] if source else Setup()).project())


def main() -> None:
    try:
        app(prog_name="neuralplay")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
