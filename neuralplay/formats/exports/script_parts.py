"""What the NumPy and the PyTorch script have in common. A user's text goes in only as a string literal."""

from textwrap import indent
from typing import NamedTuple
from unicodedata import normalize

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.arrays import Shape
from neuralplay.core.layers import Conv, Layer
from neuralplay.core.network import Network
from neuralplay.core.settings import MAX_NEURONS, Learning, Precision, ScheduleName
from neuralplay.data.features import FEATURES
from neuralplay.experiment.state import ExperimentState
from neuralplay.formats.exports.script_numbers import literal, numbers_section
from neuralplay.formats.exports.templates import INDENT, Pieces, filled, filled_in_pieces, options_used

PART_NUMBERS = 2**23  # that a script's pass over some pictures may hold

# The rate of an {epoch}, from the {rate} that training began with.
SCHEDULE_CODE: dict[ScheduleName, str] = {
    "constant": "{rate}",
    "halve": "{rate} * 0.5 ** ({epoch} // {period})",
    "cosine": "{rate} * (1 + np.cos(np.pi * min({epoch}, {period} - 1) / {period})) / 2",
}


class LossCode(NamedTuple):
    """A loss's lines in a script."""

    usual: list[str]
    for_softmax: list[str] | None = None  # where they differ

    def lines(self, output: Layer) -> list[str]:
        if ACTIVATIONS[output.activation].is_joint and self.for_softmax:
            return self.for_softmax
        return self.usual


class PenaltyCode(NamedTuple):
    """A penalty's lines in a script, before and after the optimiser's step."""

    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()

    def around(self, step: list[str], strength: float | str, effective_step: str, **names: str) -> list[str]:
        before = [line.format(strength=strength, **names) for line in self.before]
        after = [line.format(strength=strength, effective_step=effective_step, **names) for line in self.after]
        return [*before, *step, *after]


def script(template: str, state: ExperimentState, precision: Precision = "float64", **parts: object) -> Pieces:
    """A whole script, from its template and the parts that are its own. It makes pictures inputs of this precision."""
    learning = state.learning
    table = state.data.table
    takes_pictures = options_used(state)["pictures"]
    columns = literal(_column_names(state))
    rows = filled("rows", state, columns=columns, file_columns=literal(list(table.heading.file_columns)))
    preparation = _picture_preparation(state, precision) if takes_pictures else _preparation(state)
    sections = [rows, *preparation, _targets(state)]
    if table.is_measured or table.classes:
        sections.append(filled("labels", state))
    sections += [_batches(state), chance_functions(state)]
    shared = ["\n\n".join(sections).lstrip(), "\n\n", *numbers_section(state)]
    shared[-1] = shared[-1].rstrip()
    return filled_in_pieces(
        template,
        state,
        {"shared": shared},
        shape="-".join(state.network.outline),
        imports=_imports(state),
        full_level=f"{state.data.preparation.spread[0]:g}",
        training_rows="as_pictures(rows)" if takes_pictures else "prepare(rows)",
        answer=answer_code(state),
        rate=learning.rate,
        batch=learning.batch,
        seed=learning.seed,
        scheduled_rate=scheduled_rate(learning, "first_rate", 'PROGRESS["epoch"]'),
        share=share_code(learning),
        **parts,
    )


def _imports(state: ExperimentState) -> str:
    if options_used(state)["pictures"]:
        return "import base64\nimport unicodedata"
    if state.data.table.is_measured:
        return "import unicodedata\nimport warnings"
    return "import unicodedata"


def scheduled_rate(learning: Learning, rate: float | str, epoch: str) -> str:
    return SCHEDULE_CODE[learning.schedule].format(rate=rate, epoch=epoch, period=learning.period)


def share_code(learning: Learning) -> str:
    """What follows a sum over a batch's targets t, to make it the batch's gradient or loss."""
    return " / len(t)" if learning.reduction == "mean" else ""


def chance_functions(state: ExperimentState) -> str:
    """The definitions that shuffle the rows, and draw any dropout masks and shifts, as the app does."""
    picture_shape = state.network.input_shape
    return filled("chance", state, most_neurons=MAX_NEURONS, shift=state.learning.shift, picture_shape=picture_shape)


def given_shapes(network: Network) -> list[Shape]:
    """What each layer is given in an export. Only convolutions need the inputs as a picture."""
    first = network.input_shape if network.convolutions else (network.inputs,)
    return [first, *network.layout.shapes[1:-1]]


def padding_of(layer: Conv) -> tuple[int, int]:
    """How many zeros go before each row and column, and how many after. An even filter has one more after."""
    zeros = layer.size - 1 if layer.padding == "same" else 0
    before = zeros // 2
    return before, zeros - before


def block(lines: list[str], depth: int) -> str:
    """Lines for a place in a template that is indented so many levels."""
    return indent("\n".join(lines), INDENT * depth).strip()


def _column_names(state: ExperimentState) -> list[str]:
    """x₁ becomes x1, which can be typed."""
    table = state.data.table
    return list(table.columns) if table.is_measured else [normalize("NFKC", name) for name in table.columns]


def _preparation(state: ExperimentState) -> list[str]:
    data = state.data
    prepared = data.preparation
    if not data.table.is_measured:
        features = ", ".join(FEATURES[name].code for name in data.features)
        return [filled("plain", state, inputs=f"np.column_stack([{features}])" if features else "x.T")]
    table = filled(
        "table",
        state,
        categories=literal({place: list(labels) for place, labels in prepared.categories.items()}),
        units=literal(data.table.heading.units),
        decimal_separator=literal(data.table.heading.decimal_separator),
        fill=literal(prepared.fill.tolist()),
        centre=literal(prepared.centre.tolist()),
        scale=literal(prepared.scale.tolist()),
        input_count=state.network.inputs,
    )
    return [table, filled("as_number", state)]


def _picture_preparation(state: ExperimentState, precision: Precision) -> list[str]:
    network = state.network
    heading = state.data.table.heading
    prepared = state.data.preparation
    shapes = [(network.inputs,), heading.picture_shape]
    if heading.channels == 1:
        shapes.append((heading.picture, heading.picture))
    pictures = filled(
        "pictures",
        state,
        picture_shape=heading.picture_shape,
        shapes=shapes,
        scale=float(prepared.scale[0]),
        at_a_time=max(1, PART_NUMBERS // network.layout.numbers),
        precision=precision,
        input_count=network.inputs,
    )
    if not options_used(state)["columns"]:
        return [pictures]
    table = filled(
        "pixel_table",
        state,
        units=literal(heading.units),
        decimal_separator=literal(heading.decimal_separator),
        fill=literal(prepared.fill.tolist()),
    )
    return [pictures, table, filled("as_number", state)]


def _targets(state: ExperimentState) -> str:
    table = state.data.table
    prepared = state.data.preparation
    if table.classes:
        return filled(
            "classes",
            state,
            labels=literal(table.class_values),
            class_of_output="np.arange(len(CLASSES))" if state.by_class else 1,
            off=ACTIVATIONS[state.network.output.activation].off,
        )
    return filled(
        "amounts",
        state,
        names=literal(list(table.target_names)),
        centre=literal(prepared.target_centre.tolist()),
        scale=literal(prepared.target_scale.tolist()),
    )


def answer_code(state: ExperimentState) -> str:
    """The code from the outputs y and the sums z to a list of answers."""
    table = state.data.table
    low, high = state.data.levels(state.network.output)
    middle = (low + high) / 2
    if table.classes:
        winners = "z.argmax(axis=1)" if state.by_class else f"(y[:, 0] > {middle}).astype(int)"
        return f"[CLASSES[index] for index in {winners}]"
    answers = f"np.where(y > {middle}, {high}, {low})" if table.levels else "(y * TARGET_SCALE + TARGET_CENTRE)"
    return f"{answers}[:, 0].tolist()" if len(table.target_names) == 1 else f"{answers}.tolist()"


def _batches(state: ExperimentState) -> str:
    epoch, row = state.position
    updates = state.train_state.updates
    uses = options_used(state)
    inputs = "prepare(x[some])" if uses["pictures"] else "x[some]"
    if uses["shift"]:
        inputs = f"shifted({inputs}, keys[first : first + size])"
    shuffle = state.learning.shuffle
    return filled("batches", state, epoch=epoch, row=row, updates=updates, shuffle=shuffle, inputs=inputs)
