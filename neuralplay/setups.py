"""A set-up is the short description from which a project starts. The examples are set-ups."""

from dataclasses import replace
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Literal

import msgspec

from neuralplay.core.losses import natural_loss
from neuralplay.core.network import Network
from neuralplay.core.settings import ActivationName, Learning, Settings, Width
from neuralplay.data.dataset import Dataset, DataSettings
from neuralplay.data.table import Table
from neuralplay.edits.settings import output_for
from neuralplay.moment import Moment
from neuralplay.project import Look, Project, Stop
from neuralplay.text import InputError, _


class NetworkSetup(Settings, frozen=True):
    hidden: tuple[Width, ...] = ()
    activation: ActivationName = "tanh"  # of the hidden layers
    output: ActivationName | None = None  # by default, one that suits the data
    # For each layer, a row for each neuron: its weights, then its bias. By default they are random.
    neurons: tuple[tuple[tuple[float, ...], ...], ...] | None = None


class Setup(Settings, frozen=True):
    data: DataSettings = DataSettings()
    rows: tuple[tuple[float, ...], ...] = ()  # typed rows, in place of a named data set
    targets: Width = 1  # how many numbers at the end of each typed row are targets
    network: NetworkSetup = NetworkSetup()
    learning: Learning = Learning()
    stop: Stop = Stop()
    look: Look = Look()

    def project(self, table: Table | None = None) -> Project:
        if table:
            data = Dataset(self.data.but(name="table"), table)
        elif self.rows:
            data = Dataset(self.data.but(name="typed"), Table.typed(self.rows, self.targets))
        else:
            data = Dataset.built_in(self.data)
        moment = Moment.first(data, self.learning, self._network(data))
        return replace(Project.starting_at(moment), stop=self.stop, look=self.look)

    def _network(self, data: Dataset) -> Network:
        shape, learning = self.network, self.learning
        output = shape.output or output_for(data.table)
        sizes = [len(data.input_names), *shape.hidden, data.outputs_for(output)]
        activations = [*[shape.activation] * len(shape.hidden), output]
        if shape.neurons is None:
            return Network.random(sizes, activations, learning.seed, learning.start)
        rows = [[len(neuron) for neuron in layer] for layer in shape.neurons]
        if rows != [[inputs + 1] * neurons for inputs, neurons in pairwise(sizes)]:
            message = _("The weights do not fit a network of the sizes {sizes}.")
            raise InputError(message.format(sizes="-".join(map(str, sizes))))
        columns = [list(zip(*layer, strict=True)) for layer in shape.neurons]
        return Network.from_arrays([c[:-1] for c in columns], [c[-1] for c in columns], activations)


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
    _prepared = project.now.data.parts  # now, while still off the window's thread
    return project


class Example(Setup, frozen=True, kw_only=True):
    title: str
    group: Literal["gates", "shapes", "tables", "worked"]
    note: str


@cache
def examples() -> dict[str, Example]:
    text = files("neuralplay.resources").joinpath("examples.toml").read_bytes()
    return msgspec.toml.decode(text, type=dict[str, Example])
