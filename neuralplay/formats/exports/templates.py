"""The texts in resources/templates, from which scripts are written.

$name stands for a part. The lines after "#if option" are kept only for an experiment that uses the option. "#elif option"
and "#else" may follow, as in Python, and "#end" closes the choice, which may hold others. So a script holds nothing that
its network has no use for.
"""

from collections.abc import Iterator
from importlib.resources import files
from string import Template

from neuralplay.core.schedules import SCHEDULES
from neuralplay.experiment.state import ExperimentState
from neuralplay.formats.tables.raw import is_unnamed

INDENT = "    "

# A long text, as short ones that follow each other. A large network's script has 60 MB or more. Any one operation
# on so long a str would keep Python's lock, and so freeze the window, for a tenth of a second.
Pieces = list[str]


def options_used(state: ExperimentState) -> dict[str, bool]:
    layers = state.network.layers
    convolutions = state.network.convolutions
    heading = state.data.table.heading
    drops = any(layer.dropout for layer in layers)
    normalises = any(layer.batch_norm for layer in layers)
    shifts = heading.picture > 0 and state.learning.shift > 0
    takes_pictures = bool(convolutions) or shifts or heading.has_large_pictures  # or else they are a table like any
    return {
        "dropout": drops,
        "batch_norm": normalises,
        "training_mode": drops or normalises,  # a pass for training differs from one for evaluation
        "schedule": SCHEDULES[state.learning.schedule].uses_period,
        "convolution": bool(convolutions),
        "pooling": any(layer.pool > 1 for layer in convolutions),
        "shift": shifts,
        "keys": drops or shifts,  # chance decides something for each row
        "pictures": takes_pictures,
        "columns": not takes_pictures or _pixels_are_columns(state),  # cells may be given by name, or be missing
    }


def _pixels_are_columns(state: ExperimentState) -> bool:
    """Whether an export for pictures must also read them as the rows of a table."""
    table = state.data.table
    came_as_pictures = table.columns[0] == "pixel0" and not table.heading.file_columns
    if came_as_pictures:
        return False
    has_names = not all(map(is_unnamed, table.columns))
    return has_names or table.has_gaps or not state.network.convolutions  # a dense network takes any table's rows


def filled(name: str, state: ExperimentState, backward: bool = True, /, **parts: object) -> str:
    """The template of this name, with its parts put in. `backward` is the option of a backward pass."""
    return Template(_template(name, state, backward)).substitute(parts)


def filled_in_pieces(name: str, state: ExperimentState, long_parts: dict[str, Pieces], /, **parts: object) -> Pieces:
    """The same, with some parts that stay in pieces. Those are given in the template's order."""
    pieces = []
    rest = _template(name, state)
    for part_name, part in long_parts.items():
        before, rest = rest.split(f"${part_name}")
        pieces.append(Template(before).substitute(parts))
        pieces += part
    pieces.append(Template(rest).substitute(parts))
    return pieces


def _template(name: str, state: ExperimentState, backward: bool = True) -> str:
    """Its text, with only the lines that this experiment uses."""
    is_used = options_used(state) | {"backward": backward}
    text = files("neuralplay.resources").joinpath(f"templates/{name}.txt").read_text("utf-8")
    lines = iter(text.splitlines(keepends=True))
    return _chosen(lines, is_used)


def _chosen(lines: Iterator[str], is_used: dict[str, bool], condition: bool = True) -> str:
    """Read up to the "#end" of a choice whose "#if" has this condition, and return the first branch that holds."""
    branch: list[str] = []
    branches = [(condition, branch)]
    for line in lines:
        match line.split():
            case ["#if", option]:
                branch.append(_chosen(lines, is_used, is_used[option]))
            case ["#elif", option]:
                branch = []
                branches.append((is_used[option], branch))
            case ["#else"]:
                branch = []
                branches.append((True, branch))
            case ["#end"]:
                break
            case _:
                branch.append(line)
    return next(("".join(kept) for holds, kept in branches if holds), "")
