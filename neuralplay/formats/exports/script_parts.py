"""What the NumPy and the PyTorch script have in common. A user's text goes in only as a string literal."""

from importlib.resources import files
from pprint import pformat
from string import Template
from textwrap import fill, indent
from unicodedata import normalize

import numpy as np

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.optimizers import OPTIMIZERS
from neuralplay.core.settings import Array
from neuralplay.data.features import FEATURES
from neuralplay.moment import Moment


def script(template: str, moment: Moment, **parts: object) -> str:
    """A whole script, from its template and the parts that are its own."""
    learning, table = moment.learning, moment.data.table
    sections = [_filled("rows", columns=_literal(_column_names(moment))), _preparation(moment), _targets(moment)]
    if table.is_measured or table.classes:
        sections.append(_filled("labels"))
    sections += [_batches(moment), _numbers(moment)]
    return _filled(
        template,
        shape="-".join(map(str, moment.network.sizes)),
        imports="import unicodedata\nimport warnings" if table.is_measured else "import unicodedata",
        answer=_answer(moment),
        rate=learning.rate,
        batch=learning.batch,
        seed=learning.seed,
        share=" / len(t)" if learning.reduction == "mean" else "",
        shared="\n\n".join(sections).strip(),
        **parts,
    )


def block(lines: list[str], depth: int) -> str:
    """Lines for a place in a template that is indented so many levels."""
    return indent("\n".join(lines), "    " * depth).strip()


def _column_names(moment: Moment) -> list[str]:
    """x₁ becomes x1, which can be typed."""
    table = moment.data.table
    return list(table.columns) if table.is_measured else [normalize("NFKC", name) for name in table.columns]


def _preparation(moment: Moment) -> str:
    data, prepared = moment.data, moment.data.preparation
    if not data.table.is_measured:
        features = ", ".join(FEATURES[name].code for name in data.features)
        return _filled("plain", inputs=f"np.column_stack([{features}])" if features else "x.T")
    return _filled(
        "table",
        categories=_literal({place: list(labels) for place, labels in prepared.categories.items()}),
        units=_literal(data.table.heading.units),
        fill=_literal(prepared.fill.tolist()),
        centre=_literal(prepared.centre.tolist()),
        scale=_literal(prepared.scale.tolist()),
        input_count=moment.network.inputs,
    )


def _targets(moment: Moment) -> str:
    table, prepared = moment.data.table, moment.data.preparation
    if table.classes:
        return _filled(
            "classes",
            labels=_literal(table.class_values),
            class_of_output="np.arange(len(CLASSES))" if moment.by_class else 1,
            off=ACTIVATIONS[moment.network.output.activation].off,
        )
    return _filled(
        "amounts",
        names=_literal(list(table.target_names)),
        centre=_literal(prepared.target_centre.tolist()),
        scale=_literal(prepared.target_scale.tolist()),
    )


def _answer(moment: Moment) -> str:
    """The code from the outputs y and the sums z to a list of answers."""
    table = moment.data.table
    low, high = moment.data.levels(moment.network.output)
    middle = (low + high) / 2
    if table.classes:
        winners = "z.argmax(axis=1)" if moment.by_class else f"(y[:, 0] > {middle}).astype(int)"
        return f"[CLASSES[index] for index in {winners}]"
    answers = f"np.where(y > {middle}, {high}, {low})" if table.levels else "(y * TARGET_SCALE + TARGET_CENTRE)"
    return f"{answers}[:, 0].tolist()" if len(table.target_names) == 1 else f"{answers}.tolist()"


def _batches(moment: Moment) -> str:
    epoch, row = moment.position
    return _filled("batches", epoch=epoch, row=row, updates=moment.snapshot.updates, shuffle=moment.learning.shuffle)


def _numbers(moment: Moment) -> str:
    network = moment.network
    frozen = [
        (layer, int(source), int(neuron))
        for layer, is_frozen in enumerate(network.split(moment.task.frozen))
        for neuron, source in np.argwhere(is_frozen)
    ]
    memory = []
    for name, values in zip(OPTIMIZERS[moment.learning.optimizer].remembers, moment.snapshot.memory, strict=True):
        matrices = _matrices(network.split(values)) if values.any() else "[np.zeros_like(W) for W in WEIGHTS]"
        memory.append(f'"{name}": {matrices}')
    return _filled(
        "numbers", frozen=_literal(frozen), weights=_matrices(network.split(network.params)), memory=", ".join(memory)
    )


def _matrices(matrices: list[Array]) -> str:
    written = "".join(f"np.array([\n{indent(_rows(W.T), '    ')}\n]),\n" for W in matrices)
    return f"[\n{indent(written, '    ')}]"


def _rows(matrix: Array) -> str:
    """Short rows are wrapped to be read. Nobody reads long ones, and wrapping them is slow."""
    rows = [f"{row}," for row in matrix.tolist()]
    if matrix.shape[1] <= 32:
        rows = [fill(row, 100, subsequent_indent=" ", break_on_hyphens=False) for row in rows]
    return "\n".join(rows)


def _literal(value: object) -> str:
    return pformat(value, compact=True, width=100, indent=1)


def _filled(name: str, /, **parts: object) -> str:
    text = files("neuralplay.resources").joinpath(f"templates/{name}.txt").read_text("utf-8")
    return Template(text).substitute(parts)
