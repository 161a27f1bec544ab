"""The `neuralplay` command: arguments in, text out."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from neuralplay.formats.sources import open_source
from neuralplay.text import InputError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def window(
    source: Annotated[str, typer.Argument(help="A .nplay file, or an example such as xor or spiral.")] = "",
) -> None:
    """Open the playground."""
    project = open_source(source) if source else None
    from neuralplay.gui.app import show

    show(project, Path(source) if Path(source).is_file() else None)


def main() -> None:
    try:
        app(prog_name="neuralplay")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
