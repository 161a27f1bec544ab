"""A set-up is the short description from which a project starts. The examples are set-ups."""

from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta

from neuralplay.core.layers import Dense
from neuralplay.core.losses import natural_loss
from neuralplay.core.network import Network
from neuralplay.core.settings import ActivationName, Learning, Width
from neuralplay.data.dataset import Dataset, DataSettings
from neuralplay.data.table import Heading, Table
from neuralplay.errors import InputError
from neuralplay.experiment.edits.settings import output_for
from neuralplay.experiment.edits.weights import set_neurons
from neuralplay.experiment.project import Look, Project, Stop
from neuralplay.experiment.state import ExperimentState
from neuralplay.text.translation import _
from neuralplay.validation import Settings


class NetworkSetup(Settings, frozen=True):
    hidden: tuple[Width, ...] = ()
    activation: ActivationName | tuple[ActivationName, ...] = "tanh"  # of all the hidden layers, or of each
    output: ActivationName | None = None  # by default, one that suits the data
    # For each layer, a row for each neuron: its weights, then its bias. By default they are random.
    neurons: tuple[tuple[tuple[float, ...], ...], ...] | None = None
    frozen: tuple[Annotated[int, Meta(ge=0)], ...] = ()  # places among those numbers, counted from 0
    leak: float | tuple[float, ...] = Dense().leak  # of all the layers, or of each, the output included
    scale: float | tuple[float, ...] = Dense().scale


class Setup(Settings, frozen=True):
    data: DataSettings = DataSettings()
    rows: tuple[tuple[float, ...], ...] = ()  # typed rows, in place of a named data set
    targets: Width = 1  # how many numbers at the end of each typed row are targets
    heading: Heading | None = None  # if the rows have names, classes or labels
    network: NetworkSetup = NetworkSetup()
    learning: Learning = Learning()
    stop: Stop = Stop()
    look: Look = Look()

    def project(self, table: Table | None = None) -> Project:
        if table:
            data = Dataset(self.data.but(name="table"), table)
        elif self.rows and self.heading:
            name = (
                "table"
                if self.heading.source
                else "drawn"
                if self.data.name == "drawn" and len(self.heading.columns) == 2
                else "typed"
            )
            data = Dataset(self.data.but(name=name), Table.headed(self.heading, self.rows))
        elif self.rows:
            data = Dataset(self.data.but(name="typed"), Table.typed(self.rows, self.targets))
        else:
            data = Dataset.built_in(self.data)
        state = ExperimentState.first(data, self.learning, self._network(data))
        state = replace(state, frozen=np.isin(np.arange(len(state.frozen)), self.network.frozen))
        project = replace(Project.starting_at(state), stop=self.stop, look=self.look)
        return project if self.network.neurons is None else set_neurons(project, self.network.neurons)

    def _network(self, data: Dataset) -> Network:
        shape, output = self.network, self.network.output or output_for(data.table)
        sizes = [len(data.input_names), *shape.hidden, data.outputs_for(output)]
        hidden = [shape.activation] * len(shape.hidden) if isinstance(shape.activation, str) else shape.activation
        network = Network.random(sizes, [*hidden, output], self.learning.seed, self.learning.start)
        leaks = _for_each_layer(shape.leak, network, "leak")
        scales = _for_each_layer(shape.scale, network, "scale")
        layers = (layer.but(leak=leaks[i], scale=scales[i]) for i, layer in enumerate(network.layers))
        return replace(network, layers=tuple(layers))


def _for_each_layer(values: float | tuple[float, ...], network: Network, name: str) -> tuple[float, ...]:
    if not isinstance(values, tuple):
        return (values,) * len(network.layers)
    if len(values) != len(network.layers):
        raise InputError(_("“{name}” is one number, or one for each layer, the output included.").format(name=name))
    return values


def table_project(table: Table) -> Project:
    """A network and settings that learn an ordinary table well with no tuning."""
    width = 32 if table.heading.picture or len(table.columns) > 20 or len(table.classes) > 8 else 16
    rows = len(table.values)
    learning = Learning(
        natural_loss(output_for(table)),
        "adam",
        0.003 if rows > 1000 else 0.01,
        32,
        penalty="l2",
        strength=float(f"{min(0.4 / rows, 0.003):.1g}"),
    )
    project = Setup(
        DataSettings(held_out=20),
        network=NetworkSetup((width,), "relu" if table.heading.picture else "tanh"),
        learning=learning,
    ).project(table)
    project.now.data.prepare()
    return project


class Example(Setup, frozen=True, kw_only=True):
    title: str
    group: Literal["gates", "shapes", "tables", "worked"]
    note: str


@cache
def examples() -> dict[str, Example]:
    text = files("neuralplay.resources").joinpath("examples.toml").read_bytes()
    return msgspec.toml.decode(text, type=dict[str, Example])
